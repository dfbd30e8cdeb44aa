#include "pipeline/jobs/cook_job.h"

#include "base/try.h"
#include "pipeline/jobs/job_context.h"
#include "pipeline/jobs/remote_jobs.h"

namespace galley {
namespace {

constexpr ByteSize kWorthTwoThreads = Mebibytes(8);

class ProductCookContext final : public BasicJobContext<CookContext> {
 public:
  ProductCookContext(const JobServices& services, const CookJob& job, ByteSpan product,
                     std::span<const CookInput> inputs, const std::atomic<bool>& cancelled)
      : BasicJobContext(services, job.source, job.settings, job.limits, cancelled),
        job_(job),
        product_(product),
        inputs_(inputs) {}

  ByteSpan Product() const override { return product_; }
  std::span<const CookInput> Inputs() const override { return inputs_; }

  Platform GetPlatform() const override {
    has_asked_for_extras_ = true;
    return job_.platform;
  }

  Settings GetSpareSettings() const override {
    has_asked_for_extras_ = true;
    return job_.spare_settings;
  }

  void Settle(std::string_view setting, const SettingValue& value, std::string_view reason) override {
    const std::lock_guard lock(mutex_);
    std::erase_if(settled_, [&](const SettledSetting& each) { return each.name == setting; });
    settled_.push_back({std::string(setting), value, std::string(reason)});
  }

  Result<Bytes> RunPart(std::string_view name, ByteSpan key,
                        const std::function<Result<Bytes>()>& make) override {
    Store& store = Services().store;
    const Hash record =
        HashOfPacked(kRecordVersion, std::string_view("part"), job_.cooker->identity, name, Hash::Of(key));
    const std::optional<Bytes> known = job_.reuse == Reuse::kAllowed ? store.GetRecord(record) : std::nullopt;
    if (const std::optional<Hash> blob = known ? Unpack<Hash>(*known) : std::nullopt) {
      if (std::optional<Bytes> bytes = store.GetBlob(*blob)) return *std::move(bytes);
    }
    GALLEY_ASSIGN(Bytes made, make());
    // Chunks may have been skipped.
    if (IsCancelled()) return Cancelled();
    const Hash blob = Hash::Of(made);
    GALLEY_TRY(store.PutBlob(blob, made));
    GALLEY_TRY(store.PutRecord(record, Pack(blob)));
    const std::lock_guard lock(mutex_);
    if (!name.empty()) parts_.emplace_back(name);
    return made;
  }

  bool HasAskedForExtras() const { return has_asked_for_extras_; }
  std::vector<Kind> TakeParts() { return std::move(parts_); }
  std::vector<SettledSetting> TakeSettled() { return std::move(settled_); }

