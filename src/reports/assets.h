// What an asset is: the parts of `galley info` that the dashboard shows too. Safe while the project cooks.
#pragma once

#include <memory>

#include "galley/exporter.h"
#include "pipeline/query/project_view.h"
#include "reports/diagnostics.h"

namespace galley::reports {

/// Returns the facts that the kind's exporter gives, or an empty object if the kind has no exporter.
Result<Json> DescribeCooked(const ProjectView& project, std::string_view kind, const Hash& output,
                            std::span<const AssetId> dependencies);

/// Returns null if the live version has no such asset.
const AssetRecord* FindAssetRecord(const SourceRecord& record, AssetId id);

/// Returns the `settings` that the asset was cooked with, and a `reason` if one of them was inferred.
Json DescribeSettings(const AssetRecord& asset);

/// Returns an object with a member for each setting. Each has `from`, and where they apply `value`, `default`
/// for a default that is no single value, `has_effect` if that is false, and `help`.
Json DescribeEffectiveSettings(std::span<const EffectiveSetting> settings);

}  // namespace galley::reports
