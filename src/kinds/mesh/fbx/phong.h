// The Phong and Lambert materials that FBX itself defines. Blender packs its own model into the same
// properties.
#pragma once

#include "kinds/mesh/fbx/material_draft.h"

namespace galley::mesh::fbx {

/// `given` may be the properties of no object, for textures that FBX 6 puts on faces with no material.
void ReadPhong(const Properties& given, bool is_lambert, Writer writer, MaterialDraft& draft);

/// Returns the diffuse colour times its factor.
Vector DiffuseOf(const Properties& given);

}  // namespace galley::mesh::fbx
