#include "pipeline/jobs/cook_job.h"

#include "base/try.h"
#include "pipeline/jobs/job_context.h"

namespace galley {
namespace {

constexpr ByteSize kWorthTwoThreads = Mebibytes(8);

class ProductCookContext final : public BasicJobContext<CookContext> {
 public:
  ProductCookContext(const JobServices& services, const CookJob& job, ByteSpan product,
                     const std::atomic<bool>& cancelled)
      : BasicJobContext(services, job.source, job.settings, cancelled),
        product_(product),
        platform_(job.platform) {}

  ByteSpan Product() const override { return product_; }
  Platform GetPlatform() const override { return platform_; }

 private:
  ByteSpan product_;
  Platform platform_;
};

std::optional<Result<CookResult>> FindCook(const JobServices& services, const Hash& key) {
  const std::optional<Bytes> packed = services.store.GetRecord(key);
  const std::optional<CookResult> result = packed ? Unpack<CookResult>(*packed) : std::nullopt;
  if (!result) return std::nullopt;
  if (services.cooked_files.Has(result->output)) return *result;
  const std::optional<Bytes> cooked = services.store.GetBlob(result->output);
  if (!cooked) return std::nullopt;
  if (const Status put = services.cooked_files.Put(result->output, *cooked); !put) return put.GetError();
  return *result;
}

std::optional<Bytes> LoadProduct(const JobServices& services, CookJob& job) {
  if (!job.product_is_source) return services.store.GetBlob(job.product);
  if (!job.source_bytes.empty()) return std::move(job.source_bytes);
  Result<HashedBytes> file = services.files.Read(job.source);
  if (!file || file->hash != job.product) return std::nullopt;
  return std::move(file->bytes);
}

Result<std::vector<ManifestSlice>> SlicesOf(const Registered<Cooker>& cooker, ByteSpan cooked) {
  std::vector<ManifestSlice> slices;
  for (const SliceInfo& info : cooker.step->Slices(cooked)) slices.push_back({info});
  if (!AreSoundSlices(slices, {cooked.size()}))
    return Invalid("the " + cooker.info.name + " cooker's slices do not fit what it cooked");
  std::uint64_t start = 0;
  for (ManifestSlice& slice : slices) {
    slice.checksum = Hash::Of(cooked.subspan(start, slice.info.end.bytes - start)).Short();
    start = slice.info.end.bytes;
  }
  return slices;
}

Result<CookResult> RunCooker(const JobServices& services, CookJob& job, const std::atomic<bool>& cancelled,
                             CookJobOutput& output) {
  const JobTimer timer;
  const std::optional<Bytes> product = LoadProduct(services, job);
  output.product_lost = !product;
  if (!product)
    return Error{ErrorCode::kSystem, "its imported data keeps going missing from the store",
                 "check that the disk has room"};
  ProductCookContext context(services, job, *product, cancelled);
  const Result<Bytes> cooked = context.Run([&] { return job.cooker->step->Cook(context); });
  output.time = timer.Elapsed();
  GALLEY_TRY(cooked);

  CookResult result{Hash::Of(*cooked), {cooked->size()}, context.TakeDiagnostics()};
  GALLEY_ASSIGN(result.slices, SlicesOf(*job.cooker, *cooked));
  // The two copies of a large result are written at once.
  std::array<Status, 2> written;
  const auto write = [&](std::size_t copy) {
    written.at(copy) = Guarded([&] {
      return copy == 0 ? services.store.PutBlob(result.output, *cooked)
                       : services.cooked_files.Put(result.output, *cooked);
    });
  };
  if (result.size > kWorthTwoThreads) {
    services.pool.ParallelFor(2, write);
  } else {
    write(0);
    write(1);
  }
  GALLEY_TRY(written[0]);
  GALLEY_TRY(services.store.PutRecord(job.key, Pack(result)));
  if (timer.IsWorthACommit()) GALLEY_TRY(services.store.Commit());
  GALLEY_TRY(written[1]);
  return result;
}

}  // namespace

CookJobOutput RunCookJob(const JobServices& services, CookJob& job, const std::atomic<bool>& cancelled) {
  CookJobOutput output;
  output.result = Guarded([&]() -> Result<CookResult> {
    if (cancelled) return Cancelled();
    if (auto cached = job.reuse == Reuse::kAllowed ? FindCook(services, job.key) : std::nullopt) {
      output.origin = ResultOrigin::kStore;
      return *std::move(cached);
    }
    return RunCooker(services, job, cancelled, output);
  });
  return output;
}

}  // namespace galley
