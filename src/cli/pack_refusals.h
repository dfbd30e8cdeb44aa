// The reasons why `pack` refuses to ship a cook.
#pragma once

#include "cli/catalog.h"
#include "pack/selection.h"

namespace galley::cli {

/// Returns an error for each source that is stale, has failed, or was removed since the last cook.
std::vector<Diagnostic> FindUnfitSources(const Catalog& catalog);

/// Returns a diagnostic for each shipped source that refers to a placeholder.
std::vector<Diagnostic> FindPlaceholders(const Catalog& catalog, std::span<const ShippedAsset> shipped,
                                         Severity severity);

/// A source can also take in another file without referring to it, as an atlas does with its sprites. Returns
/// an error for each such file whose bytes would ship outside its own group.
std::vector<Diagnostic> FindInputsFromOtherGroups(const Catalog& catalog,
                                                  std::span<const ShippedAsset> shipped,
                                                  const PackOptions& options);

/// Warns of each group that matches no source. A typing error or a renamed folder would put its content in
/// main.
std::vector<Diagnostic> FindEmptyGroups(const Catalog& catalog, const PackOptions& options);

}  // namespace galley::cli
