#include "kinds/mesh/fbx/space.h"

#include "base/try.h"

namespace galley::mesh::fbx {

Result<Affine> ToCanonicalSpace(const Properties& settings) {
  const double centimetres = settings.Real("UnitScaleFactor", 1);
  if (!(centimetres > 0) || !FitsFloat(centimetres)) {
    return Invalid("the file's unit of length is not a positive number",
                   "set the scene's unit, then export again");
  }

  const std::array<std::string, 3> keys = {"CoordAxis", "UpAxis", "FrontAxis"};
  const Affine canonical;
  const std::array<Vector, 3> targets = {canonical.x, canonical.y, canonical.z};
  std::array<Vector, 3> images{};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto axis = static_cast<std::size_t>(settings.Integer(keys[i], static_cast<std::int64_t>(i)));
    if (axis >= images.size() || images[axis] != Vector{}) {
      return Invalid("the file's right, up and front axes are not three different axes",
                     "choose other axes in the exporter, then export again");
    }
    const double sign = settings.Integer(keys[i] + "Sign", 1) < 0 ? -1 : 1;
    images[axis] = targets[i] * (sign * centimetres / 100);
  }
  return Affine{images[0], images[1], images[2], {}};
}

}  // namespace galley::mesh::fbx
