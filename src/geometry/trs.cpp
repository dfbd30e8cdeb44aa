#include "geometry/trs.h"

namespace galley {
namespace {

/// Of three unit axes at right angles. It starts from the largest component, to stay precise.
Quaternion RotationOf(Vector x, Vector y, Vector z) {
  const std::array<Quaternion, 4> scaled = {{{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y},
                                             {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
                                             {{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x},
                                             {{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z}}};
  const std::array sizes = {scaled[0].axis.x, scaled[1].axis.y, scaled[2].axis.z, scaled[3].w};
  return Normalized(scaled[static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin())]);
}

}  // namespace

Quaternion Normalized(const Quaternion& rotation) {
  const double length = std::sqrt(Dot(rotation.axis, rotation.axis) + rotation.w * rotation.w);
  return length > 0 ? Quaternion{rotation.axis * (1 / length), rotation.w / length} : Quaternion{};
}

Affine ToAffine(const JointTransform& transform) {
  const Vector axis = Widen(transform.rotation);
  const double w = transform.rotation[3];
  const double length_squared = Dot(axis, axis) + w * w;
  const Vector twice = axis * (length_squared > 0 ? 2 / length_squared : 0);
  const Vector square{axis.x * twice.x, axis.y * twice.y, axis.z * twice.z};
  const Vector mixed{axis.y * twice.z, axis.z * twice.x, axis.x * twice.y};
  const Vector turn = twice * w;
  return {Vector{1 - (square.y + square.z), mixed.z + turn.z, mixed.y - turn.y} * transform.scale[0],
          Vector{mixed.z - turn.z, 1 - (square.z + square.x), mixed.x + turn.x} * transform.scale[1],
          Vector{mixed.y + turn.y, mixed.x - turn.x, 1 - (square.x + square.y)} * transform.scale[2],
          Widen(transform.translation)};
}

JointTransform Decompose(const Affine& transform) {
  const double sign = transform.Mirrors() ? -1 : 1;
  // An axis of no length takes its direction from the others.
  Vector x = Normalized(transform.x) * sign;
  if (x == Vector{}) x = Normalized(Cross(transform.y, transform.z));
  if (x == Vector{}) x = AnyPerpendicular(Normalized(transform.y + transform.z));
  Vector y = AlongPlane(transform.y, x);
  if (y == Vector{}) y = Normalized(Cross(transform.z, x));
  if (y == Vector{}) y = AnyPerpendicular(x);
  return {Narrow(transform.origin), Narrow(RotationOf(x, y, Cross(x, y))),
          Narrow(Vector{Length(transform.x) * sign, Length(transform.y), Length(transform.z)})};
}

Matrix3x4 ToRows(const Affine& transform) {
  const std::array columns = {Narrow(transform.x), Narrow(transform.y), Narrow(transform.z),
                              Narrow(transform.origin)};
  Matrix3x4 rows{};
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = columns[i % 4][i / 4];
  return rows;
}

Affine FromRows(const Matrix3x4& rows) {
  const auto column = [&](std::size_t i) { return Vector{rows[i], rows[i + 4], rows[i + 8]}; };
  return {column(0), column(1), column(2), column(3)};
}

}  // namespace galley
