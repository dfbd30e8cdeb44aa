// A GLB file in the making, and the parts of the export that fill it.
#pragma once

#include <nlohmann/json.hpp>

#include "galley/exporter.h"
#include "kinds/mesh/export/decoded_lod.h"
#include "kinds/mesh/glb_writer.h"

namespace galley::mesh {

struct GlbDocument {
  /// Not the ordered kind, whose members move when one is added.
  using Json = nlohmann::json;

  /// Appends to a top-level array, and returns the item's index.
  std::size_t Add(const char* list, Json item) {
    root[list].push_back(std::move(item));
    return root[list].size() - 1;
  }

  GlbWriter writer;
  Json root;
};

/// Adds a material for each material slot, in order, and then the variants with their materials. The mesh's
/// primitives must be there already.
Status ExportMaterials(const CookedAsset& asset, const MeshView& mesh, GlbDocument& glb);

/// The mesh's node must be the only one so far. It gets a skin if `lod` has joints.
Status ExportRig(const AssetLibrary& others, AssetId skeleton, const MeshView& mesh, const DecodedLod& lod,
                 GlbDocument& glb);

}  // namespace galley::mesh
