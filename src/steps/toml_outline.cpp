#include "steps/toml_outline.h"

#include <algorithm>
#include <cassert>

#include "base/text.h"
#include "steps/toml_text.h"

namespace galley {
namespace {

/// Moves forwards through TOML text, and never past its end.
class OutlineCursor {
 public:
  OutlineCursor(std::string_view text, std::size_t at) : text_(text), at_(std::min(at, text.size())) {}

  std::size_t At() const { return at_; }
  bool IsAtEnd() const { return at_ == text_.size(); }
  bool IsAtOneOf(std::string_view letters) const {
    return !IsAtEnd() && letters.find(text_[at_]) != std::string_view::npos;
  }

  bool Skip(std::string_view letters) {
    if (!IsAtOneOf(letters)) return false;
    ++at_;
    return true;
  }

  void SkipAll(std::string_view letters) {
    while (IsAtOneOf(letters)) ++at_;
  }

  void SkipUntil(std::string_view letters) {
    while (!IsAtEnd() && !IsAtOneOf(letters)) ++at_;
  }

  void SkipLine() {
    SkipUntil("\n");
    Skip("\n");
  }

  /// Passes what may stand between the items of an array or an inline table.
  void SkipSeparators() {
    for (SkipAll(" \t\r\n,"); IsAtOneOf("#"); SkipAll(" \t\r\n,")) SkipLine();
  }

  std::vector<std::string> ReadKey() {
    std::vector<std::string> names;
    if (!ReadTomlKey(text_, at_, names)) names.emplace_back();
    return names;
  }

  TextRange ReadValue() {
    const std::size_t begin = at_;
    if (IsAtOneOf("\"'")) {
      SkipString();
    } else if (IsAtOneOf("[{")) {
      SkipBrackets();
    } else {
      // A blank does not end the value, since one may stand between a date and its time.
      SkipUntil(",]}#\r\n");
      while (at_ > begin && (text_[at_ - 1] == ' ' || text_[at_ - 1] == '\t')) --at_;
    }
    return {begin, at_};
  }

  /// Reads `key = value`, and stops right after the value.
  TomlEntry ReadEntry() {
    TomlEntry entry;
    entry.whole.begin = at_;
    entry.comments = {at_, at_};
    entry.key = ReadKey();
    Skip("=");
    SkipAll(" \t");
    entry.value = ReadValue();
    entry.trailing_comment = {at_, at_};
    entry.whole.end = at_;
    return entry;
  }

 private:
  void SkipString() { at_ = std::min(EndOfTomlString(text_, at_) + 1, text_.size()); }

  void SkipBrackets() {
    std::size_t depth = 0;
    do {
      if (IsAtOneOf("\"'")) {
        SkipString();
      } else if (IsAtOneOf("#")) {
        SkipLine();
      } else {
        if (IsAtOneOf("[{")) ++depth;
        if (IsAtOneOf("]}")) --depth;
        ++at_;
      }
    } while (depth > 0 && !IsAtEnd());
  }

  std::string_view text_;
  std::size_t at_;
};

/// `comments` ends at the start of the header's line, and `cursor` is at its first bracket.
TomlSection ReadHeaderLine(OutlineCursor& cursor, TextRange comments) {
  TomlSection section;
  cursor.Skip("[");
  section.is_array_item = cursor.Skip("[");
  section.path = cursor.ReadKey();
  cursor.SkipLine();
  section.whole.begin = comments.begin;
  section.comments = comments;
  section.header = {comments.end, cursor.At()};
  return section;
}

/// `comments` ends at the start of the entry's line, and `cursor` is at its key.
TomlEntry ReadEntryLines(OutlineCursor& cursor, TextRange comments) {
  TomlEntry entry = cursor.ReadEntry();
  cursor.SkipAll(" \t");
  if (cursor.IsAtOneOf("#")) {
    entry.trailing_comment.begin = cursor.At();
    cursor.SkipUntil("\r\n");
    entry.trailing_comment.end = cursor.At();
  }
  cursor.SkipLine();
  entry.comments = comments;
  entry.whole = {comments.end, cursor.At()};
  return entry;
}

/// Calls `read` with the cursor at each item between the brackets of `value`.
template <typename Read>
void ForEachItemInBrackets(std::string_view text, TextRange value, const Read& read) {
  assert(value.begin <= value.end && value.end <= text.size());
  OutlineCursor cursor(text.substr(0, value.end), value.begin + 1);
  for (cursor.SkipSeparators(); !cursor.IsAtEnd() && !cursor.IsAtOneOf("]}"); cursor.SkipSeparators())
    read(cursor);
}

}  // namespace

std::vector<TomlSection> OutlineToml(std::string_view text) {
  OutlineCursor cursor(text, text.size() - WithoutBom(text).size());
  std::vector<TomlSection> sections(1);
  sections[0].whole = sections[0].comments = sections[0].header = {cursor.At(), cursor.At()};
  std::size_t first_comment = cursor.At();
  while (!cursor.IsAtEnd()) {
    const TextRange comments = {first_comment, cursor.At()};
    cursor.SkipAll(" \t");
    if (cursor.IsAtOneOf("#")) {
      cursor.SkipLine();
      continue;
    }
    if (cursor.IsAtEnd() || cursor.IsAtOneOf("\r\n")) {
      cursor.SkipLine();
    } else if (cursor.IsAtOneOf("[")) {
      sections.back().whole.end = comments.begin;
      sections.push_back(ReadHeaderLine(cursor, comments));
    } else {
      sections.back().entries.push_back(ReadEntryLines(cursor, comments));
    }
    first_comment = cursor.At();
  }
  sections.back().whole.end = text.size();
  return sections;
}

std::vector<TomlEntry> OutlineInlineTable(std::string_view text, TextRange value) {
  std::vector<TomlEntry> members;
  ForEachItemInBrackets(text, value, [&](OutlineCursor& cursor) { members.push_back(cursor.ReadEntry()); });
  return members;
}

std::vector<TextRange> OutlineArray(std::string_view text, TextRange value) {
  std::vector<TextRange> items;
  ForEachItemInBrackets(text, value, [&](OutlineCursor& cursor) { items.push_back(cursor.ReadValue()); });
  return items;
}

}  // namespace galley
