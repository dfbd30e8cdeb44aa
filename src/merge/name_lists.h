// Merges lists of names, such as a sidecar's aliases, name by name.
#pragma once

#include <optional>
#include <string>

#include "merge/sides.h"

namespace galley::merge {

/// Merges the texts of three arrays of distinct strings, and keeps the comments within them. Each side's
/// additions and removals take effect. Returns nothing if a value is no such array, or if the changes clash.
///
/// With `is_set`, a value may also be one string, or be empty text, and order means nothing. Without it, the
/// sides clash if they reorder the list in two ways, or put two different names in the place of one.
std::optional<std::string> MergeNameLists(const Sides<std::string>& values, bool is_set);

/// Merges whole comment lines. Where both sides have rewritten a line, both of the new lines are kept.
std::string MergeCommentLines(const Sides<std::string>& comments);

}  // namespace galley::merge
