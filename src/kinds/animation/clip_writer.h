// Writes tracks of whole numbers as formats/animation/clip_layout.h lays them out.
#pragma once

#include "galley/result.h"
#include "kinds/animation/curve.h"

namespace galley::animation {

struct CodedTrack {
  Channel channel = Channel::kTranslation;
  std::uint32_t target = 0;
  bool is_stepped = false;
  float step = 0;  ///< One that the layout can hold.
  clip_layout::Codes base{};
  std::vector<float> times;  ///< None for a constant, and otherwise at least two.
  std::vector<clip_layout::Codes> keys;
};

/// What the codes of two or more keys take.
std::uint64_t BitsOfKeys(std::span<const clip_layout::Codes> keys);

/// Fills in the header's size, frames and count of tracks.
Result<Bytes> WriteClip(clip_layout::Header header, std::vector<const CodedTrack*> tracks);

/// For a clip that needs more frames than the layout has.
Error TooManyKeys();

}  // namespace galley::animation
