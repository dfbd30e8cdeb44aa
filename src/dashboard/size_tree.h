#pragma once

#include "dashboard/asset_index.h"
#include "reports/diagnostics.h"

namespace galley::dashboard {

/// The cooked size of `folder`, as a tree of folders and sources, largest first, and by kind. Identical
/// assets count once, where the first of them is. What is too small to see is summed up, so the answer stays
/// small in any project. `folder` is empty for the whole project.
reports::Json DescribeSizes(const AssetIndex& index, std::string_view folder);

}  // namespace galley::dashboard
