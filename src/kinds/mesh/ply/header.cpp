#include "kinds/mesh/ply/header.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/classic/lines.h"

namespace galley::mesh::ply {
namespace {

using classic::TakeWord;

std::optional<NumberType> TypeCalled(std::string_view name) {
  if (name == "float" || name == "float32") return NumberType{NumberType::Form::kFloat, 4};
  if (name == "double" || name == "float64") return NumberType{NumberType::Form::kFloat, 8};
  const auto form = name.starts_with('u') ? NumberType::Form::kUnsigned : NumberType::Form::kSigned;
  if (name.starts_with('u')) name.remove_prefix(1);
  if (name == "char" || name == "int8") return NumberType{form, 1};
  if (name == "short" || name == "int16") return NumberType{form, 2};
  if (name == "int" || name == "int32") return NumberType{form, 4};
  if (name == "int64") return NumberType{form, 8};
  return std::nullopt;
}

// Each of these takes what follows its keyword, and returns false if that cannot be read.

bool ReadFormat(std::string_view rest, Header& header) {
  const std::string_view name = TakeWord(rest);
  header.encoding = name == "binary_little_endian" ? Encoding::kLittleEndian
                    : name == "binary_big_endian"  ? Encoding::kBigEndian
                                                   : Encoding::kText;
  return header.encoding != Encoding::kText || name == "ascii";
}

bool ReadElement(std::string_view rest, Header& header) {
  Element& element = header.elements.emplace_back(Element{std::string(TakeWord(rest))});
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), element.count);
  return error == std::errc() && end == rest.data() + rest.size();
}

bool ReadProperty(std::string_view rest, Header& header) {
  Property property;
  std::string_view word = TakeWord(rest);
  if (word == "list") {
    property.count_type = TypeCalled(TakeWord(rest));
    if (!property.count_type) return false;
    word = TakeWord(rest);
  }
  const std::optional<NumberType> type = TypeCalled(word);
  if (!type || rest.empty() || header.elements.empty()) return false;
  property.type = *type;
  property.name = rest;
  header.elements.back().properties.push_back(std::move(property));
  return true;
}

/// Any other line is a comment, whether or not it says so.
bool ReadLine(std::string_view rest, Header& header) {
  const std::string_view keyword = TakeWord(rest);
  if (keyword == "format") return ReadFormat(rest, header);
  if (keyword == "element") return ReadElement(rest, header);
  if (keyword == "property") return ReadProperty(rest, header);
  if (keyword == "comment" && AsciiLower(TakeWord(rest)) == "texturefile" && !rest.empty())
    header.texture_files.emplace_back(classic::Unquoted(rest));
  return true;
}

}  // namespace

Error Damaged(std::string_view cause) {
  return Invalid(fmt::format("the PLY file is damaged or cut short: {}", cause), "export the model again");
}

Result<Header> ParseHeader(std::string_view file) {
  GALLEY_TRY(classic::CheckNotUtf16(file));
  Header header{.body = WithoutBom(file)};
  if (AsciiLower(header.body.substr(0, 3)) != "ply")
    return Invalid("this is not a PLY file", "export the model again");
  // Binary data may start with any byte, so each line is taken to end as the first one does.
  const char line_end =
      header.body.substr(3).starts_with('\r') && !header.body.substr(3).starts_with("\r\n") ? '\r' : '\n';
  for (std::string_view line; line != "end_header";) {
    if (header.body.empty()) return Damaged("its header has no end");
    const std::size_t size = std::min(header.body.find(line_end), header.body.size() - 1) + 1;
    line = classic::Trimmed(header.body.substr(0, size));
    header.body.remove_prefix(size);
    ++header.line_count;
    if (ReadLine(line, header)) continue;
    Error error = Damaged('"' + classic::Excerpt(line) + "\" cannot be read");
    error.line = header.line_count;
    return error;
  }
  return header;
}

}  // namespace galley::mesh::ply
