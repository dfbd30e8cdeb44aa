#include "worker/assimp/fbx_space.h"

#include "base/try.h"

namespace galley::assimp {
namespace {

template <typename T>
T Property(const aiScene& scene, const std::string& key, T fallback) {
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, fallback);
  return fallback;
}

}  // namespace

Result<Affine> FbxToCanonical(const aiScene& scene) {
  // Its type differs between versions of Assimp.
  const double centimetres =
      Property<double>(scene, "UnitScaleFactor", Property(scene, "UnitScaleFactor", 1.0F));
  if (!(centimetres > 0) || !FitsFloat(centimetres)) {
    return Invalid("the file's unit of length is not a positive number",
                   "set the scene's unit, then export again");
  }

  const std::array<std::string, 3> keys = {"CoordAxis", "UpAxis", "FrontAxis"};
  const Affine canonical;
  const std::array<Vector, 3> targets = {canonical.x, canonical.y, canonical.z};
  std::array<Vector, 3> images{};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto axis = static_cast<std::size_t>(Property(scene, keys[i], static_cast<std::int32_t>(i)));
    if (axis >= images.size() || images[axis] != Vector{}) {
      return Invalid("the file's right, up and front axes are not three different axes",
                     "choose other axes in the exporter, then export again");
    }
    const double sign = Property<std::int32_t>(scene, keys[i] + "Sign", 1) < 0 ? -1 : 1;
    images[axis] = targets[i] * (sign * centimetres / 100);
  }
  return Affine{images[0], images[1], images[2], {}};
}

}  // namespace galley::assimp
