#pragma once

namespace galley::merge {

/// One thing as it is in each of the three files of a merge. Both sides started from `base`.
template <typename T>
struct Sides {
  T base{};
  T ours{};
  T theirs{};

  template <typename Function>
  auto Map(const Function& function) const -> Sides<decltype(function(base))> {
    return {function(base), function(ours), function(theirs)};
  }

  bool HasTwoChanges() const { return ours != base && theirs != base && ours != theirs; }

  /// The side that differs from the base, or ours if both do.
  T Changed() const { return ours == base ? theirs : ours; }
};

}  // namespace galley::merge
