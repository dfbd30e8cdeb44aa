// A worker's side of the farm. It needs the shared cache, and no checkout.
#pragma once

#include "remote/cache/address.h"
#include "remote/farm/batch.h"

namespace galley::remote {

struct WorkOptions {
  Hash batch;
  std::string name;  ///< Of this machine, for the client to show.
  unsigned threads = 1;
};

/// Runs each job, and puts its result and then a report in the cache. A job that fails is only reported. An
/// error means that another machine may do better.
Result<BatchReport> WorkBatch(const WorkOptions& options, CacheAddress address, const StepTable& steps);

}  // namespace galley::remote
