// A player may lack any group but main. So an asset may only require what is in main or in its own group.
#pragma once

#include "galley/diagnostic.h"
#include "pack/selection.h"

namespace galley {

/// Returns an error for each required reference that breaks that rule, with the chain of references that
/// leads to it.
std::vector<Diagnostic> FindGroupViolations(std::span<const ShippedAsset> shipped,
                                            const PackOptions& options);

/// The end of the help for such an error: how to let `source` ship outside its group.
std::string HowToAllowMove(std::string_view source);

}  // namespace galley
