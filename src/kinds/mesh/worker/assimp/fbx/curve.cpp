#include "kinds/mesh/worker/assimp/fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/try.h"

namespace galley::fbx {
namespace {

constexpr std::uint32_t kStepped = 0x2;
constexpr std::uint32_t kCubic = 0x8;
constexpr std::uint32_t kTakesNextValue = 0x100;  // Of a stepped key.
constexpr std::uint32_t kGivenSlopes = 0x400;
constexpr std::uint32_t kNeverOvershoots = 0x4000;
constexpr std::uint32_t kWeightedOut = 0x1000000;
constexpr std::uint32_t kWeightedNextIn = 0x2000000;

constexpr double kJumpSeconds = 1e-3;

/// Four for each run of keys: the slope out, the next key's slope in, two weights, and a velocity.
std::vector<float> AttributeNumbers(const Record& record) {
  // Text has each float's bits as an integer, but for the oldest files.
  const Value& array = record.At(0);
  const bool has_bits = array.type == '*' && array.bytes.find('.') == std::string_view::npos;
  std::vector<float> numbers;
  if (has_bits) {
    for (const std::int64_t bits : record.Integers())
      numbers.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  } else {
    for (const double number : record.Reals())
      numbers.push_back(std::abs(number) < 3e38 ? static_cast<float>(number) : 0);
  }
  return numbers;
}

double Bezier(double from, double first, double second, double to, double u) {
  const double v = 1 - u;
  return v * v * (v * from + 3 * u * first) + u * u * (3 * v * second + u * to);
}

}  // namespace

Result<Curve> Curve::Read(const Record& record, double ticks_per_second) {
  const std::vector<double> ticks = record.Child("KeyTime").Reals();
  const std::vector<double> values = record.Child("KeyValueFloat").Reals();
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!std::ranges::all_of(ticks, is_finite) || !std::ranges::all_of(values, is_finite))
    return Invalid("a key is NaN or infinite", "delete the broken key, then export again");
  if (ticks.size() != values.size() || !std::ranges::is_sorted(ticks))
    return Invalid("a curve's keys are damaged or out of order", "export the model again");
  Curve curve;
  for (std::size_t i = 0; i < ticks.size(); ++i)
    curve.keys_.push_back({ticks[i] / ticks_per_second, values[i]});
  curve.ReadAttributes(record);
  for (std::size_t i = 0; i < curve.keys_.size(); ++i) {
    Key& key = curve.keys_[i];
    if ((key.flags & (kCubic | kGivenSlopes)) == kCubic)
      key.in.slope = key.out.slope = curve.AutomaticSlope(i);
  }
  return curve;
}

void Curve::ReadAttributes(const Record& record) {
  const std::vector<std::int64_t> flags = record.Child("KeyAttrFlags").Integers();
  const std::vector<std::int64_t> lengths = record.Child("KeyAttrRefCount").Integers();
  const std::vector<float> numbers = AttributeNumbers(record.Child("KeyAttrDataFloat"));
  const auto tangent = [](float slope, bool is_weighted, std::uint32_t weight) {
    return Tangent{std::isfinite(slope) ? slope : 0,
                   is_weighted ? std::min((weight & 0xffffU) / 9999.0, 1.0) : 1.0 / 3};
  };
  std::size_t next = 0;
  for (std::size_t run = 0; run < std::min({flags.size(), lengths.size(), numbers.size() / 4}); ++run) {
    const auto weights = std::bit_cast<std::uint32_t>(numbers[run * 4 + 2]);
    for (std::int64_t i = 0; i < lengths[run] && next < keys_.size(); ++i) {
      Key& key = keys_[next++];
      key.flags = static_cast<std::uint32_t>(flags[run]);
      key.out = tangent(numbers[run * 4], (key.flags & kWeightedOut) != 0, weights);
      if (next < keys_.size())
        keys_[next].in = tangent(numbers[run * 4 + 1], (key.flags & kWeightedNextIn) != 0, weights >> 16U);
    }
  }
}

/// Files do not store these: the slope is that between the key's neighbours.
double Curve::AutomaticSlope(std::size_t index) const {
  const Key& key = keys_[index];
  const Key& before = keys_[index > 0 ? index - 1 : index];
  const Key& after = keys_[std::min(index + 1, keys_.size() - 1)];
  const double slope =
      after.time > before.time ? (after.value - before.value) / (after.time - before.time) : 0;
  if ((key.flags & kNeverOvershoots) == 0) return slope;
  const double sign = slope < 0 ? -1 : 1;
  const auto steepest = [&](double rise, double reach) {
    return reach > 0 ? std::max(sign * rise / reach, 0.0) : 0;
  };
  return sign *
         std::min({sign * slope, steepest(key.value - before.value, key.in.weight * (key.time - before.time)),
                   steepest(after.value - key.value, key.out.weight * (after.time - key.time))});
}

bool Curve::IsConstant() const {
  return std::ranges::all_of(keys_, [&](const Key& key) {
    return key.value == keys_.front().value && key.in.slope == 0 && key.out.slope == 0;
  });
}

double Curve::At(double seconds) const {
  const auto after = std::ranges::upper_bound(keys_, seconds, {}, &Key::time);
  if (after == keys_.begin()) return after->value;
  const Key& key = *(after - 1);
  if (after == keys_.end() || seconds == key.time) return key.value;
  if ((key.flags & kStepped) != 0) return (key.flags & kTakesNextValue) != 0 ? after->value : key.value;
  const double span = after->time - key.time;
  const double elapsed = (seconds - key.time) / span;
  if ((key.flags & kCubic) == 0) return key.value + (after->value - key.value) * elapsed;

  // Time is a cubic too, which rises, so halving finds the place on it.
  double u = 0.5;
  double step = 0.25;
  for (int i = 0; i < 32; ++i, step /= 2)
    u += Bezier(0, key.out.weight, 1 - after->in.weight, 1, u) < elapsed ? step : -step;
  return Bezier(key.value, key.value + key.out.slope * key.out.weight * span,
                after->value - after->in.slope * after->in.weight * span, after->value, u);
}

void Curve::AddTimes(std::vector<double>& times) const {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Key& key = keys_[i];
    times.push_back(key.time);
    if ((key.flags & kStepped) == 0 || i + 1 == keys_.size() || key.value == keys_[i + 1].value) continue;
    times.push_back((key.flags & kTakesNextValue) != 0 ? key.time + kJumpSeconds
                                                       : keys_[i + 1].time - kJumpSeconds);
  }
}

}  // namespace galley::fbx
