// The cooked clip: a header, the time of each frame unless they are evenly spaced, then the tracks as one
// stream of bits, lowest first, which a sample reads once from front to back. A track is:
//
//   channel, is stepped, target, key count - 1, step, width of the base, the base
//   and, with more than one key:  widths for each level and component,  the keys' frames,  each level's codes
//
// A key is the base plus whole steps. Level 0 holds every eighth key and the last. Each further level holds
// the keys halfway between those before it, as what they differ by from a straight line. So smooth motion
// takes few bits, and yet any two neighbouring keys are found in five reads.
#pragma once

#include <algorithm>
#include <bit>

#include "formats/animation/clip_math.h"
#include "formats/format_tag.h"
#include "galley/space.h"

namespace galley::clip_layout {

inline constexpr FormatTag kTag = {{'G', 'C', 'L', 'P'}, 1};
inline constexpr std::uint16_t kNoJoint = 0xffff;

/// Few enough that evenly spaced frames have different times as floats.
inline constexpr std::uint32_t kMaxFrames = 1U << 22U;

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  float duration = 0;
  std::uint32_t frame_count = 1;  ///< The times at which a track may have a key.
  std::uint32_t track_count = 0;
  std::uint16_t frame_rate = 0;  ///< Zero if a table gives the times.
  std::uint16_t joint_count = 0;
  std::uint16_t weight_count = 0;
  std::uint16_t motion_joint = kNoJoint;
  Space space;

  unsigned TargetBits() const { return BitsBelow(std::max(joint_count, weight_count)); }
  unsigned FrameBits() const { return BitsBelow(frame_count); }
  std::size_t TracksOffset() const {
    return sizeof(Header) + (frame_rate == 0 ? frame_count * sizeof(float) : 0);
  }

  static unsigned BitsBelow(std::uint32_t count) {
    return static_cast<unsigned>(std::bit_width(std::max(count, 1U) - 1));
  }
};
static_assert(sizeof(Header) == 36);

inline float TimeOfFrame(std::uint32_t frame, std::uint16_t rate) {
  return static_cast<float>(frame) / static_cast<float>(rate);
}

/// Tracks of root motion come first.
enum class Channel : std::uint8_t {
  kMotionTranslation,
  kMotionRotation,
  kTranslation,
  kRotation,
  kScale,
  kWeight
};

constexpr bool IsMotion(Channel channel) {
  return channel <= Channel::kMotionRotation;
}

constexpr bool IsRotation(Channel channel) {
  return channel == Channel::kRotation || channel == Channel::kMotionRotation;
}

constexpr std::size_t CodesOf(Channel channel) {
  return channel == Channel::kWeight ? 1 : 3;
}

inline constexpr unsigned kChannelBits = 3;
inline constexpr unsigned kWidthBits = 5;

/// A track's quantisation step is stored as the top of a float: its exponent and three more bits. The largest
/// one keeps every value finite.
inline constexpr unsigned kStepBits = 11;
inline constexpr unsigned kStepShift = 20;
inline constexpr float kMaxStep = 0x1p80F;

/// The base counts in this fraction of a step.
inline constexpr double kBaseStep = 0.25;

/// A value in steps. Each is stored in two's complement.
using Codes = std::array<std::int64_t, 3>;

inline clip_math::Value ValueOf(Channel channel, const Codes& codes, double step) {
  const clip_math::Value value = {static_cast<double>(codes[0]) * step, static_cast<double>(codes[1]) * step,
                                  static_cast<double>(codes[2]) * step, 0};
  return IsRotation(channel) ? clip_math::Unproject(value) : value;
}

/// A rotation's offset turns about the joint's own axes, so a hinge needs only one of its codes.
inline clip_math::Value OnBase(Channel channel, const clip_math::Value& base,
                               const clip_math::Value& offset) {
  return IsRotation(channel) ? clip_math::Compose(base, offset) : clip_math::Mix(base, 1, offset, 1);
}

inline constexpr unsigned kLevels = 4;
inline constexpr std::uint32_t kStride = 1U << (kLevels - 1);

/// `keys` is at least 2.
constexpr std::uint32_t KeysInLevel(std::uint32_t keys, unsigned level) {
  return level == 0 ? (keys - 2) / kStride + 2 : (keys - 2 + (kStride >> level)) >> (kLevels - level);
}

/// What is expected `half` keys after `low`, when `high` comes `span` keys after it.
inline Codes Predict(const Codes& low, const Codes& high, std::uint32_t half, std::uint32_t span) {
  const auto one = [&](std::size_t i) {
    return span == 2 * half ? (low[i] + high[i]) >> 1 : low[i] + (high[i] - low[i]) * half / span;
  };
  return {one(0), one(1), one(2)};
}

/// How a track says which frames its keys are at.
enum class KeyFrames : std::uint8_t { kAll, kMask, kList };

/// A mask is counted through at each sample, so a long clip has lists, which are bisected.
inline KeyFrames KeyFramesOf(std::uint32_t keys, std::uint32_t frames) {
  if (keys == frames) return KeyFrames::kAll;
  return frames <= 512 && frames <= keys * Header::BitsBelow(frames) ? KeyFrames::kMask : KeyFrames::kList;
}

inline std::uint64_t KeyFramesBits(std::uint32_t keys, std::uint32_t frames) {
  const KeyFrames form = KeyFramesOf(keys, frames);
  if (form == KeyFrames::kAll) return 0;
  return form == KeyFrames::kMask ? frames : std::uint64_t{keys} * Header::BitsBelow(frames);
}

}  // namespace galley::clip_layout
