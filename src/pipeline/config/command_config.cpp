#include "pipeline/config/command_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/try.h"
#include "steps/toml_keys.h"

namespace galley {
namespace {

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyz0123456789_-";

/// Braces round anything but a word are the program's own business, as in a line of JSON.
Status CheckPlaceholders(const std::string& argument) {
  using namespace placeholder;
  const std::vector<std::string> known = {
      std::string(kInput),    std::string(kOutput),  std::string(kDepfile),  std::string(kReferences),
      std::string(kPlatform), std::string(kQuality), std::string(kArguments)};
  for (std::size_t open = 0; (open = argument.find('{', open)) != std::string::npos; ++open) {
    const std::size_t close = argument.find_first_not_of(kWordLetters, open + 1);
    if (close == std::string::npos || close == open + 1 || argument[close] != '}') continue;
    const std::string word = argument.substr(open, close + 1 - open);
    if (std::ranges::count(known, word) == 0)
      return Invalid(fmt::format("{} means nothing; did you mean {}?", word, Nearest(word, known)),
                     fmt::format("the placeholders are {}", fmt::join(known, ", ")));
    if (word == kArguments && argument != word)
      return Invalid("{arguments} stands for a list, so it must be an item of its own");
  }
  return {};
}

}  // namespace

/// Unlike other lists, this one cannot be written as one string.
TextList CommandConfig::Arguments(std::string_view key, std::string_view help) const {
  TextList arguments = List(key, kRequired, help);
  if (Reader() != nullptr) Reader()->AddSchema(R"({"type": "array", "minItems": 1})");
  return arguments;
}

void CommandConfig::CheckWord(std::string_view key, std::string_view word) const {
  if (word.find_first_not_of(kWordLetters) != std::string_view::npos)
    Refuse(key, fmt::format("{} may have only a-z, 0-9, _ and -", key));
}

void CommandConfig::CheckExtension(std::string_view key, std::string& extension) const {
  const std::string written = extension;
  extension = AsciiLower(written.substr(written.starts_with('.') ? 1 : 0));
  if (extension.empty() || extension.find_first_not_of(kWordLetters) != std::string::npos)
    Refuse(key, fmt::format(R"("{}" is not an extension)", written),
           R"(write only what follows the last dot, as in "ma"; globs go in match)");
  if (extension == "meta") Refuse(key, ".meta files are galley's own sidecars");
}

void CommandConfig::CheckRun() const {
  const std::string example = R"(write it as run = ["python3", "tools/convert.py", "{input}", "{output}"])";
  if (!Has("run")) return Refuse("run", "this command has nothing to run", example);
  if (!Reader()->Source()->table["run"].is_array())
    return Refuse("run", "run must be a list, since no shell splits it", example);
  for (const std::string& argument : run) {
    if (argument.find('\0') != std::string::npos) return Refuse("run", "an argument cannot hold a NUL");
    if (const Status known = CheckPlaceholders(argument); !known)
      return Refuse("run", known.GetError().message, known.GetError().help);
  }
  for (const std::string_view needed : {placeholder::kInput, placeholder::kOutput}) {
    if (!Uses(needed)) return Refuse("run", fmt::format("run lacks {}", needed), example);
  }
  if (run.front().find('{') != std::string::npos)
    Refuse("run", "run must start with a program, with no placeholder in it", example);
  if (Uses(placeholder::kReferences) && !converts_to.empty())
    Refuse("run", "{references} is only for a command that cooks a kind",
           "the converted file's own references are followed");
}

void CommandConfig::Check() {
  CheckWord("name", name);
  if (name.empty()) Refuse({}, "this command has no name", R"(add name = "maya", say)");
  for (std::string& extension : extensions) CheckExtension("extensions", extension);
  if (extensions.empty() && globs.empty())
    Refuse({}, "this command takes no files", R"(add a line such as extensions = ["ma", "mb"])");
  if (!converts_to.empty()) CheckExtension("converts_to", converts_to);
  CheckWord("kind", kind.Name());
  if (converts_to.empty() == kind.Name().empty())
    Refuse({}, "a command needs either one converts_to or one kind",
           R"(converts_to = "glb" hands its output to galley's importer; kind = "dialogue" ships it)");
  CheckRun();
  for (const std::string& glob : inputs) {
    if (!VirtualPath::Parse(glob))
      Refuse("inputs", fmt::format(R"("{}" is outside the project)", glob),
             "write it from the project's folder");
  }
}

bool CommandConfig::Takes(const VirtualPath& path) const {
  return (extensions.empty() || std::ranges::count(extensions, path.Extension()) > 0) &&
         (globs.empty() || std::ranges::any_of(globs, [&](const Glob& glob) { return glob.Matches(path); }));
}

bool CommandConfig::Uses(std::string_view placeholder) const {
  return std::ranges::any_of(
      run, [&](const std::string& argument) { return argument.find(placeholder) != std::string::npos; });
}

}  // namespace galley
