#include "merge/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "steps/setting_text.h"
#include "steps/toml_file.h"

namespace galley::merge {
namespace {

Result<toml::table> ParseAsValueOfV(std::string_view value) {
  return ParseAnyToml(std::string("v = ").append(value));
}

void AddFactsOfEntries(const std::vector<Entry>& entries, const KeyPath& path,
                       std::vector<std::string>& facts) {
  for (const Entry& entry : entries) {
    if (entry.IsLooseComment()) continue;
    const KeyPath key = Joined(path, entry.key);
    if (entry.IsInlineTable()) {
      AddFactsOfEntries(ReadInlineTable(entry.value).entries, key, facts);
    } else {
      facts.push_back(fmt::format("{} = {}", KeyText(key), CanonicalText(entry.value)));
    }
  }
}

void AddCommentsOf(const Table& table, std::string& comments) {
  comments.append(table.header.comments).append(table.header.TrailingComment());
  for (const Entry& entry : table.entries) comments.append(entry.comments).append(entry.TrailingComment());
  for (const Table& child : table.children) AddCommentsOf(child, comments);
}

}  // namespace

std::string CanonicalText(const toml::node& node) {
  if (const auto* text = node.as_string()) return Quoted(text->get());
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}f", number->get());
  std::vector<std::string> parts;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) parts.push_back(CanonicalText(item));
    return fmt::format("[{}]", fmt::join(parts, ","));
  }
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) parts.push_back(Quoted(key.str()) + CanonicalText(value));
    return fmt::format("{{{}}}", fmt::join(parts, ","));
  }
  std::ostringstream text;
  text << toml::toml_formatter(node);
  return text.str();
}

std::string CanonicalText(std::string_view value) {
  const Result<toml::table> parsed = ParseAsValueOfV(value);
  return parsed && parsed->size() == 1 ? CanonicalText(*parsed->get("v")) : std::string(value);
}

std::optional<std::string> StringIn(std::string_view value) {
  // Nearly every string is in plain quotes and has no escapes, and a level has one for each actor.
  if (value.size() >= 2 && value.starts_with('"') && value.find_first_of("\"\\", 1) == value.size() - 1)
    return std::string(value.substr(1, value.size() - 2));
  const Result<toml::table> parsed = ParseAsValueOfV(value);
  return parsed ? (*parsed)["v"].value_exact<std::string>() : std::nullopt;
}

std::optional<std::string> StringAt(const Table& table, std::string_view key) {
  for (const Entry& entry : table.entries) {
    if (entry.key.size() == 1 && entry.key.front() == key) return StringIn(entry.value);
  }
  return std::nullopt;
}

std::vector<std::string> FactsOf(const Table& table) {
  std::vector<std::string> facts;
  AddFactsOfEntries(table.entries, {}, facts);
  // The items of an array are numbered, since their order is part of its value.
  std::size_t items = 0;
  for (const Table& child : table.children) {
    std::string path = KeyText(child.header.key);
    if (child.is_item) facts.push_back(path = fmt::format("{}[{}]", path, items++));
    for (const std::string& fact : FactsOf(child)) facts.push_back(fmt::format("{}.{}", path, fact));
  }
  std::ranges::sort(facts);
  return facts;
}

bool SayTheSame(const Table& one, const Table& other) {
  if (one == other) return true;
  std::string comments;
  std::string other_comments;
  AddCommentsOf(one, comments);
  AddCommentsOf(other, other_comments);
  return comments == other_comments && FactsOf(one) == FactsOf(other);
}

}  // namespace galley::merge
