#include "pipeline/config/sidecar.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/config/toml_settings.h"
#include "pipeline/files/spelling.h"
#include "steps/setting_text.h"
#include "steps/toml_outline.h"

namespace galley {
namespace {

constexpr std::int64_t kSidecarVersion = 1;
constexpr std::string_view kPlainStart = "version = 1\nid = \"";
constexpr std::string_view kPlainEnd = "\"\n";

struct SidecarFileKeys : TomlFields {
  std::int64_t version = Version(kSidecarVersion);
  const toml::node* id = Node("id", Unset{"galley writes one"}, R"({"$ref": "#/definitions/uuid"})",
                              "The id of the source's main asset.");
  std::optional<std::string> name =
      TextLike("name", Unset{"the source's path"}, "^[^#]*$", "The name by which a game asks for the asset.");
  TextList aliases = List("aliases", Unset{"none"}, "Other names that still find the asset.");
  const toml::table* renamed =
      FreeTable("renamed", R"({"type": "object", "additionalProperties": {"type": "string"}})",
                "For each `<kind>/<name>` of a sub-asset that was renamed, its old name, whose id it keeps.");
  const toml::table* settings =
      FreeTable("settings", kSettingsSchema, "Settings for the source and all its assets.");
  const toml::node* rules =
      Node("rules", Unset{"none"}, kRulesSchema, "Settings for the sub-assets that a glob matches.");

  void Check() const {
    if (name && name->find('#') != std::string::npos)
      Refuse("name", "a name cannot contain #, which marks a sub-asset");
  }
};

Result<SidecarChoices> ReadChoices(const toml::table& root) {
  GALLEY_ASSIGN(const SidecarFileKeys keys, ReadKeys<SidecarFileKeys>(root));
  SidecarChoices choices{.name = Composed(keys.name.value_or(""))};
  for (const std::string& alias : keys.aliases) choices.aliases.push_back(Composed(alias));
  for (const auto& [key, node] : *keys.renamed) {
    GALLEY_ASSIGN(const auto was, TextAt(*keys.renamed, key.str()));
    if (key.str().find('/') == std::string_view::npos) {
      return ErrorAt(node, "a renamed sub-asset needs its kind",
                     R"(write it as "material/New name" = "Old name")");
    }
    choices.renames.push_back({std::string(key.str()), *was});
  }
  GALLEY_ASSIGN(choices.settings, SettingsIn(*keys.settings));
  GALLEY_ASSIGN(choices.rules, RulesIn(keys.rules, "animation/Run*"));
  return choices;
}

/// toml++ counts lines and columns from 1, and columns in characters.
std::size_t OffsetOf(std::string_view text, toml::source_position position) {
  std::size_t at = text.size() - WithoutBom(text).size();
  for (toml::source_index line = 1; line < position.line; ++line) at = text.find('\n', at) + 1;
  for (toml::source_index column = 1; column < position.column && at < text.size(); ++column) {
    do ++at;
    while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80);
  }
  return at;
}

std::string Replaced(std::string_view text, const toml::node& node, std::string_view replacement) {
  const std::size_t begin = OffsetOf(text, node.source().begin);
  return std::string(text).replace(begin, OffsetOf(text, node.source().end) - begin, replacement);
}

/// Adds a top-level key: on the line after `after`, or else first in the file.
std::string WithLine(std::string_view text, const toml::node* after, const std::string& line) {
  const std::string newline = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  if (after == nullptr)
    return std::string(text).insert(text.size() - WithoutBom(text).size(), line + newline);
  const std::size_t end = text.find('\n', OffsetOf(text, after->source().end));
  if (end == std::string_view::npos) return std::string(text) + newline + line + newline;
  return std::string(text).insert(end + 1, line + newline);
}

}  // namespace

