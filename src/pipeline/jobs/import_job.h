#pragma once

#include "pipeline/jobs/job_services.h"

namespace galley {

struct ImportJob {
  const VirtualPath& source;
  const Registered<Importer>& importer;
  Settings settings;
  const SourceRecord& before;
  Reuse reuse = Reuse::kAllowed;
  WorkerLimits limits;
  const std::atomic<bool>& cancelled;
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
};

/// Takes the result from the source's last record or from the store if either has it, else runs the importer.
ImportJobOutput RunImportJob(const JobServices& services, const ImportJob& job);

}  // namespace galley
