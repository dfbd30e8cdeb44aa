#include "kinds/mesh/worker/assimp/ply_and_stl.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/assimp/obj_text.h"

namespace galley::assimp {
namespace {

struct PlyProperty {
  std::size_t count_size = 0;  ///< Zero unless it is a list.
  std::size_t size = 0;
};

struct PlyElement {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties;
};

using PlyWords = std::vector<std::string_view>;

/// Takes one line off `text`.
PlyWords TakeWords(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  PlyWords words;
  for (std::size_t at = line.find_first_not_of(" \t\r"); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(" \t\r", at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(" \t\r", end);
  }
  return words;
}

std::optional<std::uint64_t> CountIn(std::string_view word) {
  std::uint64_t count = 0;
  const auto read = std::from_chars(word.data(), word.data() + word.size(), count);
  return read.ec == std::errc() ? std::optional(count) : std::nullopt;
}

/// Zero for an unknown type.
std::size_t SizeOfPlyType(std::string_view type) {
  if (type.starts_with('u')) type.remove_prefix(1);
  if (type == "char" || type == "int8") return 1;
  if (type == "short" || type == "int16") return 2;
  if (type == "int" || type == "int32" || type == "float" || type == "float32") return 4;
  return type == "double" || type == "float64" ? 8 : 0;
}

bool Declare(const PlyWords& words, std::vector<PlyElement>& elements) {
  if (words[0] == "element") {
    const std::optional<std::uint64_t> count = words.size() == 3 ? CountIn(words[2]) : std::nullopt;
    if (count) elements.push_back({words[1], *count});
    return count.has_value();
  }
  const bool is_list = words.size() == 5 && words[1] == "list";
  if (elements.empty() || (!is_list && words.size() != 3)) return false;
  const PlyProperty property{is_list ? SizeOfPlyType(words[2]) : 0, SizeOfPlyType(words[words.size() - 2])};
  elements.back().properties.push_back(property);
  return property.size > 0 && is_list == (property.count_size > 0);
}

bool TakeTextItem(const PlyElement& element, std::string_view& body, std::string& plain) {
  PlyWords words;
  while (words.empty() && !body.empty()) words = TakeWords(body);
  std::size_t at = 0;
  for (const PlyProperty& property : element.properties) {
    if (at >= words.size()) return false;
    at += 1 + (property.count_size > 0
                   ? std::min<std::uint64_t>(CountIn(words[at]).value_or(words.size()), words.size())
                   : 0);
  }
  plain += fmt::format("{}\n", fmt::join(words, " "));
  return at <= words.size();
}

bool SkipBinaryItem(const PlyElement& element, bool is_big_endian, std::string_view& body) {
  for (const PlyProperty& property : element.properties) {
    if (body.size() < property.count_size) return false;
    std::uint64_t count = property.count_size > 0 ? 0 : 1;
    for (std::size_t i = 0; i < property.count_size; ++i)
      count = count << 8U | static_cast<std::uint8_t>(body[is_big_endian ? i : property.count_size - 1 - i]);
    body.remove_prefix(property.count_size);
    if (count > body.size() / property.size) return false;
    body.remove_prefix(count * property.size);
  }
  return true;
}

Error Damaged(std::string_view format, const std::string& cause) {
  return Invalid(fmt::format("the {} file is damaged or cut short: {}", format, ValidUtf8(cause)),
                 "export the model again");
}

}  // namespace

Result<std::string> PlainPly(std::string_view file, JobContext& context) {
  std::string_view body = WithoutBom(file);
  if (!AsciiLower(body.substr(0, 3)).starts_with("ply"))
    return Invalid("this is not a PLY file", "export the model again");
  std::string plain = "ply\n";
  std::string_view encoding;
  std::vector<PlyElement> elements;
  for (PlyWords words; words.empty() || words[0] != "end_header";) {
    if (body.empty()) return Damaged("PLY", "its header has no end");
    words = TakeWords(body);
    if (words.empty()) continue;
    const std::string line = fmt::format("{}", fmt::join(words, " "));
    const bool declares = words[0] == "element" || words[0] == "property";
    if (declares && !Declare(words, elements)) return Damaged("PLY", '"' + line + "\" cannot be read");
    if (words[0] == "format" && words.size() > 1) encoding = words[1];
    // Assimp takes binary data that starts like a line's end for part of the header, so a letter goes first.
    if (words[0] == "element" && elements.size() == 1 && encoding != "ascii")
      plain += "element edge 1\nproperty uchar letter\n";
    if (declares || words[0] == "format" || words[0] == "end_header" ||
        line.starts_with("comment TextureFile "))
      plain += line + '\n';
  }
  for (const PlyElement& element : elements) {
    if (element.name == "vertex") GALLEY_TRY(context.CheckLimit(Limit::kVertices, element.count));
    if (element.name == "face") GALLEY_TRY(context.CheckLimit(Limit::kTriangles, element.count));
  }
  const bool is_text = encoding == "ascii";
  if (!is_text) plain.append("x").append(body);
  for (const PlyElement& element : elements) {
    for (std::uint64_t i = 0; i < element.count; ++i) {
      if (element.properties.empty() ||
          !(is_text ? TakeTextItem(element, body, plain)
                    : SkipBinaryItem(element, encoding == "binary_big_endian", body)))
        return Damaged(
            "PLY", fmt::format("{} {} of {} is missing or incomplete", element.name, i + 1, element.count));
    }
  }
  if (is_text) NoteIfUnended(file, context);
  return plain;
}

Result<std::string> PlainStl(std::string_view file, JobContext& context) {
  constexpr std::size_t kHeaderSize = 84;
  constexpr std::uint64_t kTriangleSize = 50;
  const std::uint64_t count =
      file.size() >= kHeaderSize ? LoadAt<std::uint32_t>(AsBytes(file), kHeaderSize - 4) : 0;
  const std::uint64_t size = kHeaderSize + count * kTriangleSize;
  // A binary file may start with "solid" too, and some have padding at the end.
  const bool is_binary =
      size <= file.size() || file.substr(0, kHeaderSize).find('\0') != std::string_view::npos;
  if (size > file.size()) GALLEY_TRY(CheckNotUtf16(file));
  if (is_binary) GALLEY_TRY(context.CheckLimit(Limit::kTriangles, count));
  if (size <= file.size()) return std::string(file.substr(0, size));
  if (is_binary) return Damaged("STL", fmt::format("it takes {} bytes, and has {}", size, file.size()));
  const std::string text = PlainLines(file);
  const std::size_t start = text.find_first_not_of('\n');
  if (start == std::string::npos || text.compare(start, 5, "solid") != 0)
    return Invalid("this is not an STL file", "export the model again");
  const std::size_t end = text.rfind("endsolid");
  if (end == std::string::npos || text.find("\nsolid", end) != std::string::npos)
    return Damaged("STL", "\"endsolid\" is missing");
  std::uint64_t facets = 0;
  for (std::size_t at = start; (at = text.find("endfacet", at + 1)) != std::string::npos;) ++facets;
  GALLEY_TRY(context.CheckLimit(Limit::kTriangles, facets));
  return text.substr(start);
}

}  // namespace galley::assimp
