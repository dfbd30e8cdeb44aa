#include "codecs/astc/rdo_target.h"

#include "codecs/rdo_tolerance.h"

namespace galley::astc {
namespace {

/// `FitLines` holds to a line's present span as firmly as weights of this variance would pull it away.
constexpr float kSpanPull = 1;

}  // namespace

RdoTarget::RdoTarget(std::span<const Pixel> pixels, int side, AstcChannels channels)
    : side_(side),
      count_(pixels.size()),
      counted_(channels == AstcChannels::kRgba ? AstcColor{1, 1, 1, 1} : AstcColor{0, 1, 0, 1}) {
  assert(std::ssize(pixels) == side * side);
  Pixel all = ~0U;
  Pixel any = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    const auto of = [&](int channel) { return std::int16_t{ChannelOf(pixels[i], channel)}; };
    texels_[i] = channels == AstcChannels::kRgba ? AstcColor{of(0), of(1), of(2), of(3)}
                                                 : AstcColor{of(0), of(0), of(0), of(1)};
    all &= pixels[i];
    any |= pixels[i];
  }
  has_fixed_alpha_ = channels == AstcChannels::kRgba && (ChannelOf(all, 3) == 255 || ChannelOf(any, 3) == 0);
}

AstcColor RdoTarget::Mean() const {
  AstcColor mean{};
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t channel = 0; channel < 4; ++channel)
      mean[channel] = static_cast<std::int16_t>(mean[channel] + texels_[i][channel]);
  }
  const auto count = static_cast<int>(count_);
  for (std::int16_t& channel : mean) channel = static_cast<std::int16_t>((channel + count / 2) / count);
  return mean;
}

float RdoTarget::ErrorOf(const AstcTexels<AstcColor>& decoded) const {
  constexpr float kRefusal = 1e9F;
  std::array<int, 4> sums{};
  std::array<int, 4> squares{};
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const auto error = static_cast<std::int16_t>(((decoded[i][channel] + 32) >> 6) - texels_[i][channel]);
      sums[channel] += error;
      squares[channel] += error * error;
    }
  }
  int own = 0;
  int shared = 0;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    own += counted_[channel] * squares[channel];
    shared += counted_[channel] * sums[channel] * sums[channel];
  }
  // A GPU does not round a texel to 8 bits, so a fixed alpha must be exact before rounding.
  const bool moves_alpha =
      has_fixed_alpha_ && std::any_of(decoded.begin(), decoded.begin() + static_cast<std::ptrdiff_t>(count_),
                                      [&](const AstcColor& texel) { return texel[3] != 64 * texels_[0][3]; });
  return static_cast<float>(own) +
         kMeanErrorWeight * static_cast<float>(shared) / static_cast<float>(count_) +
         (moves_alpha ? kRefusal : 0);
}

IdealLines RdoTarget::FitLines(const AstcBlock& block) const {
  struct Sums {
    int count = 0;
    int weights = 0;
    int squares = 0;
    std::array<int, 4> colors{};
    std::array<int, 4> products{};
  };
  const AstcTexels<std::uint8_t> subsets = SubsetsOfTexels(block, side_);
  const AstcLines present = LinesOf(block);
  IdealLines lines{};
  for (std::size_t plane = 0; plane < WeightModeOfLegal(block).planes; ++plane) {
    const AstcTexels<std::uint8_t> weights = WeightsOfTexels(block, plane, side_);
    std::array<Sums, 4> all_sums;
    for (std::size_t i = 0; i < count_; ++i) {
      Sums& sums = all_sums[subsets[i]];
      ++sums.count;
      sums.weights += weights[i];
      sums.squares += weights[i] * weights[i];
      for (std::size_t channel = 0; channel < 4; ++channel) {
        sums.colors[channel] += texels_[i][channel];
        sums.products[channel] += texels_[i][channel] * weights[i];
      }
    }
    for (std::size_t subset = 0; subset < block.subsets; ++subset) {
      const Sums& sums = all_sums[subset];
      const auto count = static_cast<float>(std::max(sums.count, 1));
      const float pull = kSpanPull * count * count;
      const auto spread = static_cast<float>(sums.count * sums.squares - sums.weights * sums.weights);
      for (std::size_t channel = 0; channel < 4; ++channel) {
        if (plane == 1 && channel != block.second_plane_channel) continue;
        const auto together =
            static_cast<float>(sums.count * sums.products[channel] - sums.weights * sums.colors[channel]);
        const auto span = static_cast<float>(present[subset][1][channel] - present[subset][0][channel]);
        const float slope = (together + pull * span / 64) / (spread + pull);
        const float low =
            (static_cast<float>(sums.colors[channel]) - slope * static_cast<float>(sums.weights)) / count;
        lines[subset][0][channel] = std::clamp(low, 0.0F, 255.0F);
        lines[subset][1][channel] = std::clamp(low + 64 * slope, 0.0F, 255.0F);
      }
    }
  }
  return lines;
}

}  // namespace galley::astc
