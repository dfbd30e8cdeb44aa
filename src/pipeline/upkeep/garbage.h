#pragma once

#include "pipeline/query/inspection.h"
#include "pipeline/store/store.h"

namespace galley {

/// Trims the store to `limit`, or to the limit in galley.toml. What any platform's manifest was made from
/// stays, so that cooking it again still runs no job. Takes the project's writer lock.
Result<TrimReport> CollectGarbage(const DiskPath& root, std::optional<ByteSize> limit,
                                  const std::function<Status(StepTable&)>& register_steps);

}  // namespace galley
