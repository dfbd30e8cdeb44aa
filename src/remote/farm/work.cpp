#include "remote/farm/work.h"

#include <fmt/core.h>

#include <future>
#include <latch>

#include "base/try.h"
#include "pipeline/jobs/import_job.h"
#include "platform/scratch_folder.h"
#include "platform/system.h"
#include "remote/job_exchange.h"
#include "steps/guarded.h"

namespace galley::remote {
namespace {

/// All that jobs use, in a scratch folder.
class Workshop final : JobFeed {
 public:
  Workshop(const WorkOptions& options, CacheAddress address, const StepTable& steps, const DiskPath& scratch,
           std::unique_ptr<Store> store)
      : steps_(steps),
        folder_(MountFolder(scratch / "cooked")),
        files_(*folder_),
        cooked_files_(*folder_),
        store_(std::move(store)),
        workers_(DiskPath(), pool_),
        services_{files_, cooked_files_, *store_, workers_, pool_, *this},
        cache_(std::move(address), pool_, [this](Diagnostic problem) { Problem(std::move(problem)); }),
        exchange_(cache_, services_),
        pool_(options.threads, {UsableMemory().bytes / 2}) {}

  ~Workshop() override {
    while (!cache_.WaitUntilIdle(std::chrono::seconds(1))) {
    }
    workers_.StopIdle();
  }

  Result<Bytes> FetchBatch(const Hash& hash) {
    const auto got = std::make_shared<std::promise<std::optional<Bytes>>>();
    cache_.Get({ObjectName::Shelf::kBatches, hash}, kLargestRecord, Priority::kNormal,
               [got](std::optional<Bytes> bytes) { got->set_value(std::move(bytes)); });
    if (std::optional<Bytes> batch = got->get_future().get()) return *std::move(batch);
    return Trouble(
        NotFound("the cache has no batch " + hash.ToString(), "give the worker the same cache as the cook"));
  }

  std::vector<JobReport> RunAll(const std::vector<FarmJob>& jobs) {
    std::vector<JobReport> reports(jobs.size());
    std::latch left(static_cast<std::ptrdiff_t>(jobs.size()));
    for (std::size_t i = 0; i < jobs.size(); ++i) Begin(jobs[i], reports[i], [&left] { left.count_down(); });
    left.wait();
    while (!cache_.WaitUntilIdle(std::chrono::seconds(1))) {
    }
    return reports;
  }

  Status PutReport(const Hash& batch, Bytes report) {
    const auto put = std::make_shared<std::promise<bool>>();
    cache_.Put(
        {ObjectName::Shelf::kReports, batch}, [report = std::move(report)] { return report; },
        [put](bool is_stored) { put->set_value(is_stored); });
    return put->get_future().get() ? Status()
                                   : Trouble(Invalid("the report cannot be put in the cache",
                                                     "a worker needs the cache to be read-write"));
  }

 private:
  void Progress(const VirtualPath& /*source*/, float /*fraction*/) override {}
  void Log(const VirtualPath& /*source*/, std::string_view /*line*/) override {}
  void Problem(Diagnostic problem) override {
    const std::lock_guard lock(mutex_);
    problem_ = Error{ErrorCode::kSystem, std::move(problem.message), std::move(problem.help)};
  }

  /// What the cache has warned of, if it has.
  Error Trouble(Error otherwise) {
    const std::lock_guard lock(mutex_);
    return problem_.value_or(std::move(otherwise));
  }

  void Begin(const FarmJob& job, JobReport& report, const std::function<void()>& ended) {
    const auto conclude = [&report, ended](bool is_shared) {
      if (is_shared) report.outcome = JobReport::Outcome::kShared;
      if (!is_shared && report.error.empty()) report.error = "its result cannot be put in the cache";
      ended();
    };
    const auto run = [this, &job, &report, conclude] {
      const Status ran = Guarded([&] {
        return job.type == FarmJob::Type::kImport ? Import(job, report, conclude)
                                                  : Cook(job, report, conclude);
      });
      if (ran) return;
      if (ran.GetError().code == ErrorCode::kBusy) report.outcome = JobReport::Outcome::kNeedsFile;
      report.error = ran.GetError().message;
      conclude(false);
    };
    const std::vector<SentBlob> blobs = job.Blobs();
    const JobExchange::Done fetched =
        AfterAll(blobs.size(), [this, &job, &report, run, conclude](bool has_inputs) {
          if (has_inputs) return (void)pool_.Submit(Priority::kNormal, run, job.memory);
          report.error = "an input is missing from the cache, or damaged there";
          conclude(false);
        });
    for (const SentBlob& blob : blobs) FetchInput(blob, fetched);
  }

