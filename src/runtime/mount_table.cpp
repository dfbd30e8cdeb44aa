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

Status MountPacked(const DiskPath& path, LayerStack& stack, PakAccess access) {
  if (const auto listing = ListFolder(path); listing && PakNames(**listing).empty())
    return NotFound(path.Text() + " has no " + std::string(kManifestFile) + " and no .pak",
                    "run `galley cook`, and mount GameData/<platform>");
  std::vector<Error> errors = MountPaks(path, stack, access).All();
  for (std::size_t i = 1; i < errors.size(); ++i) errors.front().message += '\n' + errors[i].message;
  return errors.empty() ? Status() : errors.front();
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

Status MountTable::Mount(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  if (!info)
    return Error{info.GetError().code, info.GetError().message,
                 "mount what `galley cook` or `galley pack` wrote"};
  const ChangeLock lock(change_mutex_);
  LayerStack stack = *latest_;
  const bool is_loose = info->type == FileType::kFolder && StatFile(path / kManifestFile);
  Status mounted = is_loose ? MountLoose(lock, path, stack) : MountPacked(path, stack, pak_access_);
  Publish(lock, std::move(stack));
  return mounted;
}

Status MountTable::MountLoose(const ChangeLock& /*held*/, const DiskPath& folder, LayerStack& stack) {
  // Its files are opened later, when the working folder may be another.
  GALLEY_ASSIGN(const DiskPath real, RealPath(folder));
  const Stamps stamps = StampsOf(real);
  Result<MountedManifest> manifest = OpenLooseManifest(real);
  if (!manifest) return Within(folder.Text(), manifest.GetError());
  stamps_.push_back(stamps);
  if (reload_interval_.count() > 0 && !watcher_.joinable()) watcher_ = std::thread([this] { Watch(); });
  return stack.AddFile(Layer{real.Text(), *std::move(manifest)});
}

void MountTable::Refresh() {
  const ChangeLock lock(change_mutex_);
  std::erase_if(earlier_, [](const Layers& layers) { return layers.use_count() == 1; });
  std::optional<LayerStack> changed;
  auto known = stamps_.begin();
  for (std::size_t index = 0; index < latest_->Layers().size(); ++index) {
    if (latest_->Layers()[index].pak) continue;
    const DiskPath folder(latest_->Layers()[index].path);
    const Stamps stamps = StampsOf(folder);
    if (std::exchange(*known++, stamps) == stamps) continue;
    Result<MountedManifest> manifest = OpenLooseManifest(folder);
    if (!manifest) continue;
    if (!changed) changed = *latest_;
    changed->SetManifest(index, *std::move(manifest));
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
