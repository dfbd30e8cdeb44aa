#include "geometry/engine_space.h"

#include "base/try.h"

namespace galley {
namespace {

constexpr std::array<std::string_view, 6> kAxisNames = {"+x", "-x", "+y", "-y", "+z", "-z"};

Axis ChosenAxis(const Settings& settings, std::string_view name, Axis otherwise) {
  const auto* found = std::ranges::find(kAxisNames, settings.Get<std::string>(name).value_or(""));
  return found == kAxisNames.end() ? otherwise : static_cast<Axis>(found - kAxisNames.begin());
}

Vector DirectionOf(Axis axis) {
  std::array<double, 3> direction{};
  direction[static_cast<std::size_t>(axis) / 2] = static_cast<int>(axis) % 2 == 0 ? 1 : -1;
  return Widen(direction);
}

}  // namespace

std::vector<SettingSpec> SpaceSettingSpecs() {
  const std::vector<std::string> axes(kAxisNames.begin(), kAxisNames.end());
  return {{.name = "up", .choices = axes},
          {.name = "forward", .choices = axes},
          {.name = "handedness", .choices = {"right", "left"}},
          {.name = "winding", .choices = {"ccw", "cw"}}};
}

Result<Space> ChosenSpace(const Settings& settings) {
  Space space{ChosenAxis(settings, "up", Axis::kPlusY)};
  space.forward = ChosenAxis(settings, "forward", space.up >= Axis::kPlusZ ? Axis::kMinusY : Axis::kPlusZ);
  if (settings.Get<std::string>("handedness") == "left") space.handedness = Handedness::kLeft;
  if (settings.Get<std::string>("winding") == "cw") space.winding = Winding::kClockwise;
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
