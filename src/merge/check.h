// A second opinion on a merge. It works from the parsed values alone, and shares no matching with the merge.
#pragma once

#include <toml++/toml.h>

#include "merge/sides.h"

namespace galley::merge {

/// Whether `merged` has each value that a side has added or both have kept, and no other. A value's key
/// includes the id of its actor. In an item that has no id, it is only checked that each new value is in some
/// item of that array, and that no value comes from nowhere.
bool HasMergedValues(const Sides<const toml::table*>& files, const toml::table& merged);

}  // namespace galley::merge
