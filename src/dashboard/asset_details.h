// One asset in full: what `galley info` and `galley why` say, with links in place of names.
#pragma once

#include "dashboard/asset_index.h"
#include "reports/history.h"

namespace galley::dashboard {

/// Its state, history, settings, diagnostics, and the keys of its kind. `id` is the main asset's if `source`
/// has no such asset. Reads the cooked file, so the index need not be held meanwhile.
reports::Json DescribeAsset(const ProjectView& project, const VirtualPath& path, const SourceSnapshot& source,
                            AssetId id);

/// Its own tile; and `uses`, `used_by` and `parts`, each a `count` and the first `assets`. Null if the index
/// has not come to it.
reports::Json DescribeLinks(const AssetIndex& index, std::string_view source, AssetId id);

}  // namespace galley::dashboard
