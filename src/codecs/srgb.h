#pragma once

namespace galley {

/// The fifth root is by Newton's method, since std::pow differs between machines.
inline float SrgbToLinear(float encoded) {
  if (encoded <= 0.04045F || encoded >= 1) return encoded >= 1 ? encoded : encoded / 12.92F;
  const double base = (encoded + 0.055) / 1.055;
  double root = 1;
  for (int step = 0; step < 12; ++step) root = (4 * root + base * base / (root * root * root * root)) / 5;
  return static_cast<float>(base * base * root);
}

}  // namespace galley
