#pragma once

#include "pipeline/jobs/job_services.h"
#include "pipeline/jobs/reads.h"

namespace galley {

struct ImportJob {
  const VirtualPath& source;
  const Registered<Importer>& importer;
  Settings settings;
  const SourceRecord& before;
  Reuse reuse = Reuse::kAllowed;
  JobLimits limits;
  const std::atomic<bool>& cancelled;
  Sharing sharing = Sharing::kNone;

  /// On a machine with no checkout: all that it may read. Anything else fails it, with `ErrorCode::kBusy`.
  const std::vector<AnsweredRead>* sent = nullptr;
};

/// All but `result` is filled in even when the import fails, so that the failure can be remembered.
struct ImportJobOutput {
  Hash content;  ///< Zero if the source could not be read.
  JobRecipe recipe;
  std::vector<RecordedRead> reads;
  Result<ImportResult> result = ImportResult{};
  ResultOrigin origin = ResultOrigin::kJob;
  std::chrono::microseconds time{};
  Bytes source_bytes;  ///< If they were read.
  bool must_seek = false;
};

/// Takes the result from the source's last record or from the store if either has it, else runs the importer.
ImportJobOutput RunImportJob(const JobServices& services, const ImportJob& job);

/// Runs the importer on `source`, and puts the result in the store.
ImportJobOutput RunSentImport(const JobServices& services, const ImportJob& job, Bytes source);

}  // namespace galley
