// Estimates from a sample what the setting `rdo` would save in a build.
#pragma once

#include "pack/pack.h"

namespace galley {

struct RdoSaving {
  int level = 0;
  ByteSize saved;  ///< If every asset that has a lower level were cooked at this one.
};

/// Returns the level that an asset was cooked with.
using RdoLevelOf = std::function<int(const ManifestAsset& asset)>;

/// Returns nothing if no level would save anything.
std::vector<RdoSaving> EstimateRdoSavings(const PackReport& report, const CookedAssets& cooked,
                                          const RdoLevelOf& level_of, ThreadPool& pool);

}  // namespace galley
