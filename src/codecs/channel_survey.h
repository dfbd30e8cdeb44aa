// What the channels of a picture hold, taken over every pixel.
#pragma once

#include <limits>
#include <span>

#include "codecs/half_image.h"

namespace galley {

/// The result does not depend on the order in which pixels and other surveys are added.
struct ChannelSurvey {
  static constexpr float kLargest = std::numeric_limits<float>::max();

  /// These bound each channel. For 8-bit pixels they may be loose, but are equal if the channel is constant.
  Light least = {kLargest, kLargest, kLargest, kLargest};
  Light most = {-kLargest, -kLargest, -kLargest, -kLargest};

  float color_spread = 0;   ///< The most that red or blue differs from green in one pixel.
  bool fits_8_bits = true;  ///< Every value is a whole number of 255ths, from 0 to 1.
  bool fits_halves = true;  ///< Every value is exactly a half float. It is worked out only for floats.

  void Add(std::span<const Pixel> pixels);

  /// The values must be finite.
  void Add(std::span<const Light> pixels);
  void Add(const ChannelSurvey& other);

  bool Varies(std::size_t channel) const { return least[channel] != most[channel]; }
  bool IsAlways(std::size_t channel, float value) const {
    return least[channel] == value && most[channel] == value;
  }
  bool IsOpaque() const { return IsAlways(3, 1); }
  float LeastColor() const { return std::min({least[0], least[1], least[2]}); }
  float MostColor() const { return std::max({most[0], most[1], most[2]}); }
};

}  // namespace galley
