// Reads a `sampler`: some numbers over time, with keys that are stepped, linear or cubic.
#pragma once

#include "kinds/mesh/worker/collada/sources.h"

namespace galley::mesh::collada {

class Curve {
 public:
  /// A curve may have no keys.
  static Result<Curve> Read(Document& document, Element sampler);

  bool IsEmpty() const { return times_.empty(); }
  std::size_t Width() const { return values_.width; }
  bool IsConstant() const;
  bool IsCubic() const { return std::ranges::count(spans_, Span::kCubic) > 0; }

  /// These need a key. A curve holds its first value before its first key, and its last after its last.
  double Start() const { return times_.front(); }
  double End() const { return times_.back(); }
  void Sample(double time, std::span<double> value) const;

  /// Adds each key's time, and a time just before each jump.
  void AddTimes(std::vector<double>& times) const;

  /// Blender writes an angle in degrees, and in some versions its handles in radians. This mends those.
  void MendHandlesOfAngle();

 private:
  /// Says how the curve goes from a key to the next.
  enum class Span : std::uint8_t { kStep, kLinear, kCubic };

  /// A control point of a Bezier curve.
  struct Handle {
    double time = 0;
    double value = 0;
  };

  Status ReadSpans(Document& document, Element sampler);
  Result<std::vector<Handle>> ReadHandles(Document& document, Element input,
                                          const std::vector<bool>& is_hermite, bool is_out) const;

  std::vector<float> times_;
  NumberTable values_;
  std::vector<Span> spans_;
  std::vector<Handle> in_;  ///< One for each value, or none.
  std::vector<Handle> out_;
};

}  // namespace galley::mesh::collada
