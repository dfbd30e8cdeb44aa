#include "kinds/mesh/worker/collada/curve.h"

#include <cassert>

#include "base/try.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kUnreadInterpolations{Omission::Weight::kWarning,
                                         "keys of these kinds are joined by straight lines",
                                         "export with baked animation"};
constexpr Omission kUnreadBehaviors{Omission::Weight::kWarning,
                                    "curves hold their first and last values, and do not go on in these ways",
                                    "export with baked animation"};

double Bezier(double start, double out, double in, double end, double along) {
  const double left = 1 - along;
  return left * left * (left * start + 3 * along * out) + along * along * (3 * left * in + along * end);
}

/// Returns how far along a span the curve is at a time. The times are shares of the span, from 0 to 1.
double SolveForTime(double out_time, double in_time, double time) {
  constexpr int kHalvings = 30;
  double low = 0;
  double high = 1;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (Bezier(0, out_time, in_time, 1, middle) < time ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace

Result<Curve> Curve::Read(Document& document, Element sampler) {
  Curve curve;
  GALLEY_ASSIGN(const Element input, SourceOf(document, sampler, "INPUT"));
  GALLEY_ASSIGN(const Element output, SourceOf(document, sampler, "OUTPUT"));
  GALLEY_ASSIGN(NumberTable times, ReadNumbers(document, input));
  GALLEY_ASSIGN(curve.values_, ReadNumbers(document, output));
  curve.times_ = std::move(times.numbers);
  if (curve.IsEmpty()) return curve;
  if (curve.values_.RowCount() < curve.times_.size())
    return document.Damaged(sampler, "an animation has fewer values than keys");
  curve.values_.numbers.resize(curve.times_.size() * curve.Width());
  const auto is_finite = [](float number) { return std::isfinite(number); };
  if (!std::ranges::all_of(curve.times_, is_finite) || !std::ranges::all_of(curve.values_.numbers, is_finite))
    return document.Damaged(sampler, "a key is NaN or infinite");
  if (!std::ranges::is_sorted(curve.times_))
    return document.Damaged(sampler, "the times of an animation's keys do not rise");
  for (const char* name : {"pre_behavior", "post_behavior"}) {
    const std::string_view behavior = AttributeOf(sampler, name);
    if (!behavior.empty() && behavior != "CONSTANT" && behavior != "UNDEFINED")
      document.Model().Report(kUnreadBehaviors, behavior);
  }
  GALLEY_TRY(curve.ReadSpans(document, sampler));
  return curve;
}

Status Curve::ReadSpans(Document& document, Element sampler) {
  std::vector<std::string_view> names;
  if (const Element input = InputOf(document, sampler, "INTERPOLATION")) {
    GALLEY_ASSIGN(const Element source, SourceOf(document, input));
    names = ReadNames(document, source);
  }
  names.resize(times_.size(), names.empty() ? "LINEAR" : std::string_view(names.back()));
  std::vector<bool> is_hermite;
  is_hermite.reserve(names.size());
  for (const std::string_view name : names) is_hermite.push_back(name == "HERMITE");
  GALLEY_ASSIGN(in_, ReadHandles(document, InputOf(document, sampler, "IN_TANGENT"), is_hermite, false));
  GALLEY_ASSIGN(out_, ReadHandles(document, InputOf(document, sampler, "OUT_TANGENT"), is_hermite, true));
  for (const std::string_view name : names) {
    const bool is_cubic = name == "BEZIER" || name == "HERMITE";
    const bool has_handles = !in_.empty() && !out_.empty();
    // Exporters that sample every frame may still call the keys cubic, and give no tangents.
    const bool is_unread = is_cubic ? !has_handles && InputOf(document, sampler, "IN_TANGENT")
                                    : name != "STEP" && name != "LINEAR";
    if (is_unread) document.Model().Report(kUnreadInterpolations, name);
    spans_.push_back(name == "STEP" ? Span::kStep : is_cubic && has_handles ? Span::kCubic : Span::kLinear);
  }
  // Any other input only helps an editor to keep the tangents in line.
  document.Children(sampler, "input");
  return {};
}

/// A tangent is a time and a value, or in older files only a value, which then lies a third of the way along
/// its span. A Bezier key gives the control point itself, and a Hermite key three times the way to it.
/// Returns none unless there is a tangent for each value.
Result<std::vector<Curve::Handle>> Curve::ReadHandles(Document& document, Element input,
                                                      const std::vector<bool>& is_hermite,
                                                      bool is_out) const {
  std::vector<Handle> handles;
  if (!input) return handles;
  GALLEY_ASSIGN(const Element source, SourceOf(document, input));
  GALLEY_ASSIGN(const NumberTable table, ReadNumbers(document, source));
  const bool has_times = table.numbers.size() == 2 * values_.numbers.size();
  if (!has_times && table.numbers.size() != values_.numbers.size()) return handles;
  const double third = (is_out ? 1.0 : -1.0) / 3;
  for (std::size_t i = 0; i < values_.numbers.size(); ++i) {
    const std::size_t key = i / Width();
    const std::size_t other =
        is_out ? std::min(key + 1, times_.size() - 1) : std::max<std::size_t>(key, 1) - 1;
    const double time = times_[key];
    Handle handle{time + (times_[other] - time) / 3, table.numbers[has_times ? 2 * i + 1 : i]};
    if (has_times) handle.time = table.numbers[2 * i];
    if (is_hermite[std::min(key, other)])
      handle = {has_times ? time + handle.time * third : handle.time,
                values_.numbers[i] + handle.value * third};
    handles.push_back(handle);
  }
  return handles;
}

bool Curve::IsConstant() const {
  const std::span<const float> values = values_.numbers;
  if (IsEmpty()) return true;
  if (!std::ranges::equal(values.subspan(Width()), values.first(values.size() - Width()))) return false;
  for (std::size_t i = 0; i + Width() < values.size(); ++i) {
    if (spans_[i / Width()] == Span::kCubic &&
        (out_[i].value != values[i] || in_[i + Width()].value != values[i]))
      return false;
  }
  return true;
}

void Curve::Sample(double time, std::span<double> value) const {
  assert(!IsEmpty() && value.size() == Width());
  const auto next =
      static_cast<std::size_t>(std::upper_bound(times_.begin(), times_.end(), time) - times_.begin());
  const std::size_t key = std::max<std::size_t>(next, 1) - 1;
  std::ranges::copy(values_.Row(key), value.begin());
  if (next == 0 || next == times_.size() || spans_[key] == Span::kStep || time == times_[key]) return;
  const auto share = [&](double at) {
    return std::clamp((at - times_[key]) / (double{times_[next]} - times_[key]), 0.0, 1.0);
  };
  for (std::size_t i = 0; i < value.size(); ++i) {
    const double end = values_.Row(next)[i];
    if (spans_[key] == Span::kLinear) {
      value[i] += (end - value[i]) * share(time);
      continue;
    }
    const Handle& out = out_[key * Width() + i];
    const Handle& in = in_[next * Width() + i];
    value[i] = Bezier(value[i], out.value, in.value, end,
                      SolveForTime(share(out.time), share(in.time), share(time)));
  }
}

void Curve::AddTimes(std::vector<double>& times) const {
  constexpr double kJumpSeconds = 5e-4;
  for (std::size_t key = 0; key < times_.size(); ++key) {
    times.push_back(times_[key]);
    const bool jumps = key > 0 && (spans_[key - 1] == Span::kStep || times_[key - 1] == times_[key]) &&
                       !std::ranges::equal(values_.Row(key - 1), values_.Row(key));
    if (jumps) times.push_back(times_[key] - kJumpSeconds);
  }
}

void Curve::MendHandlesOfAngle() {
  constexpr double kDegreesPerRadian = 180 / std::numbers::pi;
  if (in_.empty() || out_.empty()) return;
  // A key's value lies between its two handles, so the right unit is the one that puts them nearer to it.
  const auto distance = [&](double scale) {
    double sum = 0;
    for (std::size_t i = 0; i < in_.size(); ++i)
      sum += std::abs((in_[i].value + out_[i].value) / 2 * scale - values_.numbers[i]);
    return sum;
  };
  if (!(distance(kDegreesPerRadian) < distance(1))) return;
  for (std::vector<Handle>* handles : {&in_, &out_}) {
    for (Handle& handle : *handles) handle.value *= kDegreesPerRadian;
  }
}

}  // namespace galley::mesh::collada
