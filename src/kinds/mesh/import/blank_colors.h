// Finds vertex colours that would hide a texture.
//
// Modelling tools make a new set of colours black or clear, and artists leave it so or keep a mask in it.
// Their viewports do not multiply by it, while a game does, so the textured mesh would draw black or not at
// all.
#pragma once

#include <span>

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_materials.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// What a format says of its vertex colours.
enum class ColorMeaning : std::uint8_t {
  kUnstated,
  kTint,  ///< They multiply the base colour, so black is meant if anything else in the file is painted.
};

/// Sets `ignores_colors` on each surface that has a base colour texture, if all its node's colours are blank.
void IgnoreBlankColors(SourceModel& model, std::span<const SourceMaterial> materials, ColorMeaning meaning,
                       Omissions& omissions);

}  // namespace galley::mesh
