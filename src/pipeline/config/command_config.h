// The [[commands]] of galley.toml. docs/outside-commands.md is their manual.
#pragma once

#include <string>
#include <vector>

#include "galley/asset_id.h"
#include "pipeline/config/glob.h"

namespace galley {

/// What a command's arguments may hold, each in braces.
namespace placeholder {
inline constexpr std::string_view kInput = "{input}";
inline constexpr std::string_view kOutput = "{output}";
inline constexpr std::string_view kDepfile = "{depfile}";
inline constexpr std::string_view kReferences = "{references}";
inline constexpr std::string_view kPlatform = "{platform}";
inline constexpr std::string_view kQuality = "{quality}";
inline constexpr std::string_view kArguments = "{arguments}";
}  // namespace placeholder

/// The setting whose items stand in for `{arguments}`.
inline constexpr std::string_view kArgumentsSetting = "arguments";

/// Joins a command's settings, and so its job's key: a program that is told a path may use it.
inline constexpr std::string_view kInputPathSetting = "input_path";

template <typename Step>
struct Registered;
class Importer;

struct CommandConfig {
  std::string name;
  std::vector<std::string> extensions;  ///< In lower case, without the dot. None means any.
  std::vector<Glob> globs;              ///< None means anywhere.
  std::vector<std::string> run;
  std::string converts_to;  ///< An extension, unless it cooks `kind`.
  Kind kind;
  std::vector<std::string> inputs;  ///< Globs, from the project's folder.
  std::string version;
  std::uint32_t line = 0;

  const Registered<Importer>* importer = nullptr;  ///< Set by BindCommands.

  bool Takes(const VirtualPath& path) const;
  bool Uses(std::string_view placeholder) const;
};

}  // namespace galley
