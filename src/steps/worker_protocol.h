// The messages between the pipeline and a worker process.
//
// The pipeline sends a WorkerJob. The worker then sends a WorkerCall when it starts, one for each use of the
// task's context, and one when the task ends. Only reads and a request for a scratch folder are answered,
// each with a WorkerRead. So a worker opens no file of the project itself.
#pragma once

#include <optional>
#include <string>

#include "steps/input_limits.h"
#include "steps/packing.h"

namespace galley {

/// Raise this with any change to the messages.
inline constexpr std::uint32_t kWorkerProtocol = 6;

/// The first argument of a program that is started as a worker. The second is its memory limit in bytes.
inline constexpr std::string_view kWorkerArgument = "--serve-worker-tasks";

struct WorkerJob {
  std::uint32_t protocol = kWorkerProtocol;
  std::string task;
  std::uint32_t version = 0;
  ByteSpan input;
  Settings settings;
  bool is_for_import = false;  ///< True if the task may use an import, whose source and extension follow.
  std::string extension;
  ByteSpan source;
  unsigned threads = 1;
  InputLimits limits;
  ByteSize main_input_size;
};

struct WorkerCall {
  enum class Type : std::uint8_t {
    kStarted,
    kRead,
    kReadMainInput,
    kOutput,
    kScratch,
    kAdd,
    kWarn,
    kNote,
    kLog,
    kProgress,
    kFinished
  };

  Type type = Type::kFinished;
  std::string text;  ///< The path to read, the message or the line of log.
  std::string help;
  PathSearch search = PathSearch::kRelative;
  float progress = 0;
  ImportedAsset asset;
  std::optional<Error> error;
  InputNeeds needs;
  Bytes output;              ///< A piece of the task's output. The last call has what the task returned.
  std::uint64_t offset = 0;  ///< Where a read of the main input starts.
  ByteSize size;             ///< The size of that read, or the expected size of the whole output.
};

struct WorkerRead {
  ByteSpan bytes;
  std::optional<Error> error;
};

void Fields(auto& visit, Is<WorkerJob> auto& job) {
  visit(job.protocol, job.task, job.version, job.input, job.settings, job.is_for_import, job.extension,
        job.source, job.threads, job.limits, job.main_input_size);
}

void Fields(auto& visit, Is<WorkerCall> auto& call) {
  visit(call.type, call.text, call.help, call.search, call.progress, call.asset, call.error, call.needs,
        call.output, call.offset, call.size);
}

void Fields(auto& visit, Is<WorkerRead> auto& read) {
  visit(read.bytes, read.error);
}

}  // namespace galley
