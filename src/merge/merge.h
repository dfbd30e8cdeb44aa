// A three-way merge of a level, a prefab or a sidecar, by actor and by key. The manual is docs/merging.md.
#pragma once

#include <string_view>

#include "galley/result.h"
#include "merge/pieces.h"
#include "merge/sides.h"

namespace galley::merge {

/// Keeps comments, order and line endings. The base is empty if both sides added the file.
///
/// A result with no conflicts is valid TOML, and has been checked to hold the merged values. One with
/// conflicts is valid TOML once either side of them is picked. It fails, and says why, if a file is not TOML
/// or if it cannot keep those promises.
Result<Merged> MergeByKey(const Sides<std::string_view>& files);

/// Makes one conflict of all the lines from the first that differs to the last.
Merged AsOneConflict(std::string_view ours, std::string_view theirs, Conflict conflict);

}  // namespace galley::merge