 private:
  const CookJob& job_;
  ByteSpan product_;
  std::span<const CookInput> inputs_;
  mutable std::atomic<bool> has_asked_for_extras_ = false;
  std::mutex mutex_;  ///< Guards what follows.
  std::vector<Kind> parts_;
  std::vector<SettledSetting> settled_;
};

std::optional<Result<CookResult>> FindCook(const JobServices& services, const CookJob& job) {
  std::optional<Bytes> packed = services.store.GetRecord(job.key);
  if (packed && AsText(*packed) == kAsksForExtras)
    packed =
        services.store.GetRecord(KeyWithExtras(job.key, DigestOfExtras(job.platform, job.spare_settings)));
  const std::optional<CookResult> result = packed ? Unpack<CookResult>(*packed) : std::nullopt;
  if (!result || !job.limits.inputs.Allow(result->needs)) return std::nullopt;
  const TraceScope traced(services.trace, "take from the store");
  if (services.cooked_files.Has(result->output)) return *result;
  const std::optional<Bytes> cooked = services.store.GetBlob(result->output);
  if (!cooked) return std::nullopt;
  if (const Status put = services.cooked_files.Put(result->output, *cooked); !put) return put.GetError();
  return *result;
}

/// `products` gets the bytes of all but the first, which is the job's own.
std::vector<CookInput> LoadInputs(const JobServices& services, const CookJob& job, ByteSpan own,
                                  std::vector<Bytes>& products, CookJobOutput& output) {
  std::vector<CookInput> inputs;
  products.resize(job.inputs.size());
  for (const PlannedInput& planned : job.inputs) {
    Bytes& product = products[inputs.size()];
    std::optional<Bytes> loaded =
        inputs.empty() ? Bytes()
                       : LoadProduct(services, planned.product, planned.source, planned.product_is_source);
    if (!loaded) output.lost_inputs.push_back(planned.source);
    product = std::move(loaded).value_or(Bytes());
    inputs.push_back({planned.kind, inputs.empty() ? own : product, planned.slots});
  }
  return inputs;
}

Result<std::vector<ManifestSlice>> SlicesOf(const Registered<Cooker>& cooker, ByteSpan cooked) {
  std::vector<ManifestSlice> slices;
  for (const SliceInfo& info : cooker.step->Slices(cooked)) slices.push_back({info});
  if (!AreValidSlices(slices, {cooked.size()}))
    return Invalid("the " + cooker.info.name + " cooker's slices do not fit what it cooked");
  std::uint64_t start = 0;
  for (ManifestSlice& slice : slices) {
    slice.checksum = Hash::Of(cooked.subspan(start, slice.info.end.bytes - start)).Short();
    start = slice.info.end.bytes;
  }
  return slices;
}

/// A job's own product: its bytes, or else the hashes by which the source's file is read in pieces.
struct OwnProduct {
  Bytes bytes;
  std::optional<BlockHashes> hashes;
};

std::optional<OwnProduct> OpenOwnProduct(const JobServices& services, CookJob& job) {
  if (!job.source_bytes.empty()) return OwnProduct{std::move(job.source_bytes)};
  if (job.product_is_source && job.cooker->info.reads_in_pieces && services.files.IsLarge(job.source)) {
    Result<BlockHashes> hashes = services.files.HashBlocks(job.source);
    if (!hashes || hashes->content != job.product) return std::nullopt;
    return OwnProduct{{}, *std::move(hashes)};
  }
  std::optional<Bytes> bytes = LoadProduct(services, job.product, job.source, job.product_is_source);
  if (!bytes) return std::nullopt;
  return OwnProduct{*std::move(bytes)};
}

Result<CookResult> RunCooker(const JobServices& services, CookJob& job, const std::atomic<bool>& cancelled,
                             CookJobOutput& output) {
  const JobTimer timer;
  const TraceScope traced(services.trace, "cook", job.cooker->info.name, job.source.Text());
  const std::optional<OwnProduct> product = OpenOwnProduct(services, job);
  std::vector<Bytes> products;
  const std::vector<CookInput> inputs =
      LoadInputs(services, job, product ? product->bytes : ByteSpan(), products, output);
  output.product_lost = !product || !output.lost_inputs.empty();
  if (!product || output.product_lost)
    return Error{ErrorCode::kSystem, "its imported data keeps going missing from the store",
                 "check that the disk has room"};
  ProductCookContext context(services, job, product->bytes, inputs, cancelled);
  if (product->hashes) context.ReadSourceInPieces(*product->hashes);
  const Result<Bytes> cooked = context.Run([&] { return job.cooker->step->Cook(context); });
  output.time = timer.Elapsed();
  output.parts = context.TakeParts();
  output.product_lost = context.HasLostSource();
  GALLEY_TRY(cooked);

  CookResult result{Hash::Of(*cooked), {cooked->size()}, context.TakeDiagnostics()};
  GALLEY_ASSIGN(result.slices, SlicesOf(*job.cooker, *cooked));
  result.summary = job.cooker->step->Summarize(*cooked);
  result.needs = context.Needs();
  if (context.HasAskedForExtras()) result.extras = DigestOfExtras(job.platform, job.spare_settings);
  result.settled = context.TakeSettled();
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
  GALLEY_TRY(PutCookRecord(services.store, job.key, result));
  if (timer.IsWorthACommit()) GALLEY_TRY(services.store.Commit());
  GALLEY_TRY(written[1]);
  return result;
}

}  // namespace

std::optional<Bytes> LoadProduct(const JobServices& services, const Hash& product, const VirtualPath& source,
                                 bool is_source) {
  if (!is_source) return services.store.GetBlob(product);
  Result<HashedBytes> file = services.files.Read(source);
  if (!file || file->hash != product) return std::nullopt;
  return std::move(file->bytes);
}

Status PutCookRecord(Store& store, const Hash& job_key, const CookResult& result) {
  GALLEY_TRY(store.PutRecord(KeyOfResult(job_key, result), Pack(result)));
  return result.extras ? store.PutRecord(job_key, AsBytes(kAsksForExtras)) : Status();
}

CookJobOutput RunCookJob(const JobServices& services, CookJob& job, const std::atomic<bool>& cancelled) {
  CookJobOutput output;
  output.result = Guarded([&]() -> Result<CookResult> {
    if (cancelled) return Cancelled();
    if (auto cached = job.reuse == Reuse::kAllowed ? FindCook(services, job) : std::nullopt) {
      output.origin = ResultOrigin::kStore;
      return *std::move(cached);
    }
    output.must_seek = job.sharing == Sharing::kSeekFirst && job.reuse == Reuse::kAllowed;
    if (output.must_seek) return CookResult();
    Result<CookResult> result = RunCooker(services, job, cancelled, output);
    if (result && job.sharing != Sharing::kNone) services.remote->ShareCook(job.key, *result);
    return result;
  });
  return output;
}

}  // namespace galley
