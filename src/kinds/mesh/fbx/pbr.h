// The physically based shaders of Maya and 3ds Max: Standard Surface, Arnold, Stingray, OpenPBR, and Max's
// Physical, PBR and glTF materials. In all of them a map takes the place of its value.
#pragma once

#include "kinds/mesh/fbx/shader_inputs.h"

namespace galley::mesh::fbx {

bool IsPbr(const ShaderInputs& inputs);

/// `diffuse` is the colour that the exporter gave for programs that do not know the shader.
void ReadPbr(const ShaderInputs& inputs, Vector diffuse, MaterialDraft& draft);

}  // namespace galley::mesh::fbx
