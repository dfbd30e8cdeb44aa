#include "remote/farm/shipping.h"

#include "pipeline/files/path_resolver.h"
#include "pipeline/jobs/import_cache.h"
#include "pipeline/jobs/reads.h"

namespace galley::remote {
namespace {

/// A smaller source is imported here sooner than a batch could start, and many cooks wait for imports.
constexpr ByteSize kSmallestSentSource{256U << 10U};

/// An import takes about as long as a cook that needs this many times its source's size.
constexpr std::uint64_t kImportCost = 8;

}  // namespace

std::optional<Parcel> ParcelOf(const SoughtImport& import, const JobServices& services) {
  if (import.importer->step->GetTool(import.recipe.settings)) return std::nullopt;
  Parcel parcel{
      {FarmJob::Type::kImport, import.recipe.step, import.source.Text(),
       ImportBaseKey(import.recipe, import.source.Extension(), import.content), import.recipe.settings},
      {{import.content, import.source}}};
  parcel.job.limits = import.limits;
  parcel.job.main.hash = import.content;
  ByteSize size = services.files.Facts(import.source).size;
  for (RecordedRead read : import.last_reads) {
    if (read.is_glob) return std::nullopt;
    const Result<ResolvedPath> file = ResolvePath(services.files, import.source, read.path, read.search);
    const Result<Hash> content = file ? services.files.Content(file->path) : file.GetError();
    if (!content || file->warning) return std::nullopt;
    read.answer = AnswerOfFile(*content);
    parcel.job.reads.push_back({std::move(read), {*content}});
    parcel.files.emplace(*content, file->path);
    size += services.files.Facts(file->path).size;
  }
  parcel.job.memory = {size.bytes * kImportCost};
  return size >= kSmallestSentSource ? std::optional(std::move(parcel)) : std::nullopt;
}

Parcel ParcelOf(const CookJob& job) {
  Parcel parcel{{FarmJob::Type::kCook,
                 job.cooker->info.name,
                 job.source.Text(),
                 job.key,
                 job.settings,
                 job.platform,
                 job.memory,
                 job.limits,
                 {job.product}}};
  parcel.job.spare_settings = job.spare_settings;
  if (job.product_is_source) parcel.files.emplace(job.product, job.source);
  for (const PlannedInput& input : job.inputs) {
    parcel.job.inputs.push_back({input.kind, {input.product}, input.slots});
    if (input.product_is_source) parcel.files.emplace(input.product, input.source);
  }
  return parcel;
}

void Shipper::Ship(const Parcel& parcel) {
  for (const SentBlob& blob : parcel.job.Blobs()) {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = shipments_.try_emplace(blob.hash);
    // A product that was not here before may have been imported again since.
    if (!is_new && known->second.is_stored != false) continue;
    Shipment& shipment = known->second = {};
    const auto file = parcel.files.find(blob.hash);
    const auto load = [this, &shipment, hash = blob.hash,
                       path = file != parcel.files.end() ? file->second : VirtualPath(),
                       is_file = file != parcel.files.end()] {
      std::optional<Bytes> bytes = LoadProduct(services_, hash, path, is_file);
      const std::lock_guard loaded(mutex_);
      shipment.size = {bytes ? bytes->size() : 0};
      return bytes;
    };
    cache_.Put({ObjectName::Shelf::kBlobs, blob.hash}, load, [this, &shipment](bool is_stored) {
      const std::lock_guard stored(mutex_);
      shipment.is_stored = is_stored;
    });
  }
}

void Shipper::NoteShipped(const SentBlob& blob) {
  const std::lock_guard lock(mutex_);
  shipments_.try_emplace(blob.hash, Shipment{true, blob.size});
}

std::optional<bool> Shipper::Check(FarmJob& job) {
  std::vector<SentBlob*> blobs = {&job.main};
  for (SentInput& input : job.inputs) blobs.push_back(&input.product);
  for (SentRead& read : job.reads) blobs.push_back(&read.content);
  const std::lock_guard lock(mutex_);
  for (SentBlob* blob : blobs) {
    const Shipment& shipment = shipments_.at(blob->hash);
    if (shipment.is_stored != true) return shipment.is_stored;
    blob->size = shipment.size;
  }
  return true;
}

}  // namespace galley::remote
