#pragma once

#include <string>
#include <vector>

#include "pipeline/registry/records.h"

namespace galley {

/// What differs between the jobs of two records of one source, in words: which input, setting or version.
/// `planned` are the assets of `now`. Empty if the jobs are the same.
std::vector<std::string> ExplainCook(const SourceRecord& before, const SourceRecord& now,
                                     const std::vector<AssetRecord>& planned);

}  // namespace galley
