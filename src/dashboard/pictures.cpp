#include "dashboard/pictures.h"

#include "base/try.h"
#include "reports/aside_job.h"
#include "reports/assets.h"
#include "reports/history.h"

namespace galley::dashboard {

Result<Bytes> Pictures::Thumbnail(const Kind& kind, const Hash& output) {
  const Registered<Cooker>* cooker = project_.Steps().CookerFor(kind);
  if (cooker == nullptr || !cooker->step->HasPreviews()) return NotFound("that kind has no previews");
  if (std::optional<Bytes> made = project_.ReadPreview(output)) return *std::move(made);
  const std::lock_guard lock(thumbnail_mutex_);
  if (closing_) return Cancelled();
  Result<Bytes> made = project_.MakePreview(*cooker->step, output);
  if (!made) return NotFound("it has no preview: " + made.GetError().message);
  return made;
}

Result<std::shared_ptr<const ShownComparison>> Pictures::Compare(const VirtualPath& source, AssetId id) {
  const std::lock_guard lock(comparison_mutex_);
  const std::optional<SourceSnapshot> snapshot = project_.ReadSource(source);
  const AssetRecord* asset = snapshot ? reports::FindAssetRecord(snapshot->record, id) : nullptr;
  const Exporter* exporter = asset != nullptr ? project_.Steps().ExporterFor(asset->kind) : nullptr;
  if (exporter == nullptr || !exporter->CanCompare()) return NotFound("there is no such asset to compare");
  std::string version = KeyOfResult(asset->job.key, asset->cooked).ToString();
  if (last_comparison_ && last_comparison_->version == version) return last_comparison_;

  const std::optional<Bytes> image_file = project_.ReadProduct(source, asset->product);
  if (!image_file) {
    return Invalid("the picture that this version was cooked from is no longer at hand",
                   "they can be compared once it has cooked again");
  }
  GALLEY_ASSIGN(const Bytes cooked, project_.ReadCooked(asset->cooked.output));
  const Settings settings = asset->SettledSettings();
  // The comparison runs on this thread alone, and leaves the cores to the cook.
  ThreadPool pool(0);
  reports::AsideJob job(settings, closing_, pool);
  GALLEY_ASSIGN(SourceComparison comparison, exporter->Compare(*image_file, cooked, job));
  if (closing_) return Cancelled();
  last_comparison_ =
      std::make_shared<const ShownComparison>(ShownComparison{std::move(comparison), std::move(version)});
  return last_comparison_;
}

}  // namespace galley::dashboard
