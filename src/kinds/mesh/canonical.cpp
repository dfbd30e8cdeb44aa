#include "kinds/mesh/canonical.h"

#include <algorithm>

#include "base/try.h"

namespace galley::mesh {
namespace {

bool IsSound(const Surface& surface, const CanonicalMesh& mesh) {
  if (surface.part >= mesh.parts.size() || surface.material_slot >= mesh.material_slots.size()) return false;
  if (surface.tangent_uv_set >= surface.uvs.size()) return false;
  if (surface.indices.empty() || surface.indices.size() % 3 != 0) return false;
  bool sound = std::ranges::max(surface.indices) < surface.positions.size();
  ForEachAttribute(surface, [&](const auto& values) {
    sound = sound && (values.empty() || values.size() == surface.positions.size());
    for (const auto& value : values) {
      for (const float number : value) sound = sound && std::isfinite(number);
    }
  });
  return sound;
}

}  // namespace

Result<CanonicalMesh> ReadCanonicalMesh(ByteSpan product) {
  auto mesh = Unpack<CanonicalMesh>(product);
  if (!mesh || mesh->surfaces.empty() ||
      !std::ranges::all_of(mesh->surfaces, [&](const Surface& surface) { return IsSound(surface, *mesh); })) {
    return Invalid("the imported geometry is damaged", "delete .galley and cook again");
  }
  return *std::move(mesh);
}

void GatherVertices(Surface& surface, const std::vector<std::uint32_t>& sources) {
  ForEachAttribute(surface, [&](auto& values) {
    if (values.empty()) return;
    std::remove_reference_t<decltype(values)> gathered(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) gathered[i] = values[sources[i]];
    values = std::move(gathered);
  });
}

}  // namespace galley::mesh
