#include "kinds/mesh/worker/assimp/collada_text.h"

#include <array>
#include <charconv>

#include "base/try.h"

namespace galley::assimp {
namespace {

std::string Unescaped(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 5> kEntities = {
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  std::string plain;
  while (!text.empty()) {
    std::pair<std::string_view, char> next(text.substr(0, 1), text.front());
    for (const auto& entity : kEntities) next = text.starts_with(entity.first) ? entity : next;
    plain += next.second;
    text.remove_prefix(next.first.size());
  }
  return plain;
}

/// `text` starts with the tag.
bool OpensElement(std::string_view tag, std::string_view text) {
  if (tag.empty() || tag.starts_with('!') || tag.starts_with('?')) return false;
  return !text.substr(0, text.find_first_of("<>")).ends_with('/');
}

/// Assimp allocates by these counts. `text` starts with the tag.
bool CountsMoreThanIsLeft(std::string_view tag, std::string_view text) {
  if (!tag.ends_with("_array") && tag != "triangles" && tag != "polylist" && tag != "vertex_weights")
    return false;
  const std::string digits = AttributesOf(text.substr(tag.size()))["count"];
  std::uint64_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return count > text.size();
}

}  // namespace

std::map<std::string_view, std::string> AttributesOf(std::string_view text) {
  std::map<std::string_view, std::string> attributes;
  while (true) {
    const std::size_t open = text.find_first_of("\"'<>");
    if (open == std::string_view::npos || text[open] == '<' || text[open] == '>') return attributes;
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos) return attributes;
    const std::string_view name = text.substr(text.find_first_not_of(kXmlBlanks));
    attributes[name.substr(0, name.find_first_of(" \t\r\n="))] =
        Unescaped(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
}

std::string WithoutBlanksAroundText(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t mark = text.find_first_of("<>");
    std::string_view piece = text.substr(0, mark);
    piece.remove_prefix(std::min(piece.find_first_not_of(kXmlBlanks), piece.size()));
    plain += piece.substr(0, piece.find_last_not_of(kXmlBlanks) + 1);
    if (mark == std::string_view::npos) break;
    plain += text[mark];
    text.remove_prefix(mark + 1);
  }
  return plain;
}

Result<ColladaFacts> ScanCollada(std::string_view text, JobContext& context) {
  if (text.find("<COLLADA") == std::string_view::npos)
    return Invalid("this is not a Collada file", "export the model again");
  if (text.rfind("</COLLADA") == std::string_view::npos)
    return Invalid("the Collada file is cut short", "export the model again");
  ColladaFacts facts;
  std::size_t depth = 0;
  std::size_t deepest = 0;
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<')) {
    text.remove_prefix(at + 1);
    const std::string_view tag = text.substr(0, text.find_first_of(" \t\r\n/<>"));
    if (tag.starts_with("!--")) text.remove_prefix(std::min(text.find("-->"), text.size()));
    if (text.starts_with('/') && depth > 0) --depth;
    if (OpensElement(tag, text)) deepest = std::max(deepest, ++depth);
    facts.has_clips = facts.has_clips || tag == "animation_clip";
    if (CountsMoreThanIsLeft(tag, text))
      return Invalid("the Collada file is damaged: a count is more than the file could hold",
                     "export the model again");
    if (tag != "node" && tag != "geometry") continue;
    std::map<std::string_view, std::string> attributes = AttributesOf(text.substr(tag.size()));
    const std::string id = attributes["id"].empty() ? attributes["sid"] : attributes["id"];
    if (id.empty()) continue;
    if (!attributes["name"].empty()) facts.names.emplace(id, attributes["name"]);
    if (attributes["type"] == "JOINT") facts.joints.insert(id);
  }
  GALLEY_TRY(context.CheckLimit(Limit::kNesting, deepest));
  return facts;
}

}  // namespace galley::assimp
