#pragma once

#include "pipeline/graph/product_reads.h"
#include "pipeline/jobs/job_services.h"

namespace galley {

struct CookJob {
  const Registered<Cooker>* cooker = nullptr;
  Hash key;
  Settings settings;
  Platform platform = Platform::kDesktop;
  Hash product;
  VirtualPath source;
  bool product_is_source = false;
  Bytes source_bytes;  ///< Saves reading a small source again. May be empty.
  Reuse reuse = Reuse::kAllowed;
  JobLimits limits;
  std::vector<PlannedInput> inputs;
  ByteSize memory;
  Sharing sharing = Sharing::kNone;
  bool needs_tool = false;  ///< It may run a program that only this machine is known to have.
  Settings spare_settings;
};

struct CookJobOutput {
  Result<CookResult> result = CookResult{};
  ResultOrigin origin = ResultOrigin::kJob;
  std::chrono::microseconds time{};
  bool product_lost =
      false;  ///< The store no longer has it, or the source has changed. Importing again mends it.
  std::vector<VirtualPath> lost_inputs;  ///< The sources of those for which the same holds.
  bool must_seek = false;
  std::vector<Kind> parts;  ///< The names of the parts that the job had to make.
};

/// Reads a product from the store, or from the source's file if the product is the source itself.
std::optional<Bytes> LoadProduct(const JobServices& services, const Hash& product, const VirtualPath& source,
                                 bool is_source);

/// Stores the result of the cook job with that key. See kAsksForExtras.
Status PutCookRecord(Store& store, const Hash& job_key, const CookResult& result);

/// Takes the result from the store or runs the cooker. Either way the cooked file is then in GameData.
CookJobOutput RunCookJob(const JobServices& services, CookJob& job, const std::atomic<bool>& cancelled);

}  // namespace galley
