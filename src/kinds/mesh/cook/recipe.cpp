#include "kinds/mesh/cook/recipe.h"

#include <fmt/core.h>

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
#include "kinds/mesh/unwrap/level_uvs.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {
namespace {

void CapAuthoredLevels(CanonicalMesh& mesh, const LodSettings& settings, JobContext& context) {
  const std::size_t count = mesh.authored_levels.size() + 1;
  if (count <= settings.most_levels) return;
  context.Note(fmt::format("the model has {} levels of detail, and lods keeps only the first {}", count,
                           settings.most_levels),
               count <= kMaxSlices ? "raise lods to keep them all" : "remove some levels from the model");
  mesh.authored_levels.resize(settings.most_levels - 1);
}

/// Moves the surfaces of the authored levels to the end of the mesh's own, so that every step treats them
/// alike. Returns the level of each surface.
std::vector<std::size_t> PoolSurfaces(CanonicalMesh& mesh) {
  std::vector<std::size_t> levels(mesh.surfaces.size());
  for (std::size_t i = 0; i < mesh.authored_levels.size(); ++i) {
    std::ranges::move(std::exchange(mesh.authored_levels[i].surfaces, {}), std::back_inserter(mesh.surfaces));
    levels.resize(mesh.surfaces.size(), i + 1);
  }
  return levels;
}

void AddLightmapUvs(CanonicalMesh& mesh, const MeshSettings& settings, JobContext& context) {
  if (settings.Find(VertexSemantic::kUv1) == nullptr)
    return context.Warn("it is lightmapped, and vertex_layout has no uv1", "add uv1? to vertex_layout");
  if (EnsureLightmapUvs(mesh) == LightmapUvSource::kReplaced)
    context.Warn("its second UV set overlaps or leaves the unit square, so it is replaced for lightmaps",
                 "unwrap that set again, or remove it");
  if (TransferLightmapUvs(mesh))
    context.Note(
        "the second UV set of a coarser level does not match the full mesh's lightmap, so it is replaced",
        "give every level the same lightmap layout, or remove that set from the coarser ones");
}

void CompleteSurface(Surface& surface, const MeshSettings& settings, const Threads& threads) {
  const bool wants_tangents = settings.Find(VertexSemantic::kTangent) != nullptr;
  for (MorphDeltas& morph : surface.morphs) {
    if (!wants_tangents || surface.normals.empty()) morph.tangents.clear();
    if (settings.Find(VertexSemantic::kNormal) == nullptr) morph.normals.clear();
  }
  NumberMorphRows(surface);
  if (wants_tangents || settings.Find(VertexSemantic::kNormal) != nullptr) CompleteNormals(surface, threads);
  if (wants_tangents) CompleteTangents(surface, threads);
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

LevelSize SizeOfLevel(std::size_t triangles) {
  return triangles >= kLargeLevel ? LevelSize::kLarge : LevelSize::kSmall;
}

/// Leaves the surface with only its part, slot and morphs.
PackedSurface PackSurface(Surface& surface, LevelSize size, const VertexLayout& layout,
                          const Threads& threads) {
  PackedSurface packed{.indices = std::move(surface.indices), .vertices = Quantize(surface, layout, threads)};
  packed.positions = std::move(surface.positions);
  ForEachAttribute(surface, [](auto& values) { values = std::remove_reference_t<decltype(values)>(); });
  const LaidOutAttribute& position = *layout.Find(VertexSemantic::kPosition);
  threads.ForItems(packed.positions.size(), [&](std::size_t i) {
    std::copy_n(ReadAttribute(packed, layout, position, i).begin(), 3, packed.positions[i].begin());
  });
  WeldVertices(packed, layout, threads);
  if (size == LevelSize::kLarge) SortInSpace(packed, threads);
  KeepUsed(packed, layout, threads);
  return packed;
}

/// Returns the full mesh and the authored levels, as far as the artist made them.
std::vector<Level> PackLevels(CanonicalMesh& mesh, std::span<const std::size_t> level_of,
                              const VertexLayout& layout, const Threads& threads) {
  std::size_t triangles = 0;
  for (const Surface& surface : mesh.surfaces) triangles += surface.indices.size() / 3;
  std::vector<PackedSurface> packed(mesh.surfaces.size());
  threads.ForEach(packed.size(), [&](std::size_t i) {
    packed[i] = PackSurface(mesh.surfaces[i], SizeOfLevel(triangles), layout, threads);
    packed[i].source = static_cast<std::uint32_t>(i);
  });
  std::vector<Level> levels(mesh.authored_levels.size() + 1);
  for (std::size_t i = 0; i < packed.size(); ++i)
    levels[level_of[i]].surfaces.push_back(std::move(packed[i]));
  return levels;
}

void FinishLevels(std::span<Level> levels, const VertexLayout& layout, const MeshSettings& settings,
                  const Threads& threads) {
  // On a left-handed screen, the right-hand rule gives the other order.
  const bool flips =
      (settings.space.handedness == Handedness::kLeft) != (settings.space.winding == Winding::kClockwise);
  threads.ForEach(levels.size(), [&](std::size_t level) {
    const LevelSize size = SizeOfLevel(levels[level].TriangleCount());
    threads.ForEach(levels[level].surfaces.size(), [&](std::size_t i) {
      PackedSurface& surface = levels[level].surfaces[i];
      OrderTriangles(surface, size, settings.meshlets, threads);
      if (flips) FlipTriangles(surface.indices);
      KeepUsed(surface, layout, threads);
    });
  });
}

}  // namespace

Result<Bytes> CookMesh(CanonicalMesh mesh, MeshSettings settings, JobContext& context) {
  const Threads threads(context);
  CapAuthoredLevels(mesh, settings.lods, context);
  if (settings.has_lightmap_uvs) AddLightmapUvs(mesh, settings, context);
  const std::vector<std::size_t> level_of = PoolSurfaces(mesh);
  std::erase_if(settings.attributes, [&](const WantedAttribute& wanted) {
    return wanted.is_optional && !HasAttribute(mesh, wanted.semantic);
  });
  FitWeights(mesh, settings, context);
  threads.ForEach(mesh.surfaces.size(),
                  [&](std::size_t i) { CompleteSurface(mesh.surfaces[i], settings, threads); });
  if (context.IsCancelled()) return Cancelled();
  MoveToSpace(mesh, settings.space);
  GALLEY_ASSIGN(const VertexLayout layout, ChooseLayout(mesh, settings, context));
  std::vector<Level> levels = PackLevels(mesh, level_of, layout, threads);
  if (levels.size() > 1) {
    CompleteAuthoredLevels(levels, mesh, layout, settings.lods, threads);
  } else {
    std::ranges::move(GenerateLevels(levels[0], mesh, layout, settings.lods, threads),
                      std::back_inserter(levels));
  }
  if (context.IsCancelled()) return Cancelled();
  MatchRanges(levels, mesh, layout);
  FinishLevels(levels, layout, settings, threads);
  if (context.IsCancelled()) return Cancelled();
  return Encode(mesh, levels, layout, settings.space, threads);
}

}  // namespace galley::mesh
