#include "dashboard/pictures.h"

#include "base/try.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/comparison.h"
#include "kinds/texture/export.h"
#include "pipeline/previewer.h"
#include "pipeline/store/store.h"
#include "reports/assets.h"
#include "reports/history.h"

namespace galley::dashboard {
namespace {

constexpr std::uint32_t kLargestShownSide = 4096;

/// Runs on the caller's thread alone, and leaves the pool to the cook.
class AsideJob final : public JobContext {
 public:
  AsideJob(const Settings& settings, const std::atomic<bool>& cancelled)
      : settings_(settings), cancelled_(cancelled) {}

  const Settings& GetSettings() const override { return settings_; }
  Status CheckLimit(Limit /*limit*/, std::uint64_t /*amount*/) override { return {}; }  // It has cooked.
  void Warn(std::string /*message*/, std::string /*help*/) override {}
  void Note(std::string /*message*/, std::string /*help*/) override {}
  void SetProgress(float /*fraction*/) override {}
  void Log(std::string_view /*line*/) override {}
  bool IsCancelled() const override { return cancelled_; }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    for (std::size_t index = 0; index < count && !cancelled_; ++index) chunk(index);
  }

 private:
  const Settings& settings_;
  const std::atomic<bool>& cancelled_;
};

Result<ShownComparison> Shown(TextureComparison comparison, std::string version) {
  const Extent size = comparison.cooked.Size();
  ShownComparison shown{std::move(version),  size.width,
                        size.height,         std::max(size.width, size.height) > kLargestShownSide,
                        comparison.channels, comparison.psnr};
  GALLEY_ASSIGN(shown.source_png, WritePng(ShrunkToFit(std::move(comparison.source), kLargestShownSide)));
  GALLEY_ASSIGN(shown.cooked_png, WritePng(ShrunkToFit(std::move(comparison.cooked), kLargestShownSide)));
  return shown;
}

}  // namespace

Result<Bytes> Pictures::Thumbnail(const Kind& kind, const Hash& output) {
  const Project& project = workings_.project;
  const Registered<Cooker>* cooker = project.steps.CookerFor(kind);
  if (cooker == nullptr || !cooker->step->HasPreviews()) return NotFound("that kind has no previews");
  if (std::optional<Bytes> made = ReadPreview(project, output)) return *std::move(made);
  const std::lock_guard lock(thumbnail_mutex_);
  if (closing_) return Cancelled();
  Result<Bytes> made = MakePreview(project, *cooker->step, output);
  if (!made) return NotFound("it has no preview: " + made.GetError().message);
  return made;
}

Result<std::shared_ptr<const ShownComparison>> Pictures::Compare(const VirtualPath& source, AssetId id) {
  Project& project = workings_.project;
  const std::lock_guard lock(comparison_mutex_);
  const std::optional<reports::SourceSnapshot> snapshot = reports::ReadSource(project, source);
  const AssetRecord* asset = snapshot ? reports::FindAssetRecord(snapshot->record, id) : nullptr;
  if (asset == nullptr || asset->kind.Name() != kTextureKind) return NotFound("there is no such texture");
  std::string version = asset->job.key.ToString();
  if (last_comparison_ && last_comparison_->version == version) return last_comparison_;

  GALLEY_ASSIGN(const Bytes image_file, LoadImageFile(source, asset->product));
  GALLEY_ASSIGN(const Bytes cooked, ReadCooked(project, asset->cooked.output));
  AsideJob job(asset->job.settings, closing_);
  GALLEY_ASSIGN(TextureComparison comparison, CompareWithSource(image_file, cooked, project.platform, job));
  if (closing_) return Cancelled();
  GALLEY_ASSIGN(ShownComparison shown, Shown(std::move(comparison), std::move(version)));
  last_comparison_ = std::make_shared<const ShownComparison>(std::move(shown));
  return last_comparison_;
}

/// An embedded or decoded picture is in the store. Any other is the source itself.
Result<Bytes> Pictures::LoadImageFile(const VirtualPath& source, const Hash& product) const {
  if (std::optional<Bytes> stored = workings_.store.GetBlob(product)) return *std::move(stored);
  const Project& project = workings_.project;
  Result<FileContent> file = project.sources->Read(project.files.OnDisk(source));
  if (file && Hash::Of(file->bytes) == product) return std::move(file->bytes);
  return Invalid("the picture that this version was cooked from is no longer at hand",
                 "they can be compared once it has cooked again");
}

}  // namespace galley::dashboard
