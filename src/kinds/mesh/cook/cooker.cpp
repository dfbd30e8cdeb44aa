#include "kinds/mesh/cook/cooker.h"

#include <meshoptimizer.h>

#include "base/try.h"
#include "formats/mesh/mesh_layout.h"
#include "geometry/engine_space.h"
#include "kinds/mesh/cook/recipe.h"
#include "kinds/mesh/export/preview.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {
namespace {

class MeshCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kMeshKind),
            .version = 5,
            .libraries = "meshoptimizer " + std::to_string(MESHOPTIMIZER_VERSION),
            .settings = SpecsOf<SpaceSettings, MeshSettings>(),
            .uses_requests = true};
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    CookPlan plan{.settings = input.chosen};
    if (!input.chosen.Get<bool>(kLightmapUvs) &&
        std::ranges::any_of(input.requests, [](const Settings& request) {
          return request.Get<bool>(kLightmapUvs).value_or(false);
        })) {
      plan.settings.Set(kLightmapUvs, true);
      plan.reason = "a level gives it a lightmap";
      if (input.wants_origins) plan.origins.push_back({std::string(kLightmapUvs), plan.reason});
    }
    return std::vector{std::move(plan)};
  }

  bool IsQuick(ByteSize cook_memory) const override { return cook_memory < ByteSize{32 << 10}; }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(MeshSettings settings, MeshSettings::From(context.GetSettings()));
    GALLEY_ASSIGN(CanonicalMesh mesh, ReadCanonicalMesh(context.Product()));
    return CookMesh(std::move(mesh), std::move(settings), context);
  }

  std::vector<SliceInfo> Slices(ByteSpan cooked) const override { return mesh_layout::Slices(cooked); }
  bool HasPreviews() const override { return true; }
  Result<Bytes> MakePreview(ByteSpan cooked) const override { return RenderPreview(cooked); }
};

}  // namespace

std::unique_ptr<Cooker> MakeCooker() {
  return std::make_unique<MeshCooker>();
}

}  // namespace galley::mesh
