// Merges the order of three lists whose elements have identities.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "merge/sides.h"

namespace galley::merge {

struct Element {
  /// The same in each list that has the element. Elements of one list that share it are paired in turn.
  std::string identity;
  /// Of the elements that the two sides have added at one place, lower ranks go first, and then ours.
  std::string rank;
  bool order_matters = false;
};

/// The index of one element in each list that has it.
using Indices = Sides<std::optional<std::size_t>>;

struct Alignment {
  /// Every element that either side has, in the merged order.
  std::vector<Indices> rows;
  /// True if a side has moved elements whose order matters, and the merged order does not follow it.
  bool loses_order = false;
};

/// The elements that both sides have are in our order, unless only their side has moved any. Each of the
/// others stays after the shared element that it follows on its own side.
Alignment Align(const Sides<std::vector<Element>>& lists);

}  // namespace galley::merge
