// The [[commands]] of galley.toml. The manual's table, in docs/outside-commands.md, is made from these
// declarations.
#pragma once

#include <string>
#include <vector>

#include "galley/asset_id.h"
#include "pipeline/config/config_fields.h"

namespace galley {

/// The placeholders that a command's arguments may hold.
namespace placeholder {
inline constexpr std::string_view kInput = "{input}";
inline constexpr std::string_view kOutput = "{output}";
inline constexpr std::string_view kDepfile = "{depfile}";
inline constexpr std::string_view kReferences = "{references}";
inline constexpr std::string_view kPlatform = "{platform}";
inline constexpr std::string_view kQuality = "{quality}";
inline constexpr std::string_view kArguments = "{arguments}";
}  // namespace placeholder

/// The settings of a command that uses `{arguments}`.
struct CommandSettings : SettingFields {
  TextList arguments =
      Texts("arguments", {}, {}, "The items that stand in for `{arguments}` in a command's `run`.");
};

/// Joins a command's settings, and so its job's key: a program that is told a path may use it.
inline constexpr std::string_view kInputPathSetting = "input_path";

template <typename Step>
struct Registered;
class Importer;

struct CommandConfig : ConfigFields {
  static constexpr std::string_view kWordPattern = "^[a-z0-9_-]+$";

  std::uint32_t line = Line();
  std::string name =
      TextLike("name", kRequired, kWordPattern, "What messages call the command.").value_or("");

  /// Check puts these in lower case, without the dot.
  std::vector<std::string> extensions = List(
      "extensions", Unset{"any"},
      "The command takes files with these extensions. The first command that fits has a file, ahead of any "
      "built-in importer.");
  std::vector<Glob> globs =
      Globs("match", Unset{"anywhere"},
            "The command takes files that match these globs. It needs this, `extensions`, or both.");
  std::vector<std::string> run = Arguments("run",
                                           "The program and its arguments. No shell sees them. A program "
                                           "with a `/` is from the project's folder, and "
                                           "any other is on `PATH`.");
  std::string converts_to = TextLike("converts_to", Unset{"none"}, "^\\.?[A-Za-z0-9_-]+$",
                                     "The extension of the command's output. The source then takes that "
                                     "importer's settings, and has its "
                                     "sub-assets.")
                                .value_or("");
  Kind kind{
      TextLike("kind", Unset{"none"}, kWordPattern,
               "In place of `converts_to`, a new kind. The game reads the output through the asset's handle.")
          .value_or("")};
  std::vector<std::string> inputs = GlobTexts(
      "inputs", Unset{"none"},
      "Globs, from the project's folder, of files that shape the output, besides those beside its script.");
  std::string version = Text("version", Unset{"none"},
                             "Change this to run the command again after a change that galley cannot see.")
                            .value_or("");

  const Registered<Importer>* importer = nullptr;  ///< BindCommands sets this.

  void Check();
  bool Takes(const VirtualPath& path) const;
  bool Uses(std::string_view placeholder) const;

 private:
  TextList Arguments(std::string_view key, std::string_view help) const;
  void CheckWord(std::string_view key, std::string_view word) const;
  void CheckExtension(std::string_view key, std::string& extension) const;
  void CheckRun() const;
};

}  // namespace galley
