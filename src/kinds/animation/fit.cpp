#include "kinds/animation/fit.h"

namespace galley::animation {
namespace {

using clip_layout::Codes;

bool StaysNear(const Curve& curve, const Value& point, double tolerance) {
  return std::ranges::all_of(
      curve.values, [&](const Value& value) { return Distance(curve.channel, value, point) <= tolerance; });
}

/// Undoes clip_layout::OnBase.
Value OffsetFrom(Channel channel, const Value& base, const Value& value) {
  return IsRotation(channel) ? clip_math::Compose(clip_math::Conjugate(base), value)
                             : clip_math::Mix(value, 1, base, -1);
}

Value Coordinates(Channel channel, const Value& value) {
  return IsRotation(channel) ? clip_math::Project(value) : value;
}

/// The middle of the box about the curve's offsets from `start`.
Value Middle(const Curve& curve, const Value& start) {
  Value low = Coordinates(curve.channel, OffsetFrom(curve.channel, start, curve.values.front()));
  Value high = low;
  for (const Value& value : curve.values) {
    const Value point = Coordinates(curve.channel, OffsetFrom(curve.channel, start, value));
    for (std::size_t i = 0; i < 3; ++i) {
      low[i] = std::min(low[i], point[i]);
      high[i] = std::max(high[i], point[i]);
    }
  }
  const Value middle = clip_math::Mix(low, 0.5, high, 0.5);
  return OnBase(curve.channel, start, IsRotation(curve.channel) ? clip_math::Unproject(middle) : middle);
}

/// The largest step at which rounding errs by no more than `tolerance`, unless codes would outgrow 31 bits.
float ChooseStep(const Curve& curve, double tolerance) {
  double largest = 0;
  for (const Value& value : curve.values)
    largest =
        std::max({largest, std::abs(value[0]), std::abs(value[1]), std::abs(value[2]), std::abs(value[3])});
  const double worst_rounding = std::sqrt(static_cast<double>(CodesOf(curve.channel))) / 2;
  const double step = tolerance / worst_rounding / (IsRotation(curve.channel) ? 4 : 1);
  const auto bounded = static_cast<float>(
      std::clamp<double>(std::max(step, largest * 0x1p-26), 0x1p-120, clip_layout::kMaxStep));
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(bounded) >> clip_layout::kStepShift
                                                                           << clip_layout::kStepShift);
}

Codes InSteps(Channel channel, const Value& value, double step) {
  const Value point = clip_math::Scaled(Coordinates(channel, value), 1 / step);
  const auto nearest = [](double number) {
    return static_cast<std::int64_t>(number + std::copysign(0.5, number));
  };
  return {nearest(point[0]), nearest(point[1]), nearest(point[2])};
}

class KeyReducer {
 public:
  /// `exact` and `rounded` are offsets from the track's base.
  KeyReducer(const Curve& curve, std::span<const Value> exact, std::span<const Value> rounded,
             double tolerance)
      : curve_(curve), exact_(exact), rounded_(rounded), tolerance_(tolerance) {}

  /// The furthest key found that needs none between `from` and it. Doubling, then halving, keeps a long
  /// straight run from taking quadratic time.
  std::size_t NextKey(std::size_t from) const {
    std::size_t to = from + 1;
    std::size_t leap = 1;
    for (; Bridges(from, to + leap); leap *= 2) to += leap;
    for (leap /= 2; leap > 0; leap /= 2) to += Bridges(from, to + leap) ? leap : 0;
    return to;
  }

 private:
  bool Bridges(std::size_t from, std::size_t to) const {
    if (to >= exact_.size()) return false;
    const bool turns = IsRotation(curve_.channel);
    // Near half a turn, the short way is in doubt.
    if (turns && !curve_.is_stepped && std::abs(clip_math::Inner(rounded_[from], rounded_[to])) < 0.2)
      return false;
    const double start = curve_.times[from];
    const double rate = curve_.is_stepped ? 0 : 1 / (curve_.times[to] - start);
    for (std::size_t key = from + 1; key < to; ++key) {
      const Value line =
          clip_math::Between(turns, rounded_[from], rounded_[to], (curve_.times[key] - start) * rate);
      if (Distance(curve_.channel, line, exact_[key]) > tolerance_) return false;
    }
    return true;
  }

  const Curve& curve_;
  std::span<const Value> exact_;
  std::span<const Value> rounded_;
  double tolerance_;
};

/// Uneven keys are predicted less well, and have to say where they are, so fewer is not always smaller.
bool IsSmaller(const CodedTrack& reduced, const CodedTrack& whole) {
  const auto keys = static_cast<std::uint32_t>(reduced.keys.size());
  const auto frames = static_cast<std::uint32_t>(whole.keys.size());
  return keys < frames &&
         BitsOfKeys(reduced.keys) + clip_layout::KeyFramesBits(keys, frames) <= BitsOfKeys(whole.keys);
}

}  // namespace

std::optional<CodedTrack> Fit(const Curve& curve, const Value& rest, double tolerance) {
  if (StaysNear(curve, rest, tolerance)) return std::nullopt;
  const Channel channel = curve.channel;
  CodedTrack track{channel, curve.target, curve.is_stepped, ChooseStep(curve, tolerance)};
  const double base_step = track.step * clip_layout::kBaseStep;
  track.base = InSteps(channel, Middle(curve, curve.values[curve.values.size() / 2]), base_step);
  const Value base = ValueOf(channel, track.base, base_step);
  if (curve.values.size() == 1 || StaysNear(curve, base, tolerance)) return track;

  const std::size_t count = curve.values.size();
  CodedTrack reduced = track;
  std::vector<Value> exact(count);
  std::vector<Value> rounded(count);
  track.times = curve.times;
  track.keys.resize(count);
  for (std::size_t key = 0; key < count; ++key) {
    exact[key] = OffsetFrom(channel, base, curve.values[key]);
    track.keys[key] = InSteps(channel, exact[key], track.step);
    rounded[key] = ValueOf(channel, track.keys[key], track.step);
  }
  const KeyReducer reducer(curve, exact, rounded, tolerance);
  reduced.times.reserve(count);
  reduced.keys.reserve(count);
  for (std::size_t key = 0; key < count; key = reducer.NextKey(key)) {
    reduced.times.push_back(track.times[key]);
    reduced.keys.push_back(track.keys[key]);
  }
  return IsSmaller(reduced, track) ? std::move(reduced) : std::move(track);
}

}  // namespace galley::animation
