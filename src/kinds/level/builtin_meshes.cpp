#include "kinds/level/builtin_meshes.h"

#include "kinds/material/canonical.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::level {
namespace {

constexpr const char* kBuiltinMaterial = "builtin:default";

enum class Bulge : std::uint8_t { kFlat, kRound };

/// A square of `cells` a side, that faces `normal` and has the whole of UV space.
void AddFace(mesh::Surface& surface, Vector normal, double offset, std::uint32_t cells, Bulge bulge) {
  const Vector down = normal.y == 0 ? Vector{0, -1, 0} : Vector{0, 0, normal.y};
  const Vector right = Cross(normal, down);
  const auto first = static_cast<std::uint32_t>(surface.positions.size());
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const Vector uv = Vector{1.0 * column, 1.0 * row} * (1.0 / cells);
      const Vector point = normal * offset + right * (uv.x - 0.5) + down * (uv.y - 0.5);
      surface.positions.push_back(Narrow(bulge == Bulge::kRound ? Normalized(point) * 0.5 : point));
      surface.normals.push_back(Narrow(bulge == Bulge::kRound ? Normalized(point) : normal));
      surface.uvs[0].push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
      const std::uint32_t corner = first + row * (cells + 1) + column;
      if (row < cells && column < cells)
        surface.indices.insert(surface.indices.end(), {corner, corner + cells + 1, corner + 1, corner + 1,
                                                       corner + cells + 1, corner + cells + 2});
    }
  }
}

mesh::CanonicalMesh MakeShape(const std::string& shape) {
  mesh::CanonicalMesh made{.surfaces = {{}}, .parts = {{shape}}, .material_slots = {"default"}};
  made.parts[0].SetFrame({});
  if (shape == "plane") AddFace(made.surfaces[0], {0, 1, 0}, 0, 1, Bulge::kFlat);
  for (const Vector normal : {Vector{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    if (shape == "cube") AddFace(made.surfaces[0], normal, 0.5, 1, Bulge::kFlat);
    if (shape == "sphere") AddFace(made.surfaces[0], normal, 0.5, 8, Bulge::kRound);
  }
  mesh::EnsureLightmapUvs(made);
  return made;
}

}  // namespace

void AddBuiltinMeshes(std::span<const std::string> names, ImportContext& context) {
  if (names.empty()) return;
  const Reference material{.kind = Kind(kMaterialKind), .name = kBuiltinMaterial};
  context.Add({.kind = material.kind,
               .name = material.name,
               .product = Pack(CanonicalMaterial{{.base_color = {0.5F, 0.5F, 0.5F, 1}, .metallic = 0}})});
  for (const std::string& name : names)
    context.Add({.kind = Kind(mesh::kMeshKind),
                 .name = name,
                 .product = Pack(MakeShape(name.substr(name.find(':') + 1))),
                 .references = {material}});
}

}  // namespace galley::level
