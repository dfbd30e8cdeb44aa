// The setting that models and .material files share.
#pragma once

#include "galley/setting_fields.h"

namespace galley {

struct PackingSetting : SettingFields {
  bool pack_maps = Flag("pack_maps", false,
                        "Packs separate metallic, roughness, occlusion and opacity maps into the textures of "
                        "glTF's model, so that one shader draws every material.");
};

}  // namespace galley
