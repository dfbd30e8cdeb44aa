#include "geometry/engine_space.h"

#include "base/try.h"

namespace galley {
namespace {

Vector DirectionOf(Axis axis) {
  std::array<double, 3> direction{};
  direction[static_cast<std::size_t>(axis) / 2] = static_cast<int>(axis) % 2 == 0 ? 1 : -1;
  return Widen(direction);
}

}  // namespace

Result<Space> ChosenSpace(const Settings& settings) {
  const auto chosen = ReadSettings<SpaceSettings>(settings);
  const Space space{chosen.up, chosen.forward, chosen.handedness, chosen.winding};
  if (space.IsValid()) return space;
  return Invalid("the settings up = \"" + std::string(NameOf(space.up)) + "\" and forward = \"" +
                     std::string(NameOf(space.forward)) + "\" lie along one axis",
                 "choose two different axes in galley.toml");
}

std::string_view NameOf(Axis axis) {
  return kAxisNames[static_cast<std::size_t>(axis)];
}

Affine ToSpace(const Space& space) {
  const Vector up = DirectionOf(space.up);
  const Vector forward = DirectionOf(space.forward);
  return {Cross(up, forward) * (space.handedness == Handedness::kRight ? 1 : -1), up, forward, {}};
}

Affine FromSpace(const Space& space) {
  return ToSpace(space).Inverse().value_or(Affine());
}

}  // namespace galley
