#include "kinds/raw/fonts.h"

#include <algorithm>
#include <array>

#include "base/big_endian.h"
#include "base/byte_io.h"
#include "base/try.h"

namespace galley {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeaderSize = 12;

bool HasAllTables(ByteSpan file, std::size_t start) {
  constexpr std::size_t kRecordSize = 16;
  if (!InBounds(start, kHeaderSize, file.size())) return false;
  const std::size_t count = BigEndianAt(file, start + 4, 2);
  if (!InBounds(start + kHeaderSize, count * kRecordSize, file.size())) return false;
  for (std::size_t i = 0, at = start + kHeaderSize; i < count; ++i, at += kRecordSize) {
    if (!InBounds(BigEndianAt(file, at + 8, 4), BigEndianAt(file, at + 12, 4), file.size())) return false;
  }
  return true;
}

bool HasAllFonts(ByteSpan file) {
  const std::uint64_t count = BigEndianAt(file, 8, 4);
  if (!InBounds(kHeaderSize, 4 * count, file.size())) return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (!HasAllTables(file, BigEndianAt(file, kHeaderSize + 4 * i, 4))) return false;
  }
  return true;
}

bool IsWholeFont(ByteSpan file, std::string_view tag) {
  if (file.size() < kHeaderSize) return false;
  if (tag.starts_with("wOF")) return BigEndianAt(file, 8, 4) <= file.size();
  return tag == "ttcf" ? HasAllFonts(file) : HasAllTables(file, 0);
}

}  // namespace

Status CheckFontIsWhole(ByteSpan file) {
  constexpr std::array kTags = {"\0\1\0\0"sv, "true"sv, "OTTO"sv, "ttcf"sv, "wOFF"sv, "wOF2"sv};
  const std::string_view tag = AsText(file).substr(0, 4);
  const bool is_font =
      std::ranges::any_of(kTags, [&](std::string_view each) { return each.starts_with(tag); });
  if (!is_font || IsWholeFont(file, tag)) return {};
  return Invalid("the font is cut short", "copy or export it again");
}

}  // namespace galley
