// What `galley gc` does.
#pragma once

#include "pipeline/store/store.h"

namespace galley {

/// Trims the store to `limit`, or to the limit in galley.toml. What any platform's last cook was made from
/// stays, so that cooking it again still runs no job. Fails with `ErrorCode::kBusy` while any platform has a
/// writer.
Result<TrimReport> CollectGarbage(const DiskPath& root, std::optional<ByteSize> limit);

}  // namespace galley
