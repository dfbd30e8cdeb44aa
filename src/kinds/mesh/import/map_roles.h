// Gives the maps of a source's material the roles that a cooked material has.
#pragma once

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_pictures.h"
#include "kinds/texture/canonical.h"

namespace galley::mesh {

/// Makes each bump map a normal map or a height map. Drops an opacity or transparency map that only stands
/// for the base colour's alpha, and sets the alpha mode to suit.
void ResolveBumpAndOpacity(SourceMaterial& material, SourcePictures& pictures, Omissions& omissions);

/// Makes glossiness and transparency maps into roughness and opacity maps. Returns what the texture cook must
/// do for each of the material's textures.
std::vector<TextureRequest> ResolveChannels(SourceMaterial& material, SourcePictures& pictures,
                                            Omissions& omissions);

}  // namespace galley::mesh
