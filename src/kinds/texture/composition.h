// Makes one picture of several, for .texture files and for the maps of materials.
#pragma once

#include <functional>
#include <vector>

#include "kinds/texture/input_picture.h"
#include "kinds/texture/plain_image.h"

namespace galley {

/// Returns the smallest size that is as large as both on each axis.
inline Extent Covering(Extent a, Extent b) {
  return {std::max(a.width, b.width), std::max(a.height, b.height)};
}

/// Fills the row that is `y` from the top. It is called on several threads at once.
using RowPainter = std::function<void(std::uint32_t y, std::span<Light> row)>;

/// Adds a picture or a layer of `size` to `writer`, holding only a few rows at a time.
Status PaintRows(Extent size, const RowPainter& paint, PlainImageWriter& writer, JobContext& context);

/// One channel of a picture, as it goes into one channel of the result.
struct ChannelTerm {
  InputPicture picture;
  std::size_t from = 0;
  std::size_t to = 0;
  bool inverts = false;  ///< If true, the term is 1 minus the value.
  Magnification magnification;
};

/// Each channel of the result is its constant times all of its terms.
struct ChannelMix {
  Light constants = {1, 1, 1, 1};
  std::vector<ChannelTerm> terms;
  bool is_color =
      false;  ///< If true, the pictures for red, green and blue must have been decoded as colours.
  std::optional<TextureUsage> usage;
};

/// Returns a plain image that is as large, and as precise, as the largest and most precise of the pictures.
/// With no picture it is one block of pixels.
Result<Bytes> MixChannels(const ChannelMix& mix, JobContext& context);

}  // namespace galley
