#include "cli/shipping_facts.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/serial.h"
#include "base/try.h"
#include "cli/pack_setup.h"
#include "reports/aside_job.h"

namespace galley::cli {
namespace {

/// Returns what the asset's bytes take in a pak, with the compression of its group.
Result<ByteSize> ShippedSize(const Catalog& catalog, const ManifestAsset& asset, PackCache* cache,
                             ThreadPool& pool) {
  const PackOptions options = PackOptionsOf(catalog.GetProject().Config()->pack);
  const Compression compression = options.groups[options.GroupOf(asset.source)].compression;
  GALLEY_ASSIGN(const CompressedContent content,
                CookedAssetsOf(catalog, cache).Compress(asset, SliceEndsOf(asset), compression, pool));
  return ByteSize{content.bytes.size()};
}

/// Returns the PSNR in decibels, or "exact". It returns null if the kind has no such measure, or if the
/// source has changed since it was cooked.
Json PsnrOf(const Inspection& project, const ManifestAsset& asset, const AssetRecord& record,
            ThreadPool& pool) {
  const Exporter* exporter = project.Steps().ExporterFor(record.kind);
  if (exporter == nullptr || !exporter->CanCompare()) return nullptr;
  std::optional<Bytes> product =
      project.ReadProduct(VirtualPath::Trusted(std::string(asset.source)), record.product);
  if (Result<Bytes> stored = product ? Bytes() : project.ReadStoredProduct(record.product);
      !product && stored)
    product = *std::move(stored);
  const Result<Bytes> cooked = project.ReadCooked(asset.output);
  if (!product || !cooked) return nullptr;
  const Settings settings = record.SettledSettings();
  const std::atomic<bool> is_cancelled = false;
  reports::AsideJob job(settings, is_cancelled, pool);
  const Result<std::optional<double>> psnr = exporter->MeasurePsnr(*product, *cooked, job);
  if (!psnr) return nullptr;
  const std::optional<double>& decibels = *psnr;
  return decibels ? Json(std::round(*decibels * 100) / 100) : Json("exact");
}

}  // namespace

Json DescribeShipping(const Catalog& catalog, const ManifestAsset& asset, const AssetRecord* record,
                      unsigned threads) {
  // A large texture takes about as long to measure as it took to cook, so the store keeps the results.
  const std::unique_ptr<PackCache> cache = asset.size >= Mebibytes(1) ? OpenPackCache(catalog) : nullptr;
  ThreadPool pool(threads - 1);
  Json facts = Json::object();
  if (const Result<ByteSize> shipped = ShippedSize(catalog, asset, cache.get(), pool))
    facts["shipped_size"] = shipped->bytes;
  if (record == nullptr) return facts;

  const Hash key = HashOfPacked(std::string_view("psnr"), record->job.key, asset.output);
  const std::optional<Bytes> known = cache ? cache->Get(key) : std::nullopt;
  const Json psnr = known ? Json::parse(*known) : PsnrOf(catalog.GetProject(), asset, *record, pool);
  if (psnr.is_null()) return facts;
  if (cache && !known) cache->Put(key, AsBytes(psnr.dump()));
  facts["psnr"] = psnr;
  return facts;
}

}  // namespace galley::cli
