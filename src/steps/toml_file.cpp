#include "steps/toml_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/try.h"
#include "steps/input_limits.h"
#include "steps/toml_depth.h"
#include "steps/toml_unflatten.h"

namespace galley {
namespace {

/// The line of the first merge-conflict marker, or zero.
std::uint32_t ConflictLine(std::string_view text) {
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    if (text.starts_with("<<<<<<<") || text.starts_with(">>>>>>>") || text.starts_with(">>>> ORIGINAL"))
      return line;
    const std::size_t end = text.find('\n');
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return 0;
}

bool HasCommaBetweenDigits(std::string_view text, std::uint32_t line) {
  const std::vector<std::string_view> lines = TrimmedLines(text);
  const std::string_view words = line - 1 < lines.size() ? lines[line - 1] : "";
  const auto is_digit = [&](std::size_t at) { return words[at] >= '0' && words[at] <= '9'; };
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    if (words[at] == ',' && is_digit(at - 1) && is_digit(at + 1)) return true;
  }
  return false;
}

}  // namespace

Result<toml::table> ParseAnyToml(std::string_view text, JobContext* job) {
  if (LooksLikeUtf16(text)) return Invalid("is saved as UTF-16", "save it as UTF-8");
  text = WithoutBom(text);
  if (const std::uint32_t line = ConflictLine(text)) {
    return Error{ErrorCode::kInvalid, "has merge-conflict markers",
                 "finish the merge: keep one side and delete the markers", line};
  }
  const std::size_t depth = TomlDepth(text);
  GALLEY_TRY(job != nullptr ? job->CheckLimit(Limit::kNesting, depth)
                            : InputLimits().Check(Limit::kNesting, depth));
  try {
    return ParseTomlInLinearTime(text);
  } catch (const toml::parse_error& error) {
    const std::uint32_t line = error.source().begin.line;
    return Error{ErrorCode::kInvalid, fmt::format("is not valid TOML: {}", error.description()),
                 HasCommaBetweenDigits(text, line) ? kDecimalPointHelp : "", line};
  }
}

Result<toml::table> ParseToml(std::string_view text, std::int64_t newest_version, JobContext* job) {
  GALLEY_ASSIGN(toml::table table, ParseAnyToml(text, job));
  GALLEY_ASSIGN(const auto version, CountAt(table, "version"));
  if (version > static_cast<std::uint64_t>(newest_version)) {
    return ErrorAt(
        *table.get("version"),
        fmt::format("has format version {}, and this galley reads up to {}", *version, newest_version),
        "update galley");
  }
  return table;
}

Error ErrorAt(const toml::node& node, std::string message, std::string help) {
  return {ErrorCode::kInvalid, std::move(message), std::move(help), node.source().begin.line};
}

Status CheckKeys(const toml::table& table, const std::vector<std::string>& known) {
  for (const auto& [key, node] : table) {
    if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
    const bool may_be_setting =
        node.is_value() && std::find(known.begin(), known.end(), "settings") != known.end();
    return ErrorAt(
        node, fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key.str(), Nearest(key.str(), known)),
        may_be_setting ? "if it is a setting, put it below a line that says [settings]" : "");
  }
  return {};
}

Result<std::optional<std::string>> TextAt(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string() || node->as_string()->get().empty()) {
    return ErrorAt(*node, fmt::format("{} must be a string in quotes, and not an empty one", key));
  }
  return node->as_string()->get();
}

Result<std::optional<AssetId>> IdAt(const toml::table& table, std::string_view key) {
  GALLEY_ASSIGN(const auto text, TextAt(table, key));
  if (!text) return std::nullopt;
  const std::optional<AssetId> id = AssetId::Parse(*text);
  if (id && !id->IsNil()) return id;
  return ErrorAt(*table.get(key), fmt::format("{} is not a usable UUID", key),
                 "restore this line from version control");
}

Result<std::optional<std::uint64_t>> CountAt(const toml::table& table, std::string_view key,
                                             std::int64_t least, std::int64_t most) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_integer() || node->as_integer()->get() < least || node->as_integer()->get() > most) {
    return ErrorAt(*node, fmt::format("{} must be a whole number from {} to {}", key, least, most));
  }
  return static_cast<std::uint64_t>(node->as_integer()->get());
}

Result<const toml::table*> TableAt(const toml::table& table, std::string_view key) {
  static const toml::table empty;
  const toml::node* node = table.get(key);
  if (node == nullptr) return &empty;
  if (!node->is_table()) return ErrorAt(*node, fmt::format("{0} must be a table, as in [{0}]", key));
  return node->as_table();
}

Result<std::vector<std::string>> TextsAt(const toml::table& table, std::string_view key) {
  std::vector<const toml::node*> items;
  if (const toml::array* array = table[key].as_array()) {
    for (const toml::node& item : *array) items.push_back(&item);
  } else if (table.contains(key)) {
    items.push_back(table.get(key));
  }
  std::vector<std::string> texts;
  for (const toml::node* item : items) {
    if (!item->is_string() || item->as_string()->get().empty()) {
      return ErrorAt(*item, fmt::format("{} must hold strings in quotes, and no empty one", key));
    }
    texts.push_back(item->as_string()->get());
  }
  return texts;
}

}  // namespace galley
