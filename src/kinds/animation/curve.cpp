#include "kinds/animation/curve.h"

#include "kinds/skeleton/cooked.h"

namespace galley::animation {
namespace {

using clip_math::Inner;
using clip_math::Mix;

/// Keys further apart than this, about a quarter turn, get one between them. Otherwise rounding could change
/// which way is the short one, and an error would swell between the keys.
constexpr double kLeastCosine = 0.7;

/// Bounds what a curve that never settles can allocate.
constexpr std::size_t kMaxKeysPerKnot = 4096;

Value Element(const Track& track, std::size_t index) {
  const std::size_t size = ComponentsOf(track.channel);
  Value value{};
  for (std::size_t i = 0; i < size; ++i) value[i] = track.values[index * size + i];
  return value;
}

Value KeyValue(const Track& track, std::size_t key) {
  const Value value = Element(track, track.interpolation == Interpolation::kCubic ? key * 3 + 1 : key);
  return track.channel == TrackChannel::kRotation ? UnitRotation(value) : value;
}

/// A cubic track from `key` to the next, as Bezier control points.
std::array<Value, 4> ControlPoints(const Track& track, std::size_t key) {
  const double third = (double{track.times[key + 1]} - track.times[key]) / 3;
  const Value from = Element(track, key * 3 + 1);
  const Value to = Element(track, key * 3 + 4);
  return {from, Mix(from, 1, Element(track, key * 3 + 2), third),
          Mix(to, 1, Element(track, key * 3 + 3), -third), to};
}

struct Position {
  std::size_t key = 0;
  double along = 0;  ///< Towards the next key.
};

Position Locate(const std::vector<float>& times, float time) {
  if (time <= times.front()) return {};
  if (time >= times.back()) return {times.size() - 1};
  const auto key = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin()) - 1;
  return {key, (double{time} - times[key]) / (double{times[key + 1]} - times[key])};
}

bool IsWideTurn(Channel channel, const Value& from, const Value& to) {
  return IsRotation(channel) && std::abs(Inner(from, to)) < kLeastCosine;
}

/// Whether a line from the curve's last key to `value` at `time` stays with `source`.
bool LineFollows(const Curve& curve, float time, const Value& value,
                 const std::function<Value(float)>& source, double tolerance) {
  const double start = curve.times.back();
  const Value& from = curve.values.back();
  if (IsWideTurn(curve.channel, from, value)) return false;
  // Three points can miss a tenth of a cubic's bulge. What floats cannot tell apart is not chased.
  const double allowed =
      std::max(0.85 * tolerance, 4e-7 * std::sqrt(std::max(Inner(from, from), Inner(value, value))));
  return std::ranges::all_of(std::array{0.5, 0.25, 0.75}, [&](double along) {
    const auto probe = static_cast<float>(start + (time - start) * along);
    const Value line =
        clip_math::Between(IsRotation(curve.channel), from, value, (probe - start) / (time - start));
    return Distance(curve.channel, line, source(probe)) <= allowed;
  });
}

}  // namespace

Channel CookedChannel(TrackChannel channel) {
  constexpr std::array kChannels = {Channel::kTranslation, Channel::kRotation, Channel::kScale,
                                    Channel::kWeight};
  return kChannels[static_cast<std::size_t>(channel)];
}

Value Get(const JointTransform& joint, Channel channel) {
  if (IsRotation(channel))
    return {joint.rotation[0], joint.rotation[1], joint.rotation[2], joint.rotation[3]};
  const Float3& xyz = channel == Channel::kScale ? joint.scale : joint.translation;
  return {xyz[0], xyz[1], xyz[2], 0};
}

void Set(JointTransform& joint, Channel channel, const Value& value) {
  if (IsRotation(channel)) {
    joint.rotation = Narrow(Widen(value), static_cast<float>(value[3]));
  } else {
    (channel == Channel::kScale ? joint.scale : joint.translation) = Narrow(Widen(value));
  }
}

Value RestValue(const CanonicalSkeleton& skeleton, Channel channel, std::uint32_t target) {
  if (channel == Channel::kWeight) return {skeleton.weights[target].rest};
  return Get(IsMotion(channel) ? JointTransform() : skeleton.joints[target].rest, channel);
}

Value UnitRotation(const Value& rotation) {
  const double length = std::sqrt(Inner(rotation, rotation));
  return length > 0 ? clip_math::Scaled(rotation, 1 / length) : Value{0, 0, 0, 1};
}

