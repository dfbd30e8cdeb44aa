// What `pack`, and `info` for an asset's shipped size, take from a project.
#pragma once

#include "cli/catalog.h"
#include "pack/selection.h"

namespace galley::cli {

SourceFilter MatchingAnyOf(std::vector<Glob> globs);

/// Returns what galley.toml says under [pack], apart from `keep`.
PackOptions PackOptionsOf(const PackConfig& config);

/// Returns null if the store cannot be used, as in a folder that is read-only. Everything is then worked out
/// again.
std::unique_ptr<PackCache> OpenPackCache(const Catalog& catalog);

/// `cache` may be null. The result must outlive neither argument.
CookedAssets CookedAssetsOf(const Catalog& catalog, PackCache* cache);

}  // namespace galley::cli
