// One number over time, as FBX stores it: keys that are stepped, linear, or cubic with weighted tangents.
#pragma once

#include "kinds/mesh/fbx/keys.h"

namespace galley::mesh::fbx {

class Curve {
 public:
  /// Fails if the keys are damaged. A curve may have no keys.
  static Result<Curve> Read(const Record& record, double ticks_per_second);

  bool IsEmpty() const { return keys_.empty(); }
  bool IsConstant() const;

  /// These need a key.
  double At(double seconds) const;
  double Start() const { return keys_.front().time; }
  double End() const { return keys_.back().time; }

  /// True if the curve goes on changing before its first key or after its last.
  bool GoesOn() const { return before_.rule != Rule::kHold || after_.rule != Rule::kHold; }

  /// Adds each key's time, and a time just beside each jump.
  void AddTimes(std::vector<double>& times) const;

 private:
  /// What a curve does beyond one of its ends. The values are the letters that files use.
  enum class Rule : char { kHold = 'C', kKeepSlope = 'K', kRepeat = 'R', kMirror = 'M', kRepeatAndAdd = 'A' };

  struct Extrapolation {
    Rule rule = Rule::kHold;
    std::int64_t repeats = -1;  ///< A negative count has no end.
  };

  static Extrapolation ReadExtrapolation(const Record& record);
  double Between(double seconds) const;
  double Beyond(double seconds) const;

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
};

}  // namespace galley::mesh::fbx
