// What a client and `galley work` say to each other, through the shared cache. A batch is a blob, and its
// hash is all that a scheduler passes on.
//
// Both start with their writer's build as text, in every version, so that each side can refuse the other.
#pragma once

#include "pipeline/config/step_table.h"
#include "pipeline/registry/records.h"

namespace galley::remote {

struct SentBlob {
  Hash hash;
  ByteSize size;
};

/// One of `CookContext::Inputs`.
struct SentInput {
  Kind kind;
  SentBlob product;
  std::vector<std::optional<std::size_t>> slots;
};

/// A file that an import read last time, and that is there now.
struct SentRead {
  RecordedRead record;
  SentBlob content;
};

struct FarmJob {
  enum class Type : std::uint8_t { kImport, kCook };

  Type type = Type::kCook;
  std::string step;
  std::string source;  ///< For messages, and an import's extension.
  Hash key;            ///< Of an import, the base key.
  Settings settings;
  Platform platform = Platform::kDesktop;
  ByteSize memory;
  JobLimits limits;
  SentBlob main;  ///< The source or the product.
  std::vector<SentInput> inputs;
  std::vector<SentRead> reads;
  Settings spare_settings;

  /// Each that it needs, once.
  std::vector<SentBlob> Blobs() const;
};

struct Batch {
  Hash run;  ///< Sets it apart from the same jobs in an earlier cook, whose report is still there.
  std::vector<FarmJob> jobs;
};

struct JobReport {
  enum class Outcome : std::uint8_t {
    kShared,
    kNeedsFile,  ///< It asked for a file that it was not sent.
    kFailed,
  };

  Outcome outcome = Outcome::kFailed;
  std::chrono::microseconds time{};
  std::string error;
  std::vector<SentBlob> products;  ///< Of an import. They are in the cache.
};

struct BatchReport {
  std::string worker;
  std::vector<JobReport> jobs;  ///< None if it refused the batch.
};

/// Such as "galley 0.1.0 (build 3f09c2d1)". It differs wherever a step's version or a library's does.
std::string BuildOf(const StepTable& steps);

template <typename Message>
Bytes Sign(const std::string& build, const Message& message) {
  return Pack(build, Pack(message));
}

/// Whose it is, and unless that is `build`, nothing more.
std::pair<std::string, ByteSpan> ReadSigned(ByteSpan bytes, const std::string& build);

void Fields(auto& visit, Is<SentInput> auto& input) {
  visit(input.kind, input.product, input.slots);
}

void Fields(auto& visit, Is<SentRead> auto& read) {
  visit(read.record, read.content);
}

void Fields(auto& visit, Is<FarmJob> auto& job) {
  visit(job.type, job.step, job.source, job.key, job.settings, job.platform, job.memory, job.limits, job.main,
        job.inputs, job.reads, job.spare_settings);
}

void Fields(auto& visit, Is<Batch> auto& batch) {
  visit(batch.run, batch.jobs);
}

void Fields(auto& visit, Is<JobReport> auto& job) {
  visit(job.outcome, job.time, job.error, job.products);
}

void Fields(auto& visit, Is<BatchReport> auto& report) {
  visit(report.worker, report.jobs);
}

}  // namespace galley::remote
