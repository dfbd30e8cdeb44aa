#include "merge/conventions.h"

#include <fmt/core.h>

#include "base/text.h"
#include "merge/values.h"
#include "steps/setting_text.h"

namespace galley::merge {
namespace {

bool IsAtRoot(const KeyPath& path, std::string_view name) {
  return path.size() == 1 && path.front() == name;
}

/// Returns the canonical text of the value of the item's own `key`, or empty text if it has none.
std::string CanonicalTextAt(const Table& item, std::string_view key) {
  for (const Entry& entry : item.entries) {
    if (IsAtRoot(entry.key, key)) return CanonicalText(entry.value);
  }
  return {};
}

}  // namespace

bool IsActor(const KeyPath& path) {
  return IsAtRoot(path, "actors");
}

std::string LabelOf(const KeyPath& path, const Table& item) {
  if (IsActor(path)) return AsciiLower(StringAt(item, "id").value_or(""));
  if (IsAtRoot(path, "scenes")) {
    const std::string model = Quoted(StringAt(item, "model").value_or(""));
    const std::optional<std::string> collection = StringAt(item, "collection");
    return collection ? fmt::format("{} (collection {})", model, Quoted(*collection)) : model;
  }
  return IsAtRoot(path, "rules") ? CanonicalTextAt(item, "match") : "";
}

std::string PositionOf(const KeyPath& path, const Table& item) {
  return IsAtRoot(path, "lights") ? CanonicalTextAt(item, "position") : "";
}

std::string DescribeItem(const KeyPath& path, const Table& item) {
  const std::string label = LabelOf(path, item);
  if (IsActor(path)) {
    const std::optional<std::string> name = StringAt(item, "name");
    return name ? fmt::format("the actor {} ({})", Quoted(*name), label) : "the actor " + label;
  }
  if (IsAtRoot(path, "scenes")) return "the scene " + label;
  if (IsAtRoot(path, "rules")) return "the rule for " + label;
  const std::optional<std::string> type = StringAt(item, "type");
  if (IsAtRoot(path, "lights") && type) return fmt::format("a {} light", *type);
  return fmt::format("an item of [[{}]]", KeyText(path));
}

std::string RankOfTable(const KeyPath& path, const Table& table) {
  // Plain tables come first, then scenes, then actors in order of id, then any other items.
  if (!table.is_item) return "0";
  if (IsAtRoot(path, "scenes")) return "1";
  return IsActor(path) ? "2" + LabelOf(path, table) : "3";
}

std::string RankOfKey(const KeyPath& path) {
  return path.size() == 3 && path[0] == "scenes" && path[1] == "objects" ? path[2] : "";
}

bool IsSwitch(const KeyPath& path) {
  if (path.size() == 2) return path[0] == "actors" && path[1] != "properties";
  return path.size() == 1 && path[0] != "properties" && path[0] != "settings" && path[0] != "renamed";
}

bool IsSetOfNames(const KeyPath& path) {
  return IsAtRoot(path, "aliases");
}

std::string AdviceOn(const KeyPath& path) {
  return IsAtRoot(path, "id")
             ? "keep one id, and put it in place of the other wherever a source refers to that"
             : "";
}

}  // namespace galley::merge
