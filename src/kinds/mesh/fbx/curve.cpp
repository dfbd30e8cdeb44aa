#include "kinds/mesh/fbx/curve.h"

#include <algorithm>
#include <cmath>

#include "base/try.h"

namespace galley::mesh::fbx {
namespace {

constexpr double kJumpSeconds = 1e-3;

double Bezier(double from, double first, double second, double to, double u) {
  const double v = 1 - u;
  return v * v * (v * from + 3 * u * first) + u * u * (3 * v * second + u * to);
}

}  // namespace

Result<Curve> Curve::Read(const Record& record, double ticks_per_second) {
  Curve curve;
  GALLEY_ASSIGN(curve.keys_, ReadKeys(record, ticks_per_second));
  curve.before_ = ReadExtrapolation(record.Child("Pre-Extrapolation"));
  curve.after_ = ReadExtrapolation(record.Child("Post-Extrapolation"));
  return curve;
}

Curve::Extrapolation Curve::ReadExtrapolation(const Record& record) {
  const auto rule = static_cast<Rule>(record.Child("Type").At(0).Letter());
  const Record& repeats = record.Child("Repetition");
  const Extrapolation given{rule, repeats ? repeats.At(0).Integer() : -1};
  const bool repeats_keys = rule == Rule::kRepeat || rule == Rule::kMirror || rule == Rule::kRepeatAndAdd;
  return rule == Rule::kKeepSlope || (repeats_keys && given.repeats != 0) ? given : Extrapolation();
}

bool Curve::IsConstant() const {
  return std::ranges::all_of(keys_, [&](const Key& key) {
    return key.value == keys_.front().value && key.in.slope == 0 && key.out.slope == 0;
  });
}

double Curve::At(double seconds) const {
  return GoesOn() && (seconds < Start() || seconds > End()) ? Beyond(seconds) : Between(seconds);
}

double Curve::Between(double seconds) const {
  const auto after = std::ranges::upper_bound(keys_, seconds, {}, &Key::time);
  if (after == keys_.begin()) return after->value;
  const Key& key = *(after - 1);
  if (after == keys_.end() || seconds == key.time || key.span == KeySpan::kStep) return key.value;
  if (key.span == KeySpan::kEarlyStep) return after->value;
  const double span = after->time - key.time;
  const double elapsed = (seconds - key.time) / span;
  if (key.span == KeySpan::kLinear) return key.value + (after->value - key.value) * elapsed;

  // With weights, time is a cubic too. It rises, so halving finds the place on it.
  double u = elapsed;
  if (key.out.weight != Tangent().weight || after->in.weight != Tangent().weight) {
    u = 0.5;
    double step = 0.25;
    for (int i = 0; i < 32; ++i, step /= 2)
      u += Bezier(0, key.out.weight, 1 - after->in.weight, 1, u) < elapsed ? step : -step;
  }
  return Bezier(key.value, key.value + key.out.slope * key.out.weight * span,
                after->value - after->in.slope * after->in.weight * span, after->value, u);
}

double Curve::Beyond(double seconds) const {
  const bool is_before = seconds < Start();
  const auto [rule, repeats] = is_before ? before_ : after_;
  const Key& end = is_before ? keys_.front() : keys_.back();
  const double length = End() - Start();
  if (rule == Rule::kKeepSlope)
    return end.value + (is_before ? end.out : end.in).slope * (seconds - end.time);
  if (rule == Rule::kHold || length == 0) return end.value;

  // `rounds` whole repeats lie between the keys and this time. The margin keeps rounding from deciding that.
  const double distance = std::abs(seconds - end.time) / length;
  double rounds = std::floor(distance + 1e-9);
  if (repeats > 0) rounds = std::min(rounds, static_cast<double>(repeats - 1));
  const double along = std::clamp(distance - rounds, 0.0, 1.0);
  const bool runs_back = rule == Rule::kMirror && std::fmod(rounds, 2) == 0;
  const double value = Between(runs_back != is_before ? End() - along * length : Start() + along * length);
  if (rule != Rule::kRepeatAndAdd) return value;
  return value + (keys_.back().value - keys_.front().value) * (is_before ? -rounds - 1 : rounds + 1);
}

void Curve::AddTimes(std::vector<double>& times) const {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Key& key = keys_[i];
    times.push_back(key.time);
    if (i + 1 == keys_.size() || key.value == keys_[i + 1].value) continue;
    if (key.span == KeySpan::kStep) times.push_back(keys_[i + 1].time - kJumpSeconds);
    if (key.span == KeySpan::kEarlyStep) times.push_back(key.time + kJumpSeconds);
  }
}

}  // namespace galley::mesh::fbx
