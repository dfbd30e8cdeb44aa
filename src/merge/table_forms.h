// TOML has three forms for a table, and one file may use only one of them for each:
//
//   [actors.properties]        properties.health = 20        properties = { health = 20 }
//   health = 20
//
// So the lines of two sides that use different forms cannot simply be put together.
#pragma once

#include "merge/document.h"
#include "merge/sides.h"

namespace galley::merge {

/// Rewrites the three tables at `path` so that their entries and children can be merged one by one. It only
/// touches what both sides have changed, and keeps its values and comments.
///
/// - A table whose form differs between the files is given dotted keys in all three.
/// - Dotted keys that must be kept or dropped together are fused into one entry. That is so if one side has
///   deleted a switch, or has a plain value where the other has a table.
void ReconcileForms(const KeyPath& path, const Sides<Table*>& tables);

}  // namespace galley::merge