Value Evaluate(const Track& track, float time) {
  const auto [key, t] = Locate(track.times, time);
  if (t == 0 || track.interpolation == Interpolation::kStep) return KeyValue(track, key);
  const bool turns = track.channel == TrackChannel::kRotation;
  if (track.interpolation == Interpolation::kLinear)
    return clip_math::Between(turns, KeyValue(track, key), KeyValue(track, key + 1), t);
  const auto [a, b, c, d] = ControlPoints(track, key);
  const double s = 1 - t;
  const Value value = Mix(Mix(a, s, b, 3 * t), s * s, Mix(c, 3 * s, d, t), t * t);
  return turns ? UnitRotation(value) : value;
}

Value Evaluate(const Curve& curve, float time) {
  const auto [key, t] = Locate(curve.times, time);
  if (t == 0 || curve.is_stepped) return curve.values[key];
  return clip_math::Between(IsRotation(curve.channel), curve.values[key], curve.values[key + 1], t);
}

std::vector<Value> Hull(const Track& track) {
  std::vector<Value> points;
  points.reserve(track.times.size());
  for (std::size_t key = 0; key < track.times.size(); ++key) {
    points.push_back(KeyValue(track, key));
    if (track.interpolation != Interpolation::kCubic || key + 1 == track.times.size()) continue;
    const std::array<Value, 4> controls = ControlPoints(track, key);
    points.insert(points.end(), {controls[1], controls[2]});
  }
  return points;
}

Curve Trace(Channel channel, std::uint32_t target, std::span<const float> knots,
            const std::function<Value(float)>& source, double tolerance) {
  Curve curve{channel, target, false, {knots.front()}, {source(knots.front())}};
  std::vector<float> pending;
  for (const float knot : knots.subspan(1)) {
    const std::size_t limit =
        std::min<std::size_t>(curve.times.size() + kMaxKeysPerKnot, clip_layout::kMaxFrames);
    for (pending = {knot}; !pending.empty();) {
      const float time = pending.back();
      const Value value = source(time);
      const float middle = curve.times.back() + (time - curve.times.back()) / 2;
      if (middle > curve.times.back() && middle < time && curve.times.size() < limit &&
          !LineFollows(curve, time, value, source, tolerance)) {
        pending.push_back(middle);
        continue;
      }
      curve.times.push_back(time);
      curve.values.push_back(value);
      pending.pop_back();
    }
  }
  return curve;
}

Curve ToCurve(const Track& track, double tolerance) {
  Curve curve{CookedChannel(track.channel), track.target, track.interpolation == Interpolation::kStep,
              track.times};
  curve.values.reserve(track.times.size());
  bool is_line = track.interpolation != Interpolation::kCubic;
  for (std::size_t key = 0; is_line && key < track.times.size(); ++key) {
    curve.values.push_back(KeyValue(track, key));
    is_line =
        key == 0 || curve.is_stepped || !IsWideTurn(curve.channel, curve.values[key - 1], curve.values[key]);
  }
  if (!is_line)
    curve = Trace(
        curve.channel, curve.target, track.times, [&](float time) { return Evaluate(track, time); },
        tolerance);
  if (std::ranges::adjacent_find(curve.values, std::not_equal_to()) == curve.values.end()) {
    curve.times.resize(1);
    curve.values.resize(1);
  }
  return curve;
}

Track ToTrack(const Curve& curve) {
  constexpr std::array kChannels = {TrackChannel::kTranslation, TrackChannel::kRotation,
                                    TrackChannel::kTranslation, TrackChannel::kRotation,
                                    TrackChannel::kScale,       TrackChannel::kWeight};
  Track track{curve.target, kChannels[static_cast<std::size_t>(curve.channel)],
              curve.is_stepped ? Interpolation::kStep : Interpolation::kLinear, curve.times};
  Value before = {0, 0, 0, 1};
  for (const Value& value : curve.values) {
    before = clip_math::Scaled(value, IsRotation(curve.channel) && Inner(before, value) < 0 ? -1 : 1);
    for (std::size_t i = 0; i < ComponentsOf(track.channel); ++i)
      track.values.push_back(static_cast<float>(before[i]) + 0.0F);
  }
  return track;
}

void ChangeAxes(Curve& curve, const Affine& axes) {
  const Affine same;
  if (curve.channel == Channel::kWeight || (axes.x == same.x && axes.y == same.y && axes.z == same.z)) return;
  JointTransform joint;
  for (Value& value : curve.values) {
    Set(joint, curve.channel, value);
    value = Get(WithAxes(joint, axes), curve.channel);
    if (IsRotation(curve.channel)) value = UnitRotation(value);
  }
}

void MakeRising(std::vector<float>& times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

}  // namespace galley::animation
