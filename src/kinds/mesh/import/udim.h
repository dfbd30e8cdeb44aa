// Turns a material whose textures are UDIM tiles into one material for each tile.
//
// UDIM numbers the unit squares of UV space from 1001, ten to a row, with V counted upward, and keeps each
// square's picture in a file that has the number in its name.
#pragma once

#include <vector>

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_materials.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// Divides the surfaces of each tiled material among its tiles. Tile 1001 keeps the material and its name,
/// and each other tile adds a material named as "skin.1002" is. A material that `replacements` names is left
/// whole. Returns the tiled materials that no longer have a use, since nothing lies in their tile 1001.
std::vector<std::size_t> SplitUdimTiles(ImportContext& context, const Settings& replacements,
                                        SourceModel& model, std::vector<SourceMaterial>& materials,
                                        std::vector<SourceImage>& images, Omissions& omissions);

}  // namespace galley::mesh
