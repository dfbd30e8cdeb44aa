// A clip as importers write it, in canonical space. Its curves mean what glTF's do. Every number is finite.
#pragma once

#include "kinds/skeleton/canonical.h"

namespace galley {

inline constexpr std::string_view kAnimationKind = "animation";

enum class TrackChannel : std::uint8_t { kTranslation, kRotation, kScale, kWeight };

/// Linear rotations turn at an even rate, the short way. Cubic ones are normalised after the spline.
enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };

constexpr std::size_t ComponentsOf(TrackChannel channel) {
  return channel == TrackChannel::kWeight ? 1 : channel == TrackChannel::kRotation ? 4 : 3;
}

/// Holds its first value before its first key, and its last after its last.
struct Track {
  std::uint32_t target = 0;  ///< A joint, or for kWeight a weight.
  TrackChannel channel = TrackChannel::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<float> times;  ///< In seconds from zero, rising. At least one.
  std::vector<float>
      values;  ///< Each key's components. A cubic key is an in-tangent, a value and an out-tangent.
};

struct CanonicalClip {
  CanonicalSkeleton skeleton;  ///< What has no track stays at rest.
  float duration = 0;          ///< In seconds. Zero for a pose.
  std::vector<Track> tracks;   ///< At most one for each channel of a target.
};

void Fields(auto& visit, Is<Track> auto& track) {
  visit(track.target, track.channel, track.interpolation, track.times, track.values);
}

void Fields(auto& visit, Is<CanonicalClip> auto& clip) {
  visit(clip.skeleton, clip.duration, clip.tracks);
}

}  // namespace galley
