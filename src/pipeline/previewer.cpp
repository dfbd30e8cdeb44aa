#include "pipeline/previewer.h"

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

  const VirtualPath file = VirtualPath::Trusted(PreviewName(request.output));
  if (!folder_->Stat(file, Links::kFollow)) {
    const Result<FileContent> cooked =
        project_.game_data->Read(VirtualPath::Trusted(request.output.ToString()));
    if (cooked && Hash::Of(cooked->bytes) == request.output) {
      const Result<Bytes> picture = Guarded([&] { return request.cooker->MakePreview(cooked->bytes); });
      if (picture) (void)folder_->Write(file, *picture, WriteMode::kCreate);
    }
  }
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
