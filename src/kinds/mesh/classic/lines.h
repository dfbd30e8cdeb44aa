// Splits the text of a model into lines and words, without copying it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "galley/job.h"

namespace galley::mesh::classic {

/// Spaces, tabs, line ends and the other control characters all separate words.
inline bool IsBlank(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

inline void SkipBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

inline std::string_view Trimmed(std::string_view text) {
  SkipBlanks(text);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes the first word, and the blanks after it, off `text`, which must not start with a blank.
inline std::string_view TakeWord(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && !IsBlank(text[size])) ++size;
  const std::string_view word(text.data(), size);
  text.remove_prefix(size);
  SkipBlanks(text);
  return word;
}

std::size_t CountWords(std::string_view text);

/// Returns `text` without the double quotes around it, if it has them.
std::string_view Unquoted(std::string_view text);

/// Returns the start of `text` as valid UTF-8, short enough for a message.
std::string Excerpt(std::string_view text);

/// Says which backslashes at the end of a line join the next line to it. None does so in a comment.
enum class Continuation : std::uint8_t {
  kNone,
  kAfterBlank,  ///< Only one that stands alone, because the path of a folder ends in a backslash too.
  kAny,
};

/// Reads lines that end in LF, CR LF or CR.
class LineReader {
 public:
  explicit LineReader(std::string_view text, Continuation continuation = Continuation::kNone)
      : text_(text), continuation_(continuation), next_lf_(Find('\n')), next_cr_(Find('\r')) {}

  bool IsAtEnd() const { return at_ == text_.size(); }

  /// Returns the next line, with no blanks around it. It is valid until the next call. At the end of the text
  /// it is empty.
  std::string_view Next() {
    const std::string_view line = NextUnjoined();
    return IsContinued(line) ? Join(line) : line;
  }

  /// Counts the lines that have been read, so it is the number of the latest.
  std::uint32_t LineNumber() const { return line_number_; }

  /// True if the text ended where a backslash had promised another line.
  bool IsLeftOpen() const { return is_left_open_; }

 private:
  std::size_t Find(char c) const { return std::min(text_.find(c, at_), text_.size()); }

  std::string_view NextUnjoined() {
    if (next_lf_ < at_) next_lf_ = Find('\n');
    if (next_cr_ < at_) next_cr_ = Find('\r');
    const std::size_t end = std::min(next_lf_, next_cr_);
    const std::string_view line(text_.data() + at_, end - at_);
    at_ = std::min(text_.size(), (end + 1 == next_lf_ ? next_lf_ : end) + 1);
    ++line_number_;
    return Trimmed(line);
  }

  bool IsContinued(std::string_view line) const {
    if (!line.ends_with('\\') || line.starts_with('#') || continuation_ == Continuation::kNone) return false;
    return continuation_ == Continuation::kAny || line.size() == 1 || IsBlank(line[line.size() - 2]);
  }

  std::string_view Join(std::string_view line);

  std::string_view text_;
  Continuation continuation_;
  std::size_t at_ = 0;

  // Each kind of line end is searched for again only once it has been passed, so a kind that the text does
  // not use costs one search in all.
  std::size_t next_lf_;
  std::size_t next_cr_;
  std::uint32_t line_number_ = 0;
  bool is_left_open_ = false;
  std::string joined_;
};

Status CheckNotUtf16(std::string_view text);

/// True if the last line of `text` has no line end, and is neither blank nor a comment.
bool HasUnendedLine(std::string_view text);

/// Gives a note if `HasUnendedLine`. In a format with no end mark, a last number that has lost digits looks
/// whole.
void NoteIfUnended(std::string_view text, JobContext& context);

}  // namespace galley::mesh::classic
