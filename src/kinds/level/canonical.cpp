#include "kinds/level/canonical.h"

namespace galley::level {

bool ActorFlags::IsIn(BakeSubject subject) const {
  switch (subject) {
    case BakeSubject::kSurfaces:
      return is_static && (is_visible || casts_shadow);
    case BakeSubject::kColliders:
      return is_static && collides;
    case BakeSubject::kNavigation:
      return shapes_navigation;
    case BakeSubject::kEverything:
      break;
  }
  return true;
}

ActorFlags ActorFlags::Within(const ActorFlags& outer) const {
  return {is_static && outer.is_static, is_visible && outer.is_visible, collides && outer.collides,
          casts_shadow && outer.casts_shadow, shapes_navigation && outer.shapes_navigation};
}

LevelLight MovedBy(LevelLight light, const Affine& transform) {
  light.position = Narrow(transform.Point(Widen(light.position)));
  light.direction = Narrow(Normalized(transform.Direction(Widen(light.direction))));
  light.width = Narrow(transform.Direction(Widen(light.width)));
  light.height = Narrow(transform.Direction(Widen(light.height)));
  return light;
}

}  // namespace galley::level
