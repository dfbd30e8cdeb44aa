// Why a source cooked and what it read: the parts of `galley why` that the dashboard shows too.
// Safe while the project cooks. The caller does not hold the project's mutex.
#pragma once

#include <set>

#include "galley/asset_registry.h"
#include "pipeline/project.h"
#include "reports/diagnostics.h"

namespace galley::reports {

using Names = std::set<std::string>;

std::string_view ToString(AssetState state);

struct SourceSnapshot {
  AssetId id;
  AssetState state = AssetState::kStale;
  bool failed = false;  ///< When it was last tried, whatever is under way now.
  SourceRecord record;
};

/// Nothing if `path` is no source.
std::optional<SourceSnapshot> ReadSource(Project& project, const VirtualPath& path);

/// `reasons`; `cooked_at`, `seconds` and `from_cache` if there are any; and `inputs`.
Json DescribeHistory(const Project& project, const VirtualPath& source, const SourceRecord& record);

/// The sources whose imports read `file`.
Names ReadersOf(Project& project, const VirtualPath& file);

}  // namespace galley::reports
