// What `info` says of an asset as it ships: its size in a pak, and how much of its source it has kept.
#pragma once

#include "cli/catalog.h"

namespace galley::cli {

/// Returns an object with `shipped_size` and `psnr`, as far as they can be known. `record` may be null.
Json DescribeShipping(const Catalog& catalog, const ManifestAsset& asset, const AssetRecord* record,
                      unsigned threads);

}  // namespace galley::cli
