#include "worker/serve.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>

#include "base/thread_pool.h"
#include "base/try.h"
#include "galley/module.h"
#include "platform/process.h"
#include "steps/forwarding_import.h"
#include "steps/guarded.h"
#include "steps/worker_protocol.h"

namespace galley {
namespace {

using Type = WorkerCall::Type;

std::atomic<bool> can_serve = false;

/// Forwards each call to the job's context in the parent. A worker is cancelled by being killed.
class RemoteContext final : public WorkerContext {
 public:
  RemoteContext(Channel& channel, const WorkerJob& job) : channel_(channel), job_(job), meter_(job.limits) {}

  const LimitMeter& Meter() const { return meter_; }

  const Settings& GetSettings() const override { return job_.settings; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override { return meter_.Check(limit, amount); }
  bool IsCancelled() const override { return false; }

  void Warn(std::string message, std::string help) override {
    Send({Type::kWarn, std::move(message), std::move(help)});
  }
  void Note(std::string message, std::string help) override {
    Send({Type::kNote, std::move(message), std::move(help)});
  }
  void Log(std::string_view line) override { Send({Type::kLog, std::string(line)}); }
  void SetProgress(float fraction) override { Send({.type = Type::kProgress, .progress = fraction}); }

  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    // Most jobs never need threads.
    std::call_once(pool_made_, [&] { pool_ = std::make_unique<ThreadPool>(job_.threads - 1); });
    pool_->ParallelFor(count, chunk);
  }

  Result<std::string> ScratchFolder() override {
    GALLEY_ASSIGN(const ByteSpan path, Ask({Type::kScratch}));
    return std::string(AsText(path));
  }

  ImportContext* Import() override { return job_.is_for_import ? &import_ : nullptr; }

  ByteSize MainInputSize() const override { return job_.main_input_size; }

  Status ReadMainInput(std::uint64_t offset, std::span<std::uint8_t> out) override {
    Bytes reply;
    GALLEY_ASSIGN(const ByteSpan piece,
                  Ask({.type = Type::kReadMainInput, .offset = offset, .size = {out.size()}}, &reply));
    assert(piece.size() == out.size());
    std::ranges::copy(piece, out.begin());
    return {};
  }

  Status SendOutput(ByteSpan piece, ByteSize expected_size) override {
    Send({.type = Type::kOutput, .output = Bytes(piece.begin(), piece.end()), .size = expected_size});
    return {};
  }

  void Send(const WorkerCall& call) {
    const std::lock_guard lock(send_mutex_);
    channel_.Send(Pack(call));
  }

 private:
  class RemoteImport final : public ForwardingImport {
   public:
    explicit RemoteImport(RemoteContext& task) : ForwardingImport(task), task_(task) {}

    ByteSpan Source() const override { return task_.job_.source; }
    std::string_view Extension() const override { return task_.job_.extension; }
    void Add(ImportedAsset asset) override { task_.Send({.type = Type::kAdd, .asset = std::move(asset)}); }
    Result<ByteSpan> Read(std::string_view path, PathSearch search) override {
      return task_.Ask({.type = Type::kRead, .text = std::string(path), .search = search});
    }
    ByteSize MainInputSize() const override { return task_.MainInputSize(); }
    Status ReadMainInput(std::uint64_t offset, std::span<std::uint8_t> out) override {
      return task_.ReadMainInput(offset, out);
    }

   private:
    RemoteContext& task_;
  };

  /// The answer's bytes lie in `reply` if one is given, and otherwise last as long as the context.
  Result<ByteSpan> Ask(const WorkerCall& call, Bytes* reply = nullptr) {
    // A task may ask from several threads, and each must receive its own answer.
    const std::lock_guard lock(ask_mutex_);
    Send(call);
    Bytes& message = reply != nullptr ? *reply : replies_.emplace_back();
    message = channel_.Receive().value_or(Bytes());
    const std::optional<WorkerRead> read = Unpack<WorkerRead>(message);
    if (!read) return Cancelled();
    if (read->error) return *read->error;
    return read->bytes;
  }

  Channel& channel_;
  const WorkerJob& job_;
  LimitMeter meter_;
  std::deque<Bytes> replies_;
  RemoteImport import_{*this};
  std::mutex ask_mutex_;
  std::mutex send_mutex_;
  std::once_flag pool_made_;
  std::unique_ptr<ThreadPool> pool_;
};

Result<Bytes> RunJob(const WorkerJob& job, RemoteContext& context, std::span<const WorkerTask> tasks) {
  const auto task = std::ranges::find(tasks, job.task, &WorkerTask::name);
  if (job.protocol != kWorkerProtocol || task == tasks.end() || task->version != job.version) {
    return Error{
        ErrorCode::kSystem,
        "the worker process lacks the version of the task \"" + job.task + "\" that this program needs",
        "install galley and galley-worker from the same build; list a task of your own in its "
        "module's worker_tasks"};
  }
  assert(task->run != nullptr);
  Result<Bytes> output = Guarded([&] { return task->run(job.input, context); }, ErrorCode::kBusy);
  if (output) GALLEY_TRY(context.Meter().Verdict());
  if (output || output.GetError().code != ErrorCode::kBusy) return output;
  return Invalid("ran out of memory while it was imported",
                 "simplify it, or raise worker_memory_mib under [limits] in galley.toml");
}

}  // namespace

std::optional<int> ServeTasks(int argc, const char* const* argv, std::span<const WorkerTask> tasks) {
  can_serve = true;
  if (argc != 3 || argv[1] != kWorkerArgument) return std::nullopt;
  const std::unique_ptr<Channel> channel = ConnectToParent();
  if (!channel) return std::nullopt;
  LimitOwnMemory({std::strtoull(argv[2], nullptr, 10)});
  while (true) {
    // The start is reported before the job is received, so that running out of memory while receiving it
    // counts against that job.
    if (!channel->Poll(std::chrono::hours(1))) continue;
    channel->Send(Pack(WorkerCall{Type::kStarted}));
    const std::optional<Bytes> message = channel->Receive();
    if (!message) return 0;
    const WorkerJob job = Unpack<WorkerJob>(*message).value_or(WorkerJob{.protocol = 0});
    RemoteContext context(*channel, job);
    Result<Bytes> output = RunJob(job, context, tasks);
    context.Send({.type = Type::kFinished,
                  .error = output ? std::nullopt : std::optional(output.GetError()),
                  .needs = context.Meter().Needs(),
                  .output = output ? *std::move(output) : Bytes()});
  }
}

bool CanThisProgramServe() {
  return can_serve;
}

std::optional<int> ServeIfStartedAsWorker(int argc, const char* const* argv,
                                          std::span<const Module> modules) {
  std::vector<WorkerTask> tasks;
  for (const Module& module : modules)
    tasks.insert(tasks.end(), module.worker_tasks.begin(), module.worker_tasks.end());
  return ServeTasks(argc, argv, tasks);
}

}  // namespace galley
