// The text of a .level or .prefab. docs/levels.md is its manual.
#pragma once

#include "kinds/level/canonical.h"
#include "steps/toml_file.h"

namespace galley::level {

inline constexpr std::int64_t kLevelFileVersion = 1;
inline constexpr std::string_view kBuiltinMark = "builtin:";

/// It points into the parsed file.
struct FileActor {
  CanonicalActor canonical;       ///< With no slots yet.
  std::optional<Reference> body;  ///< Its mesh or prefab. A built-in mesh is a sub-asset of the same file.
  const toml::table* properties = nullptr;
  bool is_resident = false;
  std::uint32_t line = 0;
};

struct LevelFile {
  std::vector<FileActor> actors;  ///< In order of id.
  std::vector<LevelLight> lights;
  const toml::table* properties = nullptr;
  std::array<std::optional<Settings>, 4> bakes;  ///< In the order of LevelBake.
};

Result<LevelFile> ReadLevelFile(const toml::table& root);

}  // namespace galley::level
