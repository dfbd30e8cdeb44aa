#include "kinds/mesh/cook/settings.h"

#include "base/try.h"
#include "geometry/engine_space.h"

namespace galley::mesh {

Result<MeshSettings> MeshSettings::From(const Settings& chosen) {
  auto settings = ReadSettings<MeshSettings>(chosen);
  GALLEY_ASSIGN(settings.space, ChosenSpace(chosen));
  GALLEY_ASSIGN(settings.attributes, ParseLayout(settings.layout_text));
  return settings;
}

const WantedAttribute* MeshSettings::Find(VertexSemantic semantic) const {
  const auto found = std::ranges::find(attributes, semantic, &WantedAttribute::semantic);
  return found == attributes.end() ? nullptr : &*found;
}

}  // namespace galley::mesh