Sidecar ParseSidecar(std::string_view text) {
  // It may be in the middle of being saved, and writing an id into it would lose what is to come.
  if (text.empty())
    return {
        .choices = {.error = Invalid("is an empty file", "restore it from version control, or delete it")}};
  // Nearly every sidecar is exactly as galley wrote it.
  if (text.starts_with(kPlainStart) && text.substr(kPlainStart.size()).ends_with(kPlainEnd)) {
    const auto id =
        AssetId::Parse(text.substr(kPlainStart.size(), text.size() - kPlainStart.size() - kPlainEnd.size()));
    if (id && !id->IsNil()) return {id};
  }
  const Result<toml::table> root = ParseToml(text, kSidecarVersion);
  if (!root) return {.choices = {.error = root.GetError()}};
  const Result<std::optional<AssetId>> id = IdAt(*root, "id");
  if (!id) return {.choices = {.error = id.GetError()}};
  Result<SidecarChoices> choices = ReadChoices(*root);
  return {*id, choices ? *std::move(choices) : SidecarChoices{.error = choices.GetError()}};
}

std::vector<KeySpec> SidecarKeys() {
  return KeysOf<SidecarFileKeys>();
}

std::string NewSidecarText(AssetId id) {
  return std::string(kPlainStart).append(id.ToString()).append(kPlainEnd);
}

Result<std::string> WithId(std::string_view text, AssetId id) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kSidecarVersion));
  const std::string value = Quoted(id.ToString());
  if (const toml::node* old = root.get("id")) return Replaced(text, *old, value);
  if (const toml::node* version = root.get("version")) return WithLine(text, version, "id = " + value);
  return WithLine(WithLine(text, nullptr, "id = " + value), nullptr, "version = 1");
}

Result<std::string> WithSetting(std::string_view text, std::string_view name, std::string_view value) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kSidecarVersion));
  GALLEY_ASSIGN(const toml::table* settings, TableAt(root, "settings"));
  if (const toml::node* old = settings->get(name)) return Replaced(text, *old, value);
  const std::string entry = fmt::format("{} = {}", name, value);
  std::string changed(text);
  if (settings->is_inline())
    return changed.insert(OffsetOf(text, settings->source().begin) + 1,
                          fmt::format(" {}{}", entry, settings->empty() ? " " : ","));

  const std::string_view newline = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  if (!changed.ends_with('\n')) changed += newline;
  const std::vector<TomlSection> sections = OutlineToml(changed);
  const auto own = std::ranges::find(sections, TextList{"settings"}, &TomlSection::path);
  if (own != sections.end()) return changed.insert(own->EndOfEntries(), fmt::format("{}{}", entry, newline));
  const TomlSection& top = sections.front();
  if (std::ranges::any_of(top.entries, [](const TomlEntry& each) { return each.key.front() == "settings"; }))
    return changed.insert(top.EndOfEntries(), fmt::format("settings.{}{}", entry, newline));
  return changed + fmt::format("{0}[settings]{0}{1}{0}", newline, entry);
}

Result<std::string> WithAlias(std::string_view text, std::string_view added, std::string_view dropped) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kSidecarVersion));
  GALLEY_ASSIGN(const auto aliases, TextsAt(root, "aliases"));
  const toml::node* node = root.get("aliases");
  if (node == nullptr) return WithLine(text, root.get("id"), "aliases = [" + Quoted(added) + "]");

  // An item is only ever inserted or overwritten, so that comments between items stay.
  const bool has_added = std::find(aliases.begin(), aliases.end(), added) != aliases.end();
  const auto to_drop =
      static_cast<std::size_t>(std::find(aliases.begin(), aliases.end(), dropped) - aliases.begin());
  if (to_drop < aliases.size())
    return Replaced(text, node->is_array() ? (*node->as_array())[to_drop] : *node, Quoted(added));
  if (has_added) return std::string(text);
  if (!node->is_array())
    return Replaced(text, *node, "[" + Quoted(added) + ", " + Quoted(aliases.front()) + "]");
  return std::string(text).insert(OffsetOf(text, node->source().begin) + 1,
                                  Quoted(added) + (aliases.empty() ? "" : ", "));
}

}  // namespace galley
