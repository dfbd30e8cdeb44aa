#include "pipeline/config/command_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/config/toml_config.h"

namespace galley {
namespace {

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyz0123456789_-";

Result<std::string> WordAt(const toml::table& table, std::string_view key) {
  GALLEY_ASSIGN(const auto word, TextAt(table, key));
  if (word && word->find_first_not_of(kWordLetters) != std::string::npos)
    return ErrorAt(*table.get(key), fmt::format("{} may have only a-z, 0-9, _ and -", key));
  return word.value_or("");
}

Result<std::vector<std::string>> ExtensionsAt(const toml::table& table, std::string_view key) {
  GALLEY_ASSIGN(std::vector<std::string> extensions, TextsAt(table, key));
  for (std::string& extension : extensions) {
    const std::string written = extension;
    extension = AsciiLower(written.substr(written.starts_with('.') ? 1 : 0));
    if (extension.empty() || extension.find_first_not_of(kWordLetters) != std::string::npos)
      return ErrorAt(*table.get(key), fmt::format(R"("{}" is not an extension)", written),
                     R"(write only what follows the last dot, as in "ma"; globs go in match)");
    if (extension == "meta") return ErrorAt(*table.get(key), ".meta files are galley's own sidecars");
  }
  return extensions;
}

/// Braces round anything but a word are the program's own business, as in a line of JSON.
Status CheckPlaceholders(const toml::node& run, const std::string& argument) {
  using namespace placeholder;
  const std::vector<std::string> known = {
      std::string(kInput),    std::string(kOutput),  std::string(kDepfile),  std::string(kReferences),
      std::string(kPlatform), std::string(kQuality), std::string(kArguments)};
  for (std::size_t open = 0; (open = argument.find('{', open)) != std::string::npos; ++open) {
    const std::size_t close = argument.find_first_not_of(kWordLetters, open + 1);
    if (close == std::string::npos || close == open + 1 || argument[close] != '}') continue;
    const std::string word = argument.substr(open, close + 1 - open);
    if (std::ranges::count(known, word) == 0)
      return ErrorAt(run, fmt::format("{} means nothing; did you mean {}?", word, Nearest(word, known)),
                     fmt::format("the placeholders are {}", fmt::join(known, ", ")));
    if (word == kArguments && argument != word)
      return ErrorAt(run, "{arguments} stands for a list, so it must be an item of its own");
  }
  return {};
}

Status ReadRun(const toml::table& table, CommandConfig& command) {
  const std::string example = R"(write it as run = ["python3", "tools/convert.py", "{input}", "{output}"])";
  const toml::node* run = table.get("run");
  if (run == nullptr) return ErrorAt(table, "this command has nothing to run", example);
  if (!run->is_array()) return ErrorAt(*run, "run must be a list, since no shell splits it", example);
  GALLEY_ASSIGN(command.run, TextsAt(table, "run"));
  for (const std::string& argument : command.run) {
    if (argument.find('\0') != std::string::npos) return ErrorAt(*run, "an argument cannot hold a NUL");
    GALLEY_TRY(CheckPlaceholders(*run, argument));
  }
  for (const std::string_view needed : {placeholder::kInput, placeholder::kOutput}) {
    if (!command.Uses(needed)) return ErrorAt(*run, fmt::format("run lacks {}", needed), example);
  }
  if (command.run.front().find('{') != std::string::npos)
    return ErrorAt(*run, "run must start with a program, with no placeholder in it", example);
  if (command.Uses(placeholder::kReferences) && !command.converts_to.empty())
    return ErrorAt(*run, "{references} is only for a command that cooks a kind",
                   "the converted file's own references are followed");
  return {};
}

Result<CommandConfig> ReadCommand(const toml::table& table) {
  GALLEY_TRY(
      CheckKeys(table, {"name", "extensions", "match", "run", "converts_to", "kind", "inputs", "version"}));
  CommandConfig command{.line = table.source().begin.line};
  GALLEY_ASSIGN(command.name, WordAt(table, "name"));
  if (command.name.empty()) return ErrorAt(table, "this command has no name", R"(add name = "maya", say)");
  GALLEY_ASSIGN(command.extensions, ExtensionsAt(table, "extensions"));
  GALLEY_ASSIGN(command.globs, GlobsAt(table, "match"));
  if (command.extensions.empty() && command.globs.empty())
    return ErrorAt(table, "this command takes no files", R"(add a line such as extensions = ["ma", "mb"])");

  GALLEY_ASSIGN(const std::vector<std::string> formats, ExtensionsAt(table, "converts_to"));
  GALLEY_ASSIGN(const std::string kind, WordAt(table, "kind"));
  if (formats.size() + (kind.empty() ? 0 : 1) != 1)
    return ErrorAt(
        table, "a command needs either one converts_to or one kind",
        R"(converts_to = "glb" hands its output to galley's importer; kind = "dialogue" ships it)");
  command.kind = Kind(kind);
  if (kind.empty()) command.converts_to = formats.front();

  GALLEY_TRY(ReadRun(table, command));
  GALLEY_TRY(GlobsAt(table, "inputs"));
  GALLEY_ASSIGN(command.inputs, TextsAt(table, "inputs"));
  for (const std::string& glob : command.inputs) {
    if (!VirtualPath::Parse(glob))
      return ErrorAt(*table.get("inputs"), fmt::format(R"("{}" is outside the project)", glob),
                     "write it from the project's folder");
  }
  GALLEY_ASSIGN(const auto version, TextAt(table, "version"));
  command.version = version.value_or("");
  return command;
}

}  // namespace

bool CommandConfig::Takes(const VirtualPath& path) const {
  return (extensions.empty() || std::ranges::count(extensions, path.Extension()) > 0) &&
         (globs.empty() || std::ranges::any_of(globs, [&](const Glob& glob) { return glob.Matches(path); }));
}

bool CommandConfig::Uses(std::string_view placeholder) const {
  return std::ranges::any_of(
      run, [&](const std::string& argument) { return argument.find(placeholder) != std::string::npos; });
}

Result<std::vector<CommandConfig>> CommandsIn(const toml::table& root) {
  std::vector<CommandConfig> commands;
  const toml::node* tables = root.get("commands");
  if (tables == nullptr) return commands;
  if (!tables->is_array_of_tables())
    return ErrorAt(*tables, "each command must start with a line that says [[commands]]");
  for (const toml::node& node : *tables->as_array()) {
    GALLEY_ASSIGN(CommandConfig command, ReadCommand(*node.as_table()));
    if (std::ranges::count(commands, command.name, &CommandConfig::name) > 0)
      return ErrorAt(node, "there is already a command called " + command.name);
    commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace galley
