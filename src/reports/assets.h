// What an asset is: the parts of `galley info` that the dashboard shows too. Safe while the project cooks.
#pragma once

#include <memory>

#include "pipeline/query/project_view.h"
#include "reports/diagnostics.h"
#include "steps/exporter.h"

namespace galley::reports {

/// Null for a kind that this program does not know.
std::unique_ptr<Exporter> MakeExporter(std::string_view kind);

/// The kind's own keys. An empty object for a kind that this program does not know.
Result<Json> DescribeCooked(const ProjectView& project, std::string_view kind, const Hash& output,
                            std::span<const AssetId> dependencies);

/// Null if the live version has no such asset.
const AssetRecord* FindAssetRecord(const SourceRecord& record, AssetId id);

/// `settings`, and `reason` if one of them was inferred.
Json DescribeSettings(const AssetRecord& asset);

}  // namespace galley::reports
