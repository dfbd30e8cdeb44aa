// What `galley place` does with a whole scene: it updates a level, and a prefab for each collection.
#pragma once

#include "cli/catalog.h"

namespace galley::cli {

/// Places the objects of `model` in `level`. With no `model`, places again each scene that the level has.
Result<ExitCode> PlaceScenes(Catalog catalog, const VirtualPath& level, const std::string& model,
                             const CommonOptions& common, const PlatformOption& platform);

}  // namespace galley::cli
