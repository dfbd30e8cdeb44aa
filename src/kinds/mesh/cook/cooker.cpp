#include "kinds/mesh/cook/cooker.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/try.h"
#include "kinds/mesh/canonical.h"
#include "kinds/mesh/cook/encode.h"
#include "kinds/mesh/cook/normals.h"
#include "kinds/mesh/cook/packed_surface.h"
#include "kinds/mesh/cook/settings.h"
#include "kinds/mesh/cook/tangents.h"
#include "kinds/mesh/cook/vertex_layout.h"

namespace galley::mesh {
namespace {

PackedSurface CookSurface(Surface surface, const VertexLayout& layout, const MeshSettings& settings) {
  CompleteNormals(surface);
  if (settings.tangents) CompleteTangents(surface);
  PackedSurface packed = Quantize(surface, layout);
  surface = {};
  WeldVertices(packed, layout.stride);
  OrderForGpu(packed, layout.stride);
  return packed;
}

/// With each material's triangles together, a game that hides no part draws once for each material.
void SortByMaterial(std::vector<Surface>& surfaces) {
  std::ranges::stable_sort(
      surfaces, {}, [](const Surface& surface) { return std::pair(surface.material_slot, surface.part); });
}

class MeshCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kMeshKind),
            .version = 1,
            .libraries = "meshoptimizer " + std::to_string(MESHOPTIMIZER_VERSION),
            .settings = MeshSettings::Specs()};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(CanonicalMesh mesh, ReadCanonicalMesh(context.Product()));
    const MeshSettings settings = MeshSettings::From(context.GetSettings());
    const VertexLayout layout = ChooseLayout(mesh, settings);
    SortByMaterial(mesh.surfaces);
    std::vector<PackedSurface> packed(mesh.surfaces.size());
    context.ParallelFor(packed.size(), [&](std::size_t i) {
      packed[i] = CookSurface(std::move(mesh.surfaces[i]), layout, settings);
    });
    if (context.IsCancelled()) return Cancelled();
    return Encode(packed, layout, mesh.parts, mesh.material_slots);
  }
};

}  // namespace

std::unique_ptr<Cooker> MakeCooker() {
  return std::make_unique<MeshCooker>();
}

}  // namespace galley::mesh
