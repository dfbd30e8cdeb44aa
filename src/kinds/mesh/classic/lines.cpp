#include "kinds/mesh/classic/lines.h"

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"

namespace galley::mesh::classic {

std::size_t CountWords(std::string_view text) {
  // Eight bytes are tested at once. `filled` has a one in the lowest bit of each byte that is not a blank,
  // and a word starts at each such byte that does not follow another.
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::size_t count = 0;
  std::uint64_t is_in_word = 0;
  for (; text.size() >= 8; text.remove_prefix(8)) {
    const auto bytes = LoadAt<std::uint64_t>(AsBytes(text), 0);
    const std::uint64_t filled = (((bytes & kOnes * 0x7f) + kOnes * (0x7f - ' ')) | bytes) >> 7U & kOnes;
    count += (filled & ~(filled << 8U | is_in_word)) * kOnes >> 56U;
    is_in_word = filled >> 56U;
  }
  for (const char c : text) {
    const std::uint64_t filled = IsBlank(c) ? 0 : 1;
    count += filled & ~is_in_word;
    is_in_word = filled;
  }
  return count;
}

std::string_view Unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string Excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return ValidUtf8(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::string_view LineReader::Join(std::string_view line) {
  joined_.clear();
  for (; IsContinued(line); line = NextUnjoined()) {
    joined_.append(line.substr(0, line.size() - 1)) += ' ';
    is_left_open_ = IsAtEnd();
  }
  return Trimmed(joined_.append(line));
}

Status CheckNotUtf16(std::string_view text) {
  return LooksLikeUtf16(text) ? Invalid("the file is UTF-16 text", "save it as UTF-8") : Status();
}

bool HasUnendedLine(std::string_view text) {
  const std::string_view last = Trimmed(text.substr(text.find_last_of("\r\n") + 1));
  return !last.empty() && !last.starts_with('#');
}

void NoteIfUnended(std::string_view text, JobContext& context) {
  if (HasUnendedLine(text))
    context.Note("its last line has no line end, so the file may be cut short",
                 "if it is whole, add a line end; otherwise export the model again");
}

}  // namespace galley::mesh::classic
