#include "kinds/animation/leverage.h"

namespace galley::animation {
namespace {

/// Keeps products down a long chain finite, and fit to divide by.
double Tamed(double number) {
  return std::clamp(number, 1e-30, 1e30);
}

struct ScaleRange {
  double largest = 1;
  double smallest = 1;
  double stretch = 1;  ///< The most that one axis exceeds another by.
};

ScaleRange RangeOfScales(std::span<const Value> scales) {
  ScaleRange range{0, std::numeric_limits<double>::max()};
  bool crosses_zero = false;
  for (const Value& scale : scales) {
    const auto [least, most] = std::minmax({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
    range.largest = std::max(range.largest, most);
    range.smallest = std::min(range.smallest, least);
    if (most > 0) range.stretch = std::max(range.stretch, most / std::max(least, most / kMostShrinking));
    for (std::size_t i = 0; i < 3; ++i) crosses_zero = crosses_zero || scale[i] * scales.front()[i] < 0;
  }
  // Children of a joint that never has any size may be anywhere, but stay fit for blending.
  if (range.largest == 0) return {};
  if (crosses_zero) range = {range.largest, 0, kMostShrinking};
  range.smallest = std::max(range.smallest, range.largest / kMostShrinking);
  return range;
}

}  // namespace

std::vector<Leverage> MeasureLeverage(const CanonicalClip& clip, double distance) {
  const std::vector<CanonicalJoint>& joints = clip.skeleton.joints;
  std::vector<ScaleRange> scales;
  std::vector<double> lengths;
  for (const CanonicalJoint& joint : joints) {
    scales.push_back(RangeOfScales(std::array<Value, 1>{Get(joint.rest, Channel::kScale)}));
    lengths.push_back(Length(Widen(joint.rest.translation)));
  }
  for (const Track& track : clip.tracks) {
    if (track.channel == TrackChannel::kScale) scales[track.target] = RangeOfScales(Hull(track));
    if (track.channel != TrackChannel::kTranslation) continue;
    lengths[track.target] = 0;
    for (const Value& point : Hull(track))
      lengths[track.target] = std::max(lengths[track.target], Length(Widen(point)));
  }

  std::vector<Leverage> leverage(joints.size());
  std::vector<double> stretch_above(joints.size(), 1);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (const auto parent = joints[i].parent) {
      leverage[i].translation = leverage[*parent].size;
      stretch_above[i] = std::min(stretch_above[*parent] * scales[*parent].stretch, kMostShrinking);
    }
    leverage[i].size = Tamed(leverage[i].translation * scales[i].largest);
  }
  std::vector<double> reach(joints.size(), distance);
  for (std::size_t i = joints.size(); i-- > 0;) {
    leverage[i].rotation = Tamed(stretch_above[i] * reach[i]);
    leverage[i].scale = Tamed(leverage[i].rotation / scales[i].smallest);
    if (const auto parent = joints[i].parent)
      reach[*parent] = std::max(reach[*parent], reach[i] + lengths[i] * leverage[i].translation);
  }
  return leverage;
}

}  // namespace galley::animation
