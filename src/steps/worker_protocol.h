// What the pipeline and galley-worker say to each other.
//
// The pipeline sends a WorkerJob. The worker then sends a WorkerCall as it starts, for each use of the job's
// context, and when the import ends. Only a read or a request for a scratch folder is answered, with a
// WorkerRead. So a worker opens no file of the project itself.
#pragma once

#include <optional>
#include <string>

#include "steps/input_limits.h"
#include "steps/packing.h"

namespace galley {

/// Raise it with any change to the messages.
inline constexpr std::uint32_t kWorkerProtocol = 4;

struct WorkerJob {
  std::uint32_t protocol = kWorkerProtocol;
  std::string importer;
  std::uint32_t version = 0;  ///< What the job's key says, which the worker's must match. Zero for any.
  Settings settings;
  std::string extension;
  ByteSpan source;
  unsigned threads = 1;
  InputLimits limits;
};

struct WorkerCall {
  enum class Type : std::uint8_t {
    kStarted,
    kRead,
    kScratch,
    kAdd,
    kWarn,
    kNote,
    kLog,
    kProgress,
    kFinished
  };

  Type type = Type::kFinished;
  std::string text;  ///< The path, message or log line.
  std::string help;
  PathSearch search = PathSearch::kRelative;
  float progress = 0;
  ImportedAsset asset;
  std::optional<Error> error;
  InputNeeds needs;
};

struct WorkerRead {
  ByteSpan bytes;
  std::optional<Error> error;
};

void Fields(auto& visit, Is<WorkerJob> auto& job) {
  visit(job.protocol, job.importer, job.version, job.settings, job.extension, job.source, job.threads,
        job.limits);
}

void Fields(auto& visit, Is<WorkerCall> auto& call) {
  visit(call.type, call.text, call.help, call.search, call.progress, call.asset, call.error, call.needs);
}

void Fields(auto& visit, Is<WorkerRead> auto& read) {
  visit(read.bytes, read.error);
}

}  // namespace galley
