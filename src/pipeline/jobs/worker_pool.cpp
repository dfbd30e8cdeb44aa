#include "pipeline/jobs/worker_pool.h"

#include "base/try.h"
#include "platform/companions.h"
#include "platform/scratch_folder.h"
#include "platform/system.h"
#include "steps/worker_protocol.h"
#include "worker/serve.h"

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

void Serve(WorkerCall& call, Channel& channel, JobContext& context, ImportContext* import,
           ScratchFolders& folders) {
  switch (call.type) {
    case WorkerCall::Type::kRead: {
      const Result<ByteSpan> bytes =
          import != nullptr ? import->Read(call.text, call.search) : Unsupported("this task reads no files");
      channel.Send(Pack(bytes ? WorkerRead{*bytes} : WorkerRead{{}, bytes.GetError()}));
      return;
    }
    case WorkerCall::Type::kReadMainInput: {
      // No read can be larger than the input, so one byte more is enough for the context to refuse it.
      Bytes piece(std::min(call.size.bytes, context.MainInputSize().bytes + 1));
      const Status read = context.ReadMainInput(call.offset, piece);
      channel.Send(Pack(read ? WorkerRead{piece} : WorkerRead{{}, read.GetError()}));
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
      if (import != nullptr) import->Add(std::move(call.asset));
      return;
    case WorkerCall::Type::kWarn:
      return context.Warn(std::move(call.text), std::move(call.help));
    case WorkerCall::Type::kNote:
      return context.Note(std::move(call.text), std::move(call.help));
    case WorkerCall::Type::kLog:
      return context.Log(call.text);
    case WorkerCall::Type::kProgress:
      return context.SetProgress(call.progress);
    case WorkerCall::Type::kStarted:
    case WorkerCall::Type::kOutput:
    case WorkerCall::Type::kFinished:
      return;
  }
}

/// Adds the piece of output that a call carries, if it carries one.
void TakeOutput(WorkerCall& call, const JobLimits& limits, Bytes& output) {
  if (call.type == WorkerCall::Type::kOutput) output.reserve(std::min(call.size, limits.worker_memory).bytes);
  if (output.capacity() == 0) {
    output = std::move(call.output);
  } else {
    output.insert(output.end(), call.output.begin(), call.output.end());
  }
}

/// Answers the worker's calls until its task ends, and returns the task's output. Only the time spent waiting
/// for the worker since it last made progress counts against its limit.
Result<Bytes> AwaitOutput(ChildProcess& process, const JobLimits& limits, JobContext& context,
                          ImportContext* import, ThreadPool& pool, ScratchFolders& folders) {
  Channel& channel = process.GetChannel();
  Clock::duration waited{};
  bool started = false;
  float progress = 0;
  Bytes output;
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
    TakeOutput(*call, limits, output);
    if (call->type == WorkerCall::Type::kFinished) {
      if (call->error) return *call->error;
      GALLEY_TRY(call->needs.PassTo(context));
      return output;
    }
    Serve(*call, channel, context, import, folders);
  }
  return Cancelled();
}

}  // namespace

Result<Bytes> WorkerPool::Run(const WorkerTask& task, ByteSpan input, const JobLimits& limits,
                              JobContext& job, ImportContext* import) {
  JobContext& context = import != nullptr ? *import : job;
  // The folders are declared first, so that a worker that failed is killed before they are removed.
  ScratchFolders folders;
  GALLEY_ASSIGN(Worker worker, Acquire(task.run != nullptr ? Program::kThisProgram : Program::kGalleyWorker,
                                       limits.worker_memory));
  // If the send fails then the worker has gone, and the next receive finds out how.
  worker.process->GetChannel().Send(
      Pack(WorkerJob{.task = std::string(task.name),
                     .version = task.version,
                     .input = input,
                     .settings = context.GetSettings(),
                     .is_for_import = import != nullptr,
                     .extension = std::string(import != nullptr ? import->Extension() : ""),
                     .source = import != nullptr ? import->Source() : ByteSpan(),
                     .threads = std::max(pool_.ThreadCount(), 1U),
                     .limits = limits.inputs,
                     .main_input_size = context.MainInputSize()}));
  // A worker is not reused after a failure, because a parser that gave up may have left it in any state.
  GALLEY_ASSIGN(Bytes output, AwaitOutput(*worker.process, limits, context, import, pool_, folders));
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
  return output;
}

void WorkerPool::StopIdle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

Result<WorkerPool::Worker> WorkerPool::Acquire(Program program, ByteSize memory_limit) {
  const std::lock_guard lock(mutex_);
  for (std::size_t index = idle_.size(); index-- > 0;) {
    if (idle_[index].program != program) continue;
    Worker worker = std::move(idle_[index]);
    idle_.erase(idle_.begin() + static_cast<std::ptrdiff_t>(index));
    // An idle worker has nothing to say, so one whose channel is readable has died.
    if (worker.memory_limit == memory_limit && !worker.process->GetChannel().Poll(0ms)) return worker;
  }
  GALLEY_ASSIGN(const DiskPath path, PathOf(program));
  auto process =
      ChildProcess::Start(path, {std::string(kWorkerArgument), std::to_string(memory_limit.bytes)});
  if (!process) return Error{ErrorCode::kSystem, process.GetError().message, std::string(kInstallHelp)};
  return Worker{*std::move(process), program, memory_limit};
}

Result<DiskPath> WorkerPool::PathOf(Program program) const {
  if (program == Program::kGalleyWorker)
    return galley_worker_.IsEmpty() ? FindCompanion("galley-worker" + std::string(kProgramSuffix))
                                    : galley_worker_;
  if (CanThisProgramServe()) return ThisProgram();
  return Error{ErrorCode::kSystem, "this program cannot run the worker tasks of its own modules",
               "call galley::ServeIfStartedAsWorker at the start of main"};
}

}  // namespace galley
