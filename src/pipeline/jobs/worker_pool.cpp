#include "pipeline/jobs/worker_pool.h"

#include "base/try.h"
#include "platform/scratch_folder.h"
#include "platform/system.h"
#include "steps/worker_protocol.h"

namespace galley {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// How soon a waiting thread notices a cancellation, or more urgent work.
constexpr std::chrono::milliseconds kPollInterval = 5ms;

constexpr std::string_view kInstallHelp = "install galley-worker from the same build, beside this program";

Error ExplainEnd(ChildProcess& process, bool had_started) {
  const ProcessEnd end = process.WaitForEnd();
  if (end.cause == ProcessEnd::Cause::kKilled) {
    return {ErrorCode::kSystem, "the worker process was killed (" + end.description + ")",
            "check that the machine has free memory, then cook again"};
  }
  if (!had_started)
    return {ErrorCode::kSystem, "the worker process cannot start (" + end.description + ")",
            std::string(kInstallHelp)};
  return Invalid("crashed its importer (" + end.description + ")",
                 "the file may be damaged: export it again, or in another format");
}

using ScratchFolders = std::vector<std::unique_ptr<ScratchFolder>>;

void Serve(WorkerCall& call, Channel& channel, ImportContext& context, ScratchFolders& folders) {
  switch (call.type) {
    case WorkerCall::Type::kRead: {
      const Result<ByteSpan> bytes = context.Read(call.text, call.search);
      channel.Send(Pack(bytes ? WorkerRead{*bytes} : WorkerRead{{}, bytes.GetError()}));
      return;
    }
    case WorkerCall::Type::kScratch: {
      auto folder = ScratchFolder::Make();
      channel.Send(
          Pack(folder ? WorkerRead{AsBytes((*folder)->Path().Text())} : WorkerRead{{}, folder.GetError()}));
      if (folder) folders.push_back(*std::move(folder));
      return;
    }
    case WorkerCall::Type::kAdd:
      return context.Add(std::move(call.asset));
    case WorkerCall::Type::kWarn:
      return context.Warn(std::move(call.text), std::move(call.help));
    case WorkerCall::Type::kNote:
      return context.Note(std::move(call.text), std::move(call.help));
    case WorkerCall::Type::kLog:
      return context.Log(call.text);
    case WorkerCall::Type::kProgress:
      return context.SetProgress(call.progress);
    case WorkerCall::Type::kStarted:
    case WorkerCall::Type::kFinished:
      return;
  }
}

/// Serves the worker's calls until its import ends. Only time spent waiting for it, since it last made
/// progress, counts against its limit.
Status Converse(ChildProcess& process, const JobLimits& limits, ImportContext& context, ThreadPool& pool,
                ScratchFolders& folders) {
  Channel& channel = process.GetChannel();
  Clock::duration waited{};
  bool started = false;
  float progress = 0;
  while (!context.IsCancelled()) {
    if (waited > limits.worker_time) return limits.PastWorkerTime("its importer");
    const Clock::time_point before = Clock::now();
    const bool ready = channel.Poll(kPollInterval);
    waited += Clock::now() - before;
    if (!ready) {
      pool.Yield();
      continue;
    }
    const std::optional<Bytes> message = channel.Receive();
    if (!message) return ExplainEnd(process, started);
    std::optional<WorkerCall> call = Unpack<WorkerCall>(*message);
    if (!call)
      return Error{ErrorCode::kSystem, "the worker process sent a message that cannot be read",
                   std::string(kInstallHelp)};
    started = true;
    if (call->progress > progress && call->progress <= 1) {
      progress = call->progress;
      waited = {};
    }
    if (call->type == WorkerCall::Type::kFinished)
      return call->error ? Status(*call->error) : call->needs.PassTo(context);
    Serve(*call, channel, context, folders);
  }
  return Cancelled();
}

}  // namespace

Status WorkerPool::Import(std::string_view importer, std::uint32_t version, const JobLimits& limits,
                          ImportContext& context) {
  // These go only once a worker that failed has been killed.
  ScratchFolders folders;
  GALLEY_ASSIGN(Worker worker, Acquire(limits.worker_memory));
  // If this fails the worker has gone, and the next receive says how.
  worker.process->GetChannel().Send(Pack(WorkerJob{.importer = std::string(importer),
                                                   .version = version,
                                                   .settings = context.GetSettings(),
                                                   .extension = std::string(context.Extension()),
                                                   .source = context.Source(),
                                                   .threads = std::max(pool_.ThreadCount(), 1U),
                                                   .limits = limits.inputs}));
  // After any failure the worker is let go: a parser that has choked may have left it in any state.
  GALLEY_TRY(Converse(*worker.process, limits, context, pool_, folders));
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
  return {};
}

void WorkerPool::StopIdle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

Result<WorkerPool::Worker> WorkerPool::Acquire(ByteSize memory_limit) {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty()) {
    Worker worker = std::move(idle_.back());
    idle_.pop_back();
    // An idle worker has nothing to say, so one that is readable has died.
    if (worker.memory_limit == memory_limit && !worker.process->GetChannel().Poll(0ms)) return worker;
  }
  if (program_.IsEmpty()) {
    GALLEY_ASSIGN(const DiskPath self, ThisProgram());
    program_ = self.Parent() / ("galley-worker" + std::string(kProgramSuffix));
  }
  auto process = ChildProcess::Start(program_, {std::to_string(memory_limit.bytes)});
  if (!process) return Error{ErrorCode::kSystem, process.GetError().message, std::string(kInstallHelp)};
  return Worker{*std::move(process), memory_limit};
}

}  // namespace galley
