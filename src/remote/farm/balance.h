#pragma once

#include <span>
#include <vector>

#include "galley/bytes.h"

namespace galley::remote {

/// Shares a wave's jobs out into batches of about equal cost: at least two for each worker, so that one slow
/// batch does not leave the rest idle. A job's cost is taken to follow the memory that it needs. Each batch
/// has its jobs' indices, dearest first.
std::vector<std::vector<std::size_t>> Balance(std::span<const ByteSize> memories, std::size_t workers);

}  // namespace galley::remote
