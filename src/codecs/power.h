// Powers that have the same bits on every machine, which std::pow does not promise.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace galley {

/// Returns 0 unless `base` is above 0, and never more than about 2^100. The relative error is under 1e-12.
inline double Power(double base, double exponent) {
  if (!(base > 0)) return 0;
  if (exponent == 1 && base <= 1) return base;
  // The logarithm of the mantissa is twice the inverse hyperbolic tangent of this ratio.
  int whole = 0;
  const double mantissa = std::frexp(base, &whole) * std::numbers::sqrt2;
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 17; odd > 0; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
  const double logarithm = whole - 0.5 + 2 * ratio * series / std::numbers::ln2;

  const double scaled = std::clamp(exponent * logarithm, -100.0, 100.0);
  const double nearest = std::floor(scaled + 0.5);
  const double rest = (scaled - nearest) * std::numbers::ln2;
  double sum = 1;
  for (int term = 11; term > 0; --term) sum = 1 + sum * rest / term;
  return std::ldexp(sum, static_cast<int>(nearest));
}

}  // namespace galley
