// Decides which table of one file is which table of another.
#pragma once

#include "merge/alignment.h"
#include "merge/document.h"

namespace galley::merge {

/// Returns an element for each child of the three tables, which are at `path`.
///
/// A plain table is known by its path, a loose comment by its text, and an actor by its id. Any other item is
/// the item of the base that has the same values, or else the same label, or else the most values in common.
/// Two new items are one if they have the same label, or have none and the same values.
Sides<std::vector<Element>> MatchChildren(const KeyPath& path, const Sides<Table*>& parents);

}  // namespace galley::merge
