#pragma once

#include "galley/asset_stream.h"
#include "runtime/mount_table.h"

namespace galley::runtime {

/// `listed` is from `layers`. The stream keeps its file open, so it outlasts a recook, a mount and its
/// manager.
Result<std::unique_ptr<AssetStream>> OpenPieces(const Layers& layers, const ListedAsset& listed);

}  // namespace galley::runtime
