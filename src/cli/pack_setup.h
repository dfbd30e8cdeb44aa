// What `pack`, and `info` for an asset's shipped size, take from a project.
#pragma once

#include "cli/catalog.h"
#include "pack/selection.h"

namespace galley::cli {

SourceFilter MatchingAnyOf(std::vector<Glob> globs);

/// Returns what galley.toml says under [pack], apart from `keep`.
PackOptions PackOptionsOf(const PackConfig& config);

/// The result has no cache, and must not outlive `catalog`.
CookedAssets CookedAssetsOf(const Catalog& catalog);

}  // namespace galley::cli
