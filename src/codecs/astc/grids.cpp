#include "codecs/astc/grids.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "formats/astc/decoder.h"
#include "formats/astc/texels.h"

namespace galley::astc {
namespace {

using Row = std::array<double, kMostSide>;

double Dot(const Row& a, const Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void AddMultiple(Row& to, const Row& from, double factor) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += from[i] * factor;
}

}  // namespace

GridAxis::GridAxis(int side, int count) {
  assert(count >= 2 && count <= side && side <= kMostSide);
  std::array<Row, kMostSide + 1> shapes{};
  for (int texel = 0; texel < side; ++texel) {
    const AstcGridPlace place = GridPlaceOf(texel, side, count);
    const auto index = static_cast<std::size_t>(place.index);
    shapes[index][static_cast<std::size_t>(texel)] = 1 - place.fraction / 16.0;
    shapes[index + 1][static_cast<std::size_t>(texel)] = place.fraction / 16.0;
  }

  // Gram-Schmidt makes the shapes orthonormal, and `mixes` follows which weights give each of them.
  std::array<Row, kMostSide> mixes{};
  for (std::size_t k = 0; k < static_cast<std::size_t>(count); ++k) {
    mixes[k][k] = 1;
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const double overlap = Dot(shapes[k], shapes[earlier]);
      AddMultiple(shapes[k], shapes[earlier], -overlap);
      AddMultiple(mixes[k], mixes[earlier], -overlap);
    }
    const double length = std::sqrt(Dot(shapes[k], shapes[k]));
    for (std::size_t i = 0; i < kMostSide; ++i) {
      shapes[k][i] /= length;
      mixes[k][i] /= length;
    }
    for (std::size_t a = 0; a < kMostSide; ++a) {
      basis[k][a] = static_cast<float>(shapes[k][a]);
      for (std::size_t b = 0; b < kMostSide; ++b) {
        inverse[a][b] += static_cast<float>(mixes[k][a] * shapes[k][b]);
        kept[std::min(a, b)][std::max(a, b)] += static_cast<float>(shapes[k][a] * shapes[k][b]);
      }
    }
  }
}

Grid::Grid(int side, int columns, int rows)
    : width(columns), height(rows), is_full(columns == side && rows == side) {
  std::vector<std::vector<Tap>> texels_of_weight(static_cast<std::size_t>(width * height));
  const AstcTexels<AstcTexelInfill>& decoded =
      InfillOf({static_cast<std::uint8_t>(width), static_cast<std::uint8_t>(height)}, side);
  for (std::uint32_t texel = 0; texel < static_cast<std::uint32_t>(side * side); ++texel) {
    std::array<Tap, 4>& mixed = infill.emplace_back();
    int used = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const float share = static_cast<float>(decoded[texel].shares[corner]) / 16;
      if (share == 0) continue;
      const std::uint32_t weight = decoded[texel].weights[corner];
      mixed[static_cast<std::size_t>(used++)] = {weight, share};
      texels_of_weight[weight].push_back({texel, share});
    }
    taps_of_texel = std::max(taps_of_texel, used);
  }

  for (const int parity : {0, 3, 1, 2}) {
    for (int y = parity / 2; y < height; y += 2) {
      for (int x = parity % 2; x < width; x += 2) {
        Reach reach = {static_cast<std::uint32_t>(y * width + x)};
        for (const Tap& tap : texels_of_weight[reach.weight]) {
          taps.push_back(tap);
          reach.energy += tap.share * tap.share;
        }
        reach.end = static_cast<std::uint32_t>(taps.size());
        reaches.push_back(reach);
        noise_share += reach.energy / static_cast<float>(side * side);
      }
    }
  }
}

}  // namespace galley::astc