  /// Many jobs may need one blob, which is fetched once.
  void FetchInput(const SentBlob& blob, const JobExchange::Done& done) {
    std::unique_lock lock(mutex_);
    const auto [known, is_new] = inputs_.try_emplace(blob.hash);
    Input& input = known->second;
    if (const std::optional<bool> is_here = input.is_here) {
      lock.unlock();
      return done(*is_here);
    }
    input.waiters.push_back(done);
    if (!is_new) return;
    cache_.Get({ObjectName::Shelf::kBlobs, blob.hash}, blob.size, Priority::kNormal,
               [this, &input, hash = blob.hash](const std::optional<Bytes>& bytes) {
                 const bool is_here = bytes && store_->PutBlob(hash, *bytes);
                 std::unique_lock arrived(mutex_);
                 input.is_here = is_here;
                 const std::vector<JobExchange::Done> waiters = std::move(input.waiters);
                 arrived.unlock();
                 for (const JobExchange::Done& waiter : waiters) waiter(is_here);
               });
  }

  // Unless they fail, these call `shared` in the end.

  Status Cook(const FarmJob& sent, JobReport& report, const JobExchange::Done& shared) {
    CookJob job{steps_.CookerFor(Kind(sent.step)), sent.key, sent.settings, sent.platform, sent.main.hash,
                VirtualPath::Trusted(sent.source)};
    if (job.cooker == nullptr) return Unsupported("it has no cooker for " + sent.step);
    job.limits = sent.limits;
    job.spare_settings = sent.spare_settings;
    for (const SentInput& input : sent.inputs)
      job.inputs.push_back({input.kind, input.product.hash, input.slots});
    const CookJobOutput output = RunCookJob(services_, job, never_);
    GALLEY_TRY(output.result);
    report.time = output.time;
    exchange_.Share(JobResult::OfCook(sent.key, *output.result), shared);
    return {};
  }

  Status Import(const FarmJob& sent, JobReport& report, const JobExchange::Done& shared) {
    const Registered<Importer>* importer = steps_.ImporterNamed(sent.step);
    if (importer == nullptr) return Unsupported("it has no importer " + sent.step);
    std::vector<AnsweredRead> reads;
    reads.reserve(sent.reads.size());
    for (const SentRead& read : sent.reads)
      reads.push_back(AnswerWith(read.record, store_->GetBlob(read.content.hash).value()));
    const VirtualPath path = VirtualPath::Trusted(sent.source);
    const ImportJobOutput output = RunSentImport(
        services_,
        {path, *importer, sent.settings, {}, Reuse::kAllowed, sent.limits, never_, Sharing::kNone, &reads},
        store_->GetBlob(sent.main.hash).value());
    GALLEY_TRY(output.result);
    report.time = output.time;
    // The next wave cooks from these, so they go first.
    for (const AssetDraft& draft : output.result->assets)
      report.products.push_back({draft.product, {store_->GetBlob(draft.product).value().size()}});
    const JobExchange::Done put = AfterAll(
        report.products.size(), [this, &sent, &report, key = output.recipe.key, shared](bool has_products) {
          if (!has_products) report.products.clear();
          has_products ? exchange_.Share(JobResult::OfImport(sent.key, key), shared) : shared(false);
        });
    for (const AssetDraft& draft : output.result->assets)
      draft.product == sent.main.hash ? put(true) : exchange_.ShareBlob(draft.product, put);
    return {};
  }

  struct Input {
    std::optional<bool> is_here;
    std::vector<JobExchange::Done> waiters;
  };

  const StepTable& steps_;
  std::unique_ptr<Mount> folder_;
  FileTable files_;
  CookedFiles cooked_files_;
  std::unique_ptr<Store> store_;
  WorkerPool workers_;
  JobServices services_;
  const std::atomic<bool> never_ = false;
  std::mutex mutex_;
  std::optional<Error> problem_;
  std::map<Hash, Input> inputs_;
  SharedCache cache_;
  JobExchange exchange_;
  ThreadPool pool_;  ///< Last, so that its threads end before anything that they use goes.
};

}  // namespace

Result<BatchReport> WorkBatch(const WorkOptions& options, CacheAddress address, const StepTable& steps) {
  GALLEY_ASSIGN(const auto scratch, ScratchFolder::Make());
  GALLEY_ASSIGN(auto store, Store::Open(scratch->Path() / "store"));
  Workshop workshop(options, std::move(address), steps, scratch->Path(), std::move(store));
  GALLEY_ASSIGN(const Bytes bytes, workshop.FetchBatch(options.batch));
  const std::string build = BuildOf(steps);
  const auto [signer, message] = ReadSigned(bytes, build);
  const std::optional<Batch> batch = Unpack<Batch>(message);
  const BatchReport report{options.name, batch ? workshop.RunAll(batch->jobs) : std::vector<JobReport>()};
  GALLEY_TRY(workshop.PutReport(options.batch, Sign(build, report)));
  if (batch) return report;
  return Unsupported(fmt::format("this worker is {}, and the batch is from {}", build, signer),
                     "install the same build on every machine");
}

}  // namespace galley::remote
