#include "galley/module.h"

#include "base/try.h"
#include "geometry/engine_space.h"
#include "kinds/collision/exporter.h"
#include "kinds/collision/fit.h"
#include "kinds/collision/writer.h"

namespace galley {
namespace {

static_assert(collision::kCollisionKind == CollisionView::kKind);

class CollisionCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(CollisionView::kKind),
            .version = collision::kFitVersion,
            .settings = SpecsOf<SpaceSettings>()};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const auto canonical, collision::ReadCanonicalCollision(context.Product()));
    GALLEY_ASSIGN(const Space space, ChosenSpace(context.GetSettings()));
    GALLEY_ASSIGN(collision::FittedShapes fitted, collision::FitShapes(canonical, context));
    collision::ReportDepartures(fitted, context);
    return collision::WriteCollision(std::move(fitted.shapes), canonical.surface_names, space);
  }
};

}  // namespace

Module MakeCollisionModule() {
  return {.cooker = std::make_shared<CollisionCooker>(),
          .exporter = collision::MakeExporter(),
          .look = {0x7fa84a, "M4 9l7-5 9 4-2 11-11 1zM4 9l9 3 7-4M13 12l-6 8M13 12l5 7"}};
}

}  // namespace galley
