// Says where each table, key, value and comment of a TOML file is, so that the file can be edited as text and
// all else in it stays as its author wrote it.
//
//   # The guard at the gate.         the section's `comments`
//   [[actors]]                       its `header`
//   # Faces the road.                an entry's `comments`
//   position = [1, 0, 2]  # placed   its `whole`, which holds its `value` and its `trailing_comment`
//
// These functions take time in proportion to the text. It should be valid TOML, since they check nothing.
// Of other text they give an outline that means little, but whose ranges are still within it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// The bytes from `begin` up to, and not including, `end`. An empty range still says where its text would go.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool IsEmpty() const { return begin == end; }
  std::string_view Of(std::string_view text) const { return text.substr(begin, end - begin); }
};

/// One `key = value`.
struct TomlEntry {
  /// The names of the dotted key, with quotes and escapes resolved.
  std::vector<std::string> key;
  /// The comment lines right above the entry, with no blank line among them. They end where `whole` begins.
  TextRange comments;
  /// From the start of the entry's first line to after the line end of its last, if the file has one there.
  TextRange whole;
  TextRange value;
  /// From the `#` after the value to before the line end. With no comment, it is empty and at `value.end`.
  TextRange trailing_comment;
};

/// The root table, or a header and all that follows it up to the next section.
struct TomlSection {
  /// The names in the header. Empty for the root.
  std::vector<std::string> path;
  /// Whether the header has two brackets, as in `[[actors]]`.
  bool is_array_item = false;
  /// From `comments.begin` to where the next section begins. So it ends with any blank lines, and with any
  /// comments that are not right above the next header.
  TextRange whole;
  /// The comment lines right above the header, with no blank line among them.
  TextRange comments;
  /// The header's line, with its trailing comment and line end. Empty for the root.
  TextRange header;
  std::vector<TomlEntry> entries;

  /// Where a new last entry goes. In a file with no last line end, that may be in the middle of a line.
  std::size_t EndOfEntries() const { return entries.empty() ? header.end : entries.back().whole.end; }
};

/// The sections in the file's order. The first is always the root, which begins after any byte order mark.
/// Each of the others begins where the one before it ends, and the last ends with the text.
std::vector<TomlSection> OutlineToml(std::string_view text);

/// The members of the inline table that is at `value` in `text`. A member's `whole` runs from its key to the
/// end of its value, and it has no comments.
std::vector<TomlEntry> OutlineInlineTable(std::string_view text, TextRange value);

/// The items of the array that is at `value` in `text`, without the commas, blanks and comments between them.
std::vector<TextRange> OutlineArray(std::string_view text, TextRange value);

}  // namespace galley
