// All that the merge knows about levels, prefabs and sidecars. Each `path` runs from the file's root, and has
// no numbers for the items of arrays: ["actors", "light"].
#pragma once

#include "merge/document.h"

namespace galley::merge {

bool IsActor(const KeyPath& path);

/// What tells an item from the others of its array: an actor's id, a rule's pattern, or a scene's model and
/// collection. Empty if nothing does, as for a light.
std::string LabelOf(const KeyPath& path, const Table& item);

/// Returns the text of a light's position, which tells lights apart better than their other values do. It is
/// empty for any other item.
std::string PositionOf(const KeyPath& path, const Table& item);

/// How a message names an item, such as `the actor "crate" (0c5b1f0e-...)`.
std::string DescribeItem(const KeyPath& path, const Table& item);

/// Where both sides add tables or keys at one place, those with the lower rank go first.
std::string RankOfTable(const KeyPath& path, const Table& table);
std::string RankOfKey(const KeyPath& path);

/// True for a table that means something just by being there, as `[navmesh]` does. Deleting such a table
/// conflicts with any change to it. Deleting another table only deletes the keys that it had.
bool IsSwitch(const KeyPath& path);

/// True for a list that is known to be a set. It may also be written as one name, or be left out if empty.
bool IsSetOfNames(const KeyPath& path);

/// What to do about a conflict over this key, if there is more to say than usual.
std::string AdviceOn(const KeyPath& path);

}  // namespace galley::merge
