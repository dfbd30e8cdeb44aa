// Spells an object as the lines of an actor, and marks each so that a later run can tell whose it is.
//
//   position = [4, 0, -2.5]  # placed 3fa9c1
//   mesh = "asset:…"  # placed 81d2e0 (Tree)
//
// The digits are a hash of the value as it was placed. While they fit the value, the line is the scene's.
// Once someone changes the value or removes the mark, it is theirs. Since the mark is on the value's own
// line, moving an object changes only that line, and a merge cannot part the two.
#pragma once

#include "kinds/placements/canonical.h"

namespace galley::placements {

/// The names of a dotted key.
using KeyPath = std::vector<std::string>;

struct ActorLine {
  KeyPath key;
  std::string value;  ///< As TOML. It is empty for the line of the body, whose id only the caller knows.
};

std::vector<ActorLine> LinesOf(const Object& object);

std::string KeyText(std::span<const std::string> key);

/// Returns the digits of a value's mark. Blanks within a list make no difference.
std::string DigitsOf(std::string_view value);

/// Returns what follows the digits on the line of a body.
std::string LabelOf(const Body& body);

struct Mark {
  std::string_view digits;
  std::string_view rest;  ///< A body's label, or what someone has added to the comment.

  /// Returns nothing if the comment is no mark.
  static std::optional<Mark> In(std::string_view comment);

  /// Returns a value followed by its mark.
  static std::string After(std::string_view value, std::string_view rest);
};

}  // namespace galley::placements
