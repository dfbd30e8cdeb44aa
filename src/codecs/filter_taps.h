#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace galley {

/// How many taps an axis that is halved has.
inline constexpr std::size_t kHalvingTaps = 12;

/// The filter's weights for a run of target pixels along one axis.
struct FilterTaps {
  FilterTaps(std::uint32_t source_size, std::uint32_t target_size, std::size_t begin, std::size_t length);

  /// Where tap `tap` of target pixel `at` is in `sharp` and `soft`.
  std::size_t Index(std::size_t tap, std::size_t at) const { return halves ? tap : tap * first.size() + at; }

  bool halves;              ///< Exactly two to one, so all pixels share one set of weights.
  std::size_t count = 0;    ///< Taps for each target pixel.
  std::int64_t origin = 0;  ///< The lowest source coordinate that is read. It may lie outside the image.
  std::size_t reach = 0;    ///< How many source pixels are read.
  std::vector<std::int32_t> first;  ///< Each pixel's first tap, from `origin`. Padded to kMaxLanes.
  std::vector<float> sharp;         ///< The Kaiser weights.
  std::vector<float> soft;          ///< Their magnitudes, for where negative lobes would cancel the rest.
};

/// The pixel that stands at `coordinate` of an image that tiles, or whose edges go on for ever.
std::size_t WithinEdges(std::int64_t coordinate, std::uint32_t size, bool wraps);

}  // namespace galley
