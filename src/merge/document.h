// A TOML file as a tree of pieces of text, from which it can be written again as it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace galley::merge {

using KeyPath = std::vector<std::string>;

KeyPath Joined(KeyPath first, const KeyPath& second);
bool StartsWith(const KeyPath& path, const KeyPath& start);

/// The path as a dotted key, with quotes where it needs them.
std::string KeyText(const KeyPath& path);

/// A `key = value`, a table's header, or an item of an array. With no key, it is a loose comment: one that
/// stands above nothing, and so stays where it is when its neighbours come and go.
/// Its text is its strings, in the order in which they are declared.
struct Entry {
  KeyPath key;
  std::string gap;       ///< The blank lines above it.
  std::string comments;  ///< The comment lines right above it.
  std::string head;      ///< All that precedes the value on its line, or a header with its brackets.
  std::string value;
  std::string trailing;  ///< The blanks and the comment that follow the value.
  std::string line_end;

  /// True if `value` holds whole lines, which set everything below `key` and are merged as one.
  bool is_fused = false;

  bool IsLooseComment() const { return key.empty(); }
  bool IsInlineTable() const { return !is_fused && value.starts_with('{'); }
  std::string TrailingComment() const;
  std::string Text() const { return gap + comments + head + value + trailing + line_end; }

  friend bool operator==(const Entry&, const Entry&) = default;
};

/// The root, a `[table]`, an item of an `[[array]]`, or a loose comment between those.
///
/// Only the root and the items have children. So `[actors.properties]` is a child of its actor, but
/// `[settings.mobile]` and `[settings]` are both children of the root.
struct Table {
  Entry header;  ///< Its key is the path from the parent.
  bool is_item = false;
  std::vector<Entry> entries;
  std::vector<Table> children;

  std::string Text() const;

  friend bool operator==(const Table&, const Table&) = default;
};

/// What is true of a file as a whole, and is left out of its tree.
struct FileStyle {
  bool has_bom = false;
  bool is_crlf = false;  ///< Every line ends with CRLF, which the tree has as LF.
  bool lacks_last_line_end = false;
  std::string first_gap;  ///< The blank lines with which the file starts.
  std::string last_gap;

  /// Turns the text of a tree into that of a file.
  std::string Apply(std::string_view text) const;
};

struct Document {
  Table root;
  FileStyle style;
};

bool HasOnlyCrlf(std::string_view text);

/// `text` must be valid TOML.
Document ReadDocument(std::string_view text);

/// The members of an inline table, as entries that have no line ends.
Table ReadInlineTable(std::string_view value);

}  // namespace galley::merge
