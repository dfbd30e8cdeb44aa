#include "runtime/mount_table.h"

#include "formats/pak_names.h"
#include "platform/file_snapshot.h"
#include "platform/system.h"

namespace galley::runtime {
namespace {

Result<MountedManifest> OpenLooseManifest(const DiskPath& folder) {
  return OpenManifestWith([&](std::string_view name) { return SnapshotFile(folder / name); });
}

/// The folder's own changes when a cooked file is put back.
std::array<FileInfo, 3> StampsOf(const DiskPath& folder) {
  const auto stamp = [&](std::string_view name) {
    const Result<FileInfo> info = StatFile(folder / name);
    return info ? *info : FileInfo{};
  };
  return {stamp(kManifestFile), stamp(kOverlayFile), stamp(".")};
}

}  // namespace

MountTable::~MountTable() {
  {
    const ChangeLock lock(change_mutex_);
    stopping_ = true;
  }
  stop_asked_.notify_all();
  if (watcher_.joinable()) watcher_.join();
}

MountResult MountTable::Mount(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  if (!info)
    return Error{info.GetError().code, info.GetError().message,
                 "mount what `galley cook` or `galley pack` wrote"};
  const ChangeLock lock(change_mutex_);
  if (info->type == FileType::kFolder && StatFile(path / kManifestFile)) return MountLoose(lock, path);
  if (const auto listing = ListFolder(path); listing && PakNames(**listing).empty())
    return NotFound(path.Text() + " has no " + std::string(kManifestFile) + " and no .pak",
                    "run `galley cook`, and mount GameData/<platform>");
  const MountId id = NextId(lock);
  return Add(lock, {{id, path.Text()}, PakSource(path, pak_access_, id)});
}

MountResult MountTable::Mount(std::string name, std::shared_ptr<const PakReader> reader) {
  if (!reader) return Invalid(name + ": the pak's reader is null");
  const ChangeLock lock(change_mutex_);
  const MountId id = NextId(lock);
  return Add(lock, {{id, name}, PakSource(name, std::move(reader), id)});
}

MountId MountTable::NextId(const ChangeLock& /*held*/) {
  return MountId{++mount_count_};
}

MountResult MountTable::MountLoose(const ChangeLock& held, const DiskPath& folder) {
  // Its files are opened later, when the working folder may be another.
  GALLEY_ASSIGN(const DiskPath real, RealPath(folder));
  const Stamps stamps = StampsOf(real);
  Result<MountedManifest> manifest = OpenLooseManifest(real);
  if (!manifest) return Within(folder.Text(), manifest.GetError());
  if (reload_interval_.count() > 0 && !watcher_.joinable()) watcher_ = std::thread([this] { Watch(); });
  const MountId id = NextId(held);
  return Add(held,
             {{id, folder.Text()},
              LooseFolder{{.path = real.Text(), .manifest = *std::move(manifest), .mount = id}, stamps}});
}

Status MountTable::AddTo(LayerStack& stack, Mounted& mounted) {
  if (const auto* loose = std::get_if<LooseFolder>(&mounted.source)) return stack.AddFile(loose->layer);
  std::vector<Error> errors = std::get_if<PakSource>(&mounted.source)->AddTo(stack).All();
  for (std::size_t i = 1; i < errors.size(); ++i) errors.front().message += '\n' + errors[i].message;
  return errors.empty() ? Status() : errors.front();
}

MountResult MountTable::Add(const ChangeLock& held, Mounted mounted) {
  LayerStack stack = *latest_;
  Status added = AddTo(stack, mounted);
  const MountId id = mounted.info.id;
  if (!stack.Has(id)) return added ? ExplainRepeat(held, mounted.info.path) : MountResult(added);
  mounts_.push_back(std::move(mounted));
  Publish(held, std::move(stack));
  return {std::move(added), id};
}

/// A folder with no new pak in it is left where it is. That is a success only if it is on top already.
MountResult MountTable::ExplainRepeat(const ChangeLock& /*held*/, const std::string& path) const {
  assert(!mounts_.empty());
  const MountInfo& top = mounts_.back().info;
  if ((DiskPath(top.path) / kManifestFile).Text() == (DiskPath(path) / kManifestFile).Text())
    return {Status(), top.id};
  return Error{ErrorCode::kExists,
               path + " is mounted already and has no new pak, so it stays beneath " + top.path,
               "to have its assets back, unmount what is above it"};
}

Status MountTable::Unmount(MountId mount) {
  const ChangeLock lock(change_mutex_);
  if (std::erase_if(mounts_, [&](const Mounted& each) { return each.info.id == mount; }) == 0)
    return NotFound("nothing is mounted with the id " + std::to_string(static_cast<std::uint32_t>(mount)),
                    "give Unmount the id that Mount returned, once");
  LayerStack stack;
  // A patch whose build has gone is refused now. It stays in the list, so that the game can still unmount it.
  for (Mounted& each : mounts_) static_cast<void>(AddTo(stack, each));
  Publish(lock, std::move(stack));
  return {};
}

std::vector<MountInfo> MountTable::Mounts() const {
  const ChangeLock lock(change_mutex_);
  std::vector<MountInfo> all(mounts_.size());
  std::ranges::transform(mounts_, all.begin(), &Mounted::info);
  return all;
}

void MountTable::ForgetUnused() {
  if (const ChangeLock lock(change_mutex_, std::try_to_lock); lock.owns_lock()) ForgetUnused(lock);
}

void MountTable::ForgetUnused(const ChangeLock& /*held*/) {
  std::erase_if(earlier_, [](const Layers& layers) { return layers.use_count() == 1; });
}

void MountTable::Refresh() {
  const ChangeLock lock(change_mutex_);
  ForgetUnused(lock);
  std::optional<LayerStack> changed;
  for (Mounted& mounted : mounts_) {
    auto* const loose = std::get_if<LooseFolder>(&mounted.source);
    if (loose == nullptr) continue;
    const DiskPath folder(loose->layer.path);
    const Stamps stamps = StampsOf(folder);
    if (std::exchange(loose->stamps, stamps) == stamps) continue;
    Result<MountedManifest> manifest = OpenLooseManifest(folder);
    if (!manifest) continue;
    loose->layer.manifest = *std::move(manifest);
    if (!changed) changed = *latest_;
    changed->SetManifest(mounted.info.id, loose->layer.manifest);
  }
  if (changed) Publish(lock, *std::move(changed));
}

void MountTable::Publish(const ChangeLock& /*held*/, LayerStack stack) {
  Layers layers = std::make_shared<const LayerStack>(std::move(stack));
  earlier_.push_back(latest_);
  const std::lock_guard lock(latest_mutex_);
  latest_.swap(layers);
  latest_address_ = latest_.get();
}

bool MountTable::Adopt(Layers& layers) const {
  if (layers.get() == latest_address_) return false;
  const std::lock_guard lock(latest_mutex_);
  layers = latest_;
  return true;
}

void MountTable::Watch() {
  MakeThreadPatient();
  for (std::unique_lock lock(change_mutex_);
       !stop_asked_.wait_for(lock, reload_interval_, [&] { return stopping_; }); lock.lock()) {
    lock.unlock();
    Refresh();
  }
}

}  // namespace galley::runtime
