// Merges the keys of one table.
#pragma once

#include "merge/document.h"
#include "merge/pieces.h"
#include "merge/sides.h"

namespace galley::merge {

/// Where in the file something is.
struct Place {
  KeyPath path;      ///< From the root.
  std::string item;  ///< How a message names the item that it is in. Empty outside all items.
  KeyPath in_item;   ///< From that item, or from the root.

  Place Below(const KeyPath& key) const { return {Joined(path, key), item, Joined(in_item, key)}; }

  /// `what` continues a sentence whose subject is this place.
  Conflict ConflictThat(std::string_view what) const;

  /// The piece for something that one side deleted, and the other changed into `text`.
  Piece DeletedAndChanged(const std::string& text, bool ours_has_it) const;
};

/// Merges a key or a header that both sides have. If both added it, `base` is an empty entry.
Piece MergeEntry(const Place& place, const Entry& base, const Entry& ours, const Entry& theirs);

/// Returns a piece for each entry that remains in the table at `place`.
std::vector<Piece> MergeEntries(const Place& place, const Sides<Table*>& tables);

}  // namespace galley::merge
