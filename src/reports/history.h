// Why a source cooked and what it read: the parts of `galley why` that the dashboard shows too.
// Safe while the project cooks.
#pragma once

#include <set>

#include "galley/asset_registry.h"
#include "pipeline/query/project_view.h"
#include "reports/diagnostics.h"

namespace galley::reports {

using Names = std::set<std::string>;

std::string_view ToString(AssetState state);

/// `reasons`; `cooked_at`, `seconds` and `from_cache` if there are any; and `inputs`.
Json DescribeHistory(const ProjectView& project, const VirtualPath& source, const SourceRecord& record);

}  // namespace galley::reports
