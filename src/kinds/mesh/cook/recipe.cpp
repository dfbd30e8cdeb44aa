#include "kinds/mesh/cook/recipe.h"

#include "base/try.h"
#include "geometry/engine_space.h"
#include "geometry/trs.h"
#include "kinds/mesh/cook/deformation.h"
#include "kinds/mesh/cook/encode.h"
#include "kinds/mesh/cook/lods.h"
#include "kinds/mesh/cook/meshlets.h"
#include "kinds/mesh/cook/normals.h"
#include "kinds/mesh/cook/quantize.h"
#include "kinds/mesh/cook/tangents.h"
#include "kinds/mesh/import/bake.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {
namespace {

/// With each material's triangles together, a game that hides no part draws once for each material.
void SortByMaterial(std::vector<Surface>& surfaces) {
  std::ranges::stable_sort(
      surfaces, {}, [](const Surface& surface) { return std::pair(surface.material_slot, surface.part); });
}

void AddLightmapUvs(CanonicalMesh& mesh, const MeshSettings& settings, JobContext& context) {
  if (settings.Find(VertexSemantic::kUv1) == nullptr)
    return context.Warn("it is lightmapped, and vertex_layout has no uv1", "add uv1? to vertex_layout");
  if (EnsureLightmapUvs(mesh) == LightmapUvSource::kReplaced)
    context.Warn("its second UV set overlaps or leaves the unit square, so it is replaced for lightmaps",
                 "unwrap that set again, or remove it");
}

void CompleteSurface(Surface& surface, const MeshSettings& settings) {
  const bool wants_tangents = settings.Find(VertexSemantic::kTangent) != nullptr;
  for (MorphDeltas& morph : surface.morphs) {
    if (!wants_tangents || surface.normals.empty()) morph.tangents.clear();
    if (settings.Find(VertexSemantic::kNormal) == nullptr) morph.normals.clear();
  }
  NumberMorphRows(surface);
  if (wants_tangents || settings.Find(VertexSemantic::kNormal) != nullptr) CompleteNormals(surface);
  if (wants_tangents) CompleteTangents(surface);
}

/// Triangles still face outward by the right-hand rule, which is what the steps that follow go by.
void MoveToSpace(CanonicalMesh& mesh, const Space& space) {
  if (space == Space{.winding = space.winding}) return;
  const Affine to_space = ToSpace(space);
  const Affine back = FromSpace(space);
  for (Surface& surface : mesh.surfaces) SwapAxes(surface, to_space);
  for (Part& part : mesh.parts) part.SetFrame(to_space * part.Frame() * back);
  for (JointBinding& binding : mesh.bindings)
    binding.inverse_bind = ToRows(to_space * FromRows(binding.inverse_bind) * back);
}

/// Leaves the surface with only its part, slot and morphs.
PackedSurface PackSurface(Surface& surface, const VertexLayout& layout) {
  PackedSurface packed{std::move(surface.indices), Quantize(surface, layout)};
  ForEachAttribute(surface, [](auto& values) { values = std::remove_reference_t<decltype(values)>(); });
  WeldVertices(packed, layout);
  OrderForVertexCache(packed, layout);
  return packed;
}

Result<std::vector<Level>> BuildLevels(CanonicalMesh& mesh, const VertexLayout& layout,
                                       const LodSettings& settings, JobContext& context) {
  std::vector<Level> levels(1);
  levels[0].surfaces.resize(mesh.surfaces.size());
  context.ParallelFor(mesh.surfaces.size(),
                      [&](std::size_t i) { levels[0].surfaces[i] = PackSurface(mesh.surfaces[i], layout); });
  const std::vector<Float3> landmarks =
      settings.most_levels > 1 ? Landmarks(levels[0], layout) : std::vector<Float3>();
  while (levels.size() < settings.most_levels && !context.IsCancelled()) {
    std::optional<Level> next = Simplify(levels.back(), landmarks, mesh, layout, settings);
    if (!next) break;
    context.ParallelFor(mesh.surfaces.size(),
                        [&](std::size_t i) { OrderForVertexCache(next->surfaces[i], layout); });
    levels.push_back(*std::move(next));
  }
  if (context.IsCancelled()) return Cancelled();
  return levels;
}

void FinishSurface(PackedSurface& surface, const VertexLayout& layout, const MeshSettings& settings) {
  if (settings.meshlets.is_enabled) BuildMeshlets(surface, layout, settings.meshlets);
  // On a left-handed screen, the right-hand rule gives the other order.
  if ((settings.space.handedness == Handedness::kLeft) == (settings.space.winding == Winding::kClockwise))
    return;
  FlipTriangles(surface.indices);
  PackedSurface flipped = KeepUsed(std::move(surface.indices), surface.vertices, layout);
  surface = {std::move(flipped.indices), std::move(flipped.vertices), std::move(surface.meshlets)};
}

}  // namespace

Result<Bytes> CookMesh(CanonicalMesh mesh, MeshSettings settings, JobContext& context) {
  if (settings.has_lightmap_uvs) AddLightmapUvs(mesh, settings, context);
  std::erase_if(settings.attributes, [&](const WantedAttribute& wanted) {
    return wanted.is_optional && !HasAttribute(mesh, wanted.semantic);
  });
  SortByMaterial(mesh.surfaces);
  FitWeights(mesh, settings, context);
  const std::size_t count = mesh.surfaces.size();
  context.ParallelFor(count, [&](std::size_t i) { CompleteSurface(mesh.surfaces[i], settings); });
  MoveToSpace(mesh, settings.space);
  GALLEY_ASSIGN(const VertexLayout layout, ChooseLayout(mesh, settings, context));
  GALLEY_ASSIGN(std::vector<Level> levels, BuildLevels(mesh, layout, settings.lods, context));
  context.ParallelFor(levels.size() * count, [&](std::size_t i) {
    FinishSurface(levels[i / count].surfaces[i % count], layout, settings);
  });
  if (context.IsCancelled()) return Cancelled();
  return Encode(mesh, levels, layout, settings.space);
}

}  // namespace galley::mesh
