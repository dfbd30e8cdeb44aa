#include "pipeline/previewer.h"

#include "base/try.h"
#include "steps/guarded.h"
#include "steps/setting_text.h"

namespace galley {

namespace {

DiskPath PreviewFolder(const Project& project) {
  return project.work_root / kStateFolder / "previews" / ToString(project.platform);
}

std::string PreviewName(const Hash& output) {
  return output.ToString() + ".png";
}

}  // namespace

std::string FindPreview(const Project& project, const Hash& output) {
  const DiskPath file = PreviewFolder(project) / PreviewName(output);
  return StatFile(file) ? file.Text() : std::string();
}

std::optional<Bytes> ReadPreview(const Project& project, const Hash& output) {
  const DiskPath path = PreviewFolder(project) / PreviewName(output);
  const Result<FileInfo> info = StatFile(path, Links::kDoNotFollow);
  if (!info || info->type != FileType::kFile) return std::nullopt;
  Result<FileContent> file = ReadFile(path);
  return file ? std::optional(std::move(file->bytes)) : std::nullopt;
}

Result<Bytes> MakePreview(const Project& project, const Cooker& cooker, const Hash& output) {
  GALLEY_ASSIGN(const Bytes cooked, ReadCooked(project, output));
  GALLEY_ASSIGN(Bytes picture, Guarded([&] { return cooker.MakePreview(cooked); }));
  (void)MountFolder(PreviewFolder(project))
      ->Write(VirtualPath::Trusted(PreviewName(output)), picture, WriteMode::kCreate);
  return picture;
}

Previewer::Previewer(const Project& project, ThreadPool& pool)
    : project_(project), pool_(pool), folder_(MountFolder(PreviewFolder(project))) {}

void Previewer::Offer(const ManifestAsset& asset) {
  const Registered<Cooker>* cooker = project_.steps.CookerFor(Kind(asset.kind));
  if (cooker == nullptr || !cooker->step->HasPreviews()) return;
  const std::lock_guard lock(mutex_);
  // The newest first, since that is what someone is looking at.
  waiting_.push_front({cooker->step.get(), asset.output});
  if (!std::exchange(running_, true)) pool_.Submit(Priority::kBackground, [this] { MakeNext(); });
}

void Previewer::MakeNext() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) {
    running_ = false;
    return stopped_.notify_all();
  }
  const Request request = waiting_.front();
  waiting_.pop_front();
  lock.unlock();

  if (!folder_->Stat(VirtualPath::Trusted(PreviewName(request.output)), Links::kFollow))
    (void)MakePreview(project_, *request.cooker, request.output);
  pool_.Submit(Priority::kBackground, [this] { MakeNext(); });
}

void Previewer::Finish(const ManifestFile& manifest) {
  std::unique_lock lock(mutex_);
  waiting_.clear();
  stopped_.wait(lock, [&] { return !running_; });

  const auto listing = folder_->List({});
  if (!listing) return;
  StableMap<Hash, bool> outputs;
  manifest.ForEach([&](const ManifestAsset& asset) { outputs[asset.output]; });
  for (std::size_t i = 0; i < (*listing)->Count(); ++i) {
    const std::string_view name = (*listing)->Name(i);
    const std::optional<Hash> output = Hash::Parse(name.substr(0, name.find('.')));
    if (output && !outputs.Contains(*output)) (void)folder_->Remove(VirtualPath().Child(name));
  }
}

}  // namespace galley
