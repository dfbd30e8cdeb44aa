// One instance's square of texels.
#pragma once

#include "codecs/half_image.h"
#include "kinds/lightmap/worker/lighting.h"

namespace galley::bake {

class Patch {
 public:
  /// Finds the point of the mesh that each texel stands for. A texel just outside a chart takes the nearest.
  Patch(const TracedMesh& mesh, const TracedInstance& instance);

  /// Rows may be lit on several threads at once.
  void LightRow(std::uint32_t y, const Lighting& lighting);

  /// Smooths the noise, fills what is buried or between charts from its neighbours, and writes the square.
  void Finish(std::span<HalfPixel> page, std::size_t page_side);

 private:
  enum class State : std::uint8_t { kEmpty, kBuried, kLit };

  struct Texel {
    float gap = 0;  ///< To its triangle, in texels, squared.
    std::uint32_t triangle = 0;
    State state = State::kEmpty;
    Float3 normal{};
    Float3 direct{};
    Float3 indirect{};
  };

  Triangle InTexels(std::uint32_t triangle) const;
  void Cover(std::uint32_t triangle);
  void ForNeighbours(std::size_t index, const auto& visit) const;
  void Smooth();
  bool Spread();

  const TracedMesh& mesh_;
  const TracedInstance& instance_;
  std::vector<Texel> texels_;
};

}  // namespace galley::bake
