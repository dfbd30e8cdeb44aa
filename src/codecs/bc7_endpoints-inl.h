// From the ideal ends of a line to the nearest that a mode can store.
#if defined(GALLEY_CODECS_BC7_ENDPOINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_CODECS_BC7_ENDPOINTS_INL_H
#undef GALLEY_CODECS_BC7_ENDPOINTS_INL_H
#else
#define GALLEY_CODECS_BC7_ENDPOINTS_INL_H
#endif

#include "codecs/lanes-inl.h"
#include "formats/blocks/bc7_format.h"

HWY_BEFORE_NAMESPACE();
namespace galley::HWY_NAMESPACE {

struct LineFormat {
  int endpoint_bits;
  ParityBits parity;
  int index_bits;
};

/// The least-squares line for a choice of indices. Moving its ends by `a` and `b` in one channel adds
/// `a * a * stiffness[0] + 2 * a * b * coupling + b * b * stiffness[1]` to the error.
template <int Channels>
struct IdealLine {
  Floats ends[2][Channels];
  Floats stiffness[2];
  Floats coupling;
};

template <int Channels>
struct Endpoints {
  Floats codes[2][Channels];  ///< As stored, without the parity bit.
  Floats parity[2];
};

/// The values that an endpoint's channel can take.
class EndpointGrid {
 public:
  explicit EndpointGrid(const LineFormat& format) {
    const int step = format.parity == ParityBits::kNone ? 1 : 2;
    const auto levels = static_cast<float>(step << format.endpoint_bits);
    step_ = static_cast<float>(step);
    last_code_ = static_cast<float>((1 << format.endpoint_bits) - 1);
    to_code_ = (levels - 1) / (255 * step_);
    to_value_ = 256 / levels + 256 / (levels * levels);
  }

  /// The nearest code to `value`, after a push of `bias` codes.
  HWY_INLINE Floats Code(Floats value, float parity, float bias) const {
    return Rounded(Clamped(value * Splat(to_code_) + Splat(bias - parity / 2), 0, last_code_));
  }

  /// Repeating the top bits below a code is a multiplication, rounded down.
  HWY_INLINE Floats Value(Floats code, Floats parity) const {
    return Rounded(code * Splat(step_ * to_value_) + (parity * Splat(to_value_) - Splat(255.0F / 512)));
  }

 private:
  float step_;
  float last_code_;
  float to_code_;
  float to_value_;
};

template <int Channels>
HWY_INLINE void Replace(Mask where, const Endpoints<Channels>& with, Endpoints<Channels>& endpoints) {
  for (int e = 0; e < 2; ++e) {
    endpoints.parity[e] = Select(where, with.parity[e], endpoints.parity[e]);
    for (int c = 0; c < Channels; ++c)
      endpoints.codes[e][c] = Select(where, with.codes[e][c], endpoints.codes[e][c]);
  }
}

/// Rounds the first end, then lets the second make up for that, for each choice of parity bits. `thorough`
/// rounds the first end both ways. Errors in a fourth channel count `alpha_weight` times.
template <int Channels>
HWY_NOINLINE void Quantize(const IdealLine<Channels>& line, const LineFormat& format, Floats alpha_weight,
                           bool thorough, Endpoints<Channels>& best) {
  const EndpointGrid grid(format);
  const Floats follow = line.coupling / hn::Max(line.stiffness[1], Splat(1e-3F));
  // The choices of parity bits are 00, 11, 01 and 10.
  const int begin = format.parity == ParityBits::kOnes ? 1 : 0;
  const int end = format.parity == ParityBits::kNone ? 1 : format.parity == ParityBits::kPerEndpoint ? 4 : 2;
  Floats least = Splat(0);
  for (int choice = begin; choice < end; ++choice) {
    const auto first_parity = static_cast<float>(choice & 1);
    const auto second_parity = static_cast<float>((choice & 1) ^ (choice >> 1));
    Endpoints<Channels> trial;
    trial.parity[0] = Splat(first_parity);
    trial.parity[1] = Splat(second_parity);
    Floats total = Splat(0);
    for (int c = 0; c < Channels; ++c) {
      Floats cost = Splat(0);
      for (int way = 0; way < (thorough ? 2 : 1); ++way) {
        const float bias = thorough ? 0.8F * static_cast<float>(way) - 0.4F : 0;
        const Floats first = grid.Code(line.ends[0][c], first_parity, bias);
        const Floats a = grid.Value(first, trial.parity[0]) - line.ends[0][c];
        const Floats second = grid.Code(line.ends[1][c] - a * follow, second_parity, 0);
        const Floats b = grid.Value(second, trial.parity[1]) - line.ends[1][c];
        const Floats added =
            a * (a * line.stiffness[0] + (b + b) * line.coupling) + b * b * line.stiffness[1];
        const Mask better = added < cost;
        trial.codes[0][c] = way == 0 ? first : Select(better, first, trial.codes[0][c]);
        trial.codes[1][c] = way == 0 ? second : Select(better, second, trial.codes[1][c]);
        cost = way == 0 ? added : hn::Min(added, cost);
      }
      total += c == 3 ? cost * alpha_weight : cost;
    }
    if (choice == begin) {
      best = trial;
      least = total;
    } else {
      Replace(total < least, trial, best);
      least = hn::Min(total, least);
    }
  }
}

}  // namespace galley::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
