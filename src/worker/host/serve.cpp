#include "worker/host/serve.h"

#include <cstdio>
#include <cstdlib>
#include <deque>

#include "base/thread_pool.h"
#include "base/try.h"
#include "platform/process.h"
#include "steps/guarded.h"
#include "steps/worker_protocol.h"

namespace galley {
namespace {

using Type = WorkerCall::Type;

/// Forwards each call to the context in the parent. A worker is cancelled by being killed.
class RemoteContext final : public ImportContext {
 public:
  RemoteContext(Channel& channel, const WorkerJob& job) : channel_(channel), job_(job), meter_(job.limits) {}

  const LimitMeter& Meter() const { return meter_; }

  const Settings& GetSettings() const override { return job_.settings; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override { return meter_.Check(limit, amount); }
  ByteSpan Source() const override { return job_.source; }
  std::string_view Extension() const override { return job_.extension; }
  bool IsCancelled() const override { return false; }

  void Warn(std::string message, std::string help) override {
    Send({Type::kWarn, std::move(message), std::move(help)});
  }
  void Note(std::string message, std::string help) override {
    Send({Type::kNote, std::move(message), std::move(help)});
  }
  void Log(std::string_view line) override { Send({Type::kLog, std::string(line)}); }
  void SetProgress(float fraction) override { Send({.type = Type::kProgress, .progress = fraction}); }
  void Add(ImportedAsset asset) override { Send({.type = Type::kAdd, .asset = std::move(asset)}); }

  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    // Most jobs never need threads.
    std::call_once(pool_made_, [&] { pool_ = std::make_unique<ThreadPool>(job_.threads - 1); });
    pool_->ParallelFor(count, chunk);
  }

  Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
    return Ask({.type = Type::kRead, .text = std::string(path), .search = search});
  }

  Result<std::string> ScratchFolder() override {
    GALLEY_ASSIGN(const ByteSpan path, Ask({Type::kScratch}));
    return std::string(AsText(path));
  }

  Status ImportInWorker(std::string_view /*importer*/) override {
    return Invalid("its importer asked for a worker from within one");
  }

  void Send(const WorkerCall& call) {
    const std::lock_guard lock(send_mutex_);
    channel_.Send(Pack(call));
  }

 private:
  Result<ByteSpan> Ask(const WorkerCall& call) {
    Send(call);
    const std::optional<WorkerRead> read =
        Unpack<WorkerRead>(replies_.emplace_back(channel_.Receive().value_or(Bytes())));
    if (!read) return Cancelled();
    if (read->error) return *read->error;
    return read->bytes;
  }

  Channel& channel_;
  const WorkerJob& job_;
  LimitMeter meter_;
  std::deque<Bytes> replies_;
  std::mutex send_mutex_;
  std::once_flag pool_made_;
  std::unique_ptr<ThreadPool> pool_;
};

Status RunJob(const WorkerJob& job, RemoteContext& context,
              std::span<const std::unique_ptr<Importer>> importers) {
  for (const auto& importer : importers) {
    const StepInfo info = importer->Info();
    if (job.protocol != kWorkerProtocol || info.name != job.importer ||
        (job.version != 0 && job.version != info.version))
      continue;
    Status imported = Guarded([&] { return importer->Import(context); }, ErrorCode::kBusy);
    if (imported) return context.Meter().Verdict();
    if (imported.GetError().code != ErrorCode::kBusy) return imported;
    return Invalid("ran out of memory while it was imported",
                   "simplify it, or raise worker_memory_mib under [limits] in galley.toml");
  }
  return Error{ErrorCode::kSystem,
               "galley-worker lacks the version of \"" + job.importer + "\" that this program needs",
               "install both from the same build"};
}

}  // namespace

int ServeImports(int argc, const char* const* argv, std::span<const std::unique_ptr<Importer>> importers) {
  const std::unique_ptr<Channel> channel = argc == 2 ? ConnectToParent() : nullptr;
  if (!channel) {
    std::fputs("This program is started by galley, and is of no use on its own.\n", stderr);
    return 2;
  }
  LimitOwnMemory({std::strtoull(argv[1], nullptr, 10)});
  while (true) {
    // Said before each job arrives, so that running out of memory while receiving it counts against that job.
    if (!channel->Poll(std::chrono::hours(1))) continue;
    channel->Send(Pack(WorkerCall{Type::kStarted}));
    const std::optional<Bytes> message = channel->Receive();
    if (!message) return 0;
    const WorkerJob job = Unpack<WorkerJob>(*message).value_or(WorkerJob{.protocol = 0});
    RemoteContext context(*channel, job);
    const Status imported = RunJob(job, context, importers);
    context.Send({.type = Type::kFinished,
                  .error = imported ? std::nullopt : std::optional(imported.GetError()),
                  .needs = context.Meter().Needs()});
  }
}

}  // namespace galley
