// Vertices are stored as floats and worked on as doubles, whose range keeps a cross product of any two
// finite floats finite. Only operations that IEEE 754 rounds exactly are used, so every CPU agrees.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace galley {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(Vector a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
  friend bool operator==(Vector, Vector) = default;
};

template <typename Number, std::size_t Size>
Vector Widen(const std::array<Number, Size>& value) {
  return {value[0], value[1], value[2]};
}

/// False for NaN too.
inline bool FitsFloat(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max();
}

inline bool FitsFloat(Vector v) {
  return FitsFloat(v.x) && FitsFloat(v.y) && FitsFloat(v.z);
}

/// Adding zero turns -0 into 0, so that equal values have equal bytes and weld.
inline Float3 Narrow(Vector v) {
  return {static_cast<float>(v.x) + 0.0F, static_cast<float>(v.y) + 0.0F, static_cast<float>(v.z) + 0.0F};
}

inline Float4 Narrow(Vector v, float w) {
  const Float3 xyz = Narrow(v);
  return {xyz[0], xyz[1], xyz[2], w};
}

/// Component by component.
inline Vector Times(Vector a, Vector b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

inline double Dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Vector Cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double Length(Vector v) {
  return std::sqrt(Dot(v, v));
}

/// Zero for a vector that has no direction or is not finite.
inline Vector Normalized(Vector v) {
  const double length = Length(v);
  return length > 0 && std::isfinite(length) ? v * (1 / length) : Vector{};
}

/// The direction of `v` within the plane that the unit vector `normal` stands on.
inline Vector AlongPlane(Vector v, Vector normal) {
  return Normalized(v - normal * Dot(v, normal));
}

/// Abramowitz and Stegun 4.4.45, within 0.00007 radians. The C library's acos differs between systems.
inline double ArcCosine(double cosine) {
  const double x = std::min(std::abs(cosine), 1.0);
  const double angle = std::sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.0742610 - x * 0.0187293)));
  return cosine < 0 ? std::numbers::pi - angle : angle;
}

inline Vector AnyPerpendicular(Vector normal) {
  return AlongPlane(std::abs(normal.x) < 0.9 ? Vector{1, 0, 0} : Vector{0, 0, 1}, normal);
}

}  // namespace galley
