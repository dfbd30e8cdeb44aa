#include "kinds/mesh/cook/layout_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"

namespace galley::mesh {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 10> kSemanticNames = {
    "position", "normal", "tangent", "uv0", "uv1", "color", "joints", "weights", "joints1", "weights1"};
constexpr std::array<std::string_view, 11> kFormatNames = {"float32", "float16", "uint8",  "uint16",
                                                           "unorm8",  "unorm16", "snorm8", "snorm10",
                                                           "snorm16", "oct8",    "oct16"};

std::vector<std::string_view> FormatsFor(VertexSemantic semantic) {
  using enum VertexSemantic;
  if (semantic == kNormal || semantic == kTangent)
    return {"float32", "float16", "snorm16", "snorm10", "snorm8", "oct16", "oct8"};
  if (semantic == kColor) return {"float32", "float16", "unorm16", "unorm8"};
  if (semantic == kJoints || semantic == kJoints1) return {"uint16", "uint8"};
  if (semantic == kWeights || semantic == kWeights1) return {"float32", "unorm16", "unorm8"};
  return {"float32", "float16", "uint16", "unorm16"};
}

Result<WantedAttribute> ParseAttribute(std::string_view word) {
  std::string_view name = word.substr(0, word.find(':'));
  const std::string_view format = word.substr(name.size());
  WantedAttribute wanted{.is_optional = name.ends_with('?')};
  name.remove_suffix(wanted.is_optional ? 1 : 0);
  const auto* known = std::ranges::find(kSemanticNames, name);
  if (known == kSemanticNames.end()) {
    const std::vector<std::string> names(kSemanticNames.begin(), kSemanticNames.end());
    return Invalid(
        fmt::format(R"(vertex_layout has no attribute "{}"; did you mean "{}"?)", name, Nearest(name, names)),
        fmt::format("the attributes are {}", fmt::join(names, ", ")));
  }
  wanted.semantic = static_cast<VertexSemantic>(known - kSemanticNames.begin());
  if (format.empty()) return wanted;
  const std::vector<std::string_view> formats = FormatsFor(wanted.semantic);
  if (std::ranges::count(formats, format.substr(1)) == 0)
    return Invalid(fmt::format(R"(in vertex_layout, {} cannot be "{}")", name, format.substr(1)),
                   fmt::format("it takes {}", fmt::join(formats, ", ")));
  wanted.format =
      static_cast<NumberFormat>(std::ranges::find(kFormatNames, format.substr(1)) - kFormatNames.begin());
  return wanted;
}

Status CheckTogether(const std::vector<WantedAttribute>& attributes) {
  using enum VertexSemantic;
  const auto count = [&](VertexSemantic semantic) {
    return std::ranges::count(attributes, semantic, &WantedAttribute::semantic);
  };
  for (const WantedAttribute& attribute : attributes) {
    if (count(attribute.semantic) > 1)
      return Invalid(fmt::format("vertex_layout has {} twice", NameOf(attribute.semantic)), "remove one");
  }
  if (count(kPosition) == 0) return Invalid("vertex_layout has no position", "add it");
  if (count(kJoints) != count(kWeights) || count(kJoints1) != count(kWeights1) ||
      count(kJoints1) > count(kJoints))
    return Invalid("vertex_layout has only part of a skin",
                   "give joints and weights, and for eight also joints1 and weights1");
  return {};
}

}  // namespace

Result<std::vector<WantedAttribute>> ParseLayout(std::string_view text) {
  constexpr std::string_view kGaps = " ,\t\r\n|";
  std::vector<WantedAttribute> attributes;
  std::uint16_t stream = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = text.substr(at, text.find_first_of(kGaps, at) - at);
    if (text[at] == '|' && !attributes.empty())
      stream = static_cast<std::uint16_t>(attributes.back().stream + 1);
    at += std::max<std::size_t>(word.size(), 1);
    if (word.empty()) continue;
    GALLEY_ASSIGN(attributes.emplace_back(), ParseAttribute(word));
    attributes.back().stream = stream;
    if (attributes.size() > kSemanticNames.size()) break;
  }
  GALLEY_TRY(CheckTogether(attributes));
  return attributes;
}

std::string_view NameOf(VertexSemantic semantic) {
  return kSemanticNames[static_cast<std::size_t>(semantic)];
}

}  // namespace galley::mesh
