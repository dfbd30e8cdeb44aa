// One number over time, as FBX stores it: keys that are stepped, linear, or cubic with weighted tangents.
#pragma once

#include "kinds/mesh/worker/assimp/fbx/records.h"

namespace galley::fbx {

class Curve {
 public:
  /// Nothing but an error if the keys are damaged. A curve may have no keys.
  static Result<Curve> Read(const Record& record, double ticks_per_second);

  bool IsEmpty() const { return keys_.empty(); }
  bool IsConstant() const;

  /// It holds its first value before its first key, and its last after its last. Needs a key.
  double At(double seconds) const;
  double Start() const { return keys_.front().time; }
  double End() const { return keys_.back().time; }

  /// Adds each key's time, and a time just beside each jump.
  void AddTimes(std::vector<double>& times) const;

 private:
  struct Tangent {
    double slope = 0;
    double weight = 1.0 / 3;  ///< How far into the span its handle reaches.
  };

  struct Key {
    double time = 0;
    double value = 0;
    std::uint32_t flags = 0;
    Tangent in;
    Tangent out;
  };

  void ReadAttributes(const Record& record);
  double AutomaticSlope(std::size_t index) const;

  std::vector<Key> keys_;
};

}  // namespace galley::fbx
