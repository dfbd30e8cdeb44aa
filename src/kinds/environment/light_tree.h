// An environment's light, gathered into ever larger patches. A patch keeps all of its energy and knows where
// that is centred, so a far patch can stand in for its texels without dimming or moving a sun.
#pragma once

#include "kinds/environment/cube.h"

namespace galley::environment {

struct Patch {
  std::array<float, 3> energy{};  ///< Light times area, for red, green and blue.
  Direction energy_center{};
  float area = 0;  ///< In steradians.
  Direction center{};
};

class LightTree {
 public:
  LightTree(const Cube& cube, JobContext& context);

  std::span<const Patch> Leaves() const { return levels_.back(); }

  /// Patches that cover all that a surface facing within `radius` of `axis` can see. None is wider than
  /// `ratio` times the sum of `blur` and its distance from that cone, unless it is a leaf. Lengths are
  /// chords.
  struct View {
    Direction axis;
    float radius = 0;
    float blur = 0;
    float ratio = 0;
  };
  std::vector<Patch> PatchesFor(const View& view) const;

 private:
  void Collect(const View& view, std::size_t level, Texel texel, std::vector<Patch>& patches) const;

  std::vector<std::vector<Patch>> levels_;  ///< Level n has faces of side 2^n.
};

}  // namespace galley::environment
