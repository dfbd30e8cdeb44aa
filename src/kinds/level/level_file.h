// Reads the text of a .level or .prefab. The manual's tables, in docs/levels.md, are made from the
// declarations of its keys.
#pragma once

#include "galley/bake.h"
#include "galley/module.h"
#include "kinds/level/canonical.h"
#include "steps/key_fields.h"
#include "steps/toml_file.h"

namespace galley::level {

inline constexpr std::int64_t kLevelFileVersion = 1;
inline constexpr std::string_view kBuiltinMark = "builtin:";

/// A kind that is baked from levels.
struct RegisteredBake {
  Kind kind;
  std::shared_ptr<const LevelBakeInfo> info;
};

/// Returns the bakes among `modules`, in the order of their reference slots in a cooked level.
std::vector<RegisteredBake> BakesOf(std::span<const Module> modules);

/// One actor of a file. It points into the parsed file.
struct FileActor {
  CanonicalActor canonical;       ///< Its reference slots are not assigned yet.
  std::optional<Reference> body;  ///< Its mesh or prefab. A built-in mesh is a sub-asset of the same file.
  std::optional<Reference> collision;
  std::optional<LevelLight> light;  ///< It is in the level's space.
  const toml::table* properties = nullptr;
  bool is_resident = false;
  std::uint32_t line = 0;
};

/// A bake that the file switches on.
struct FileBake {
  const RegisteredBake* bake = nullptr;
  Settings keys;  ///< The values in its table, with every default filled in.
};

/// A model whose objects `galley place --scene` has made actors of.
struct FileScene {
  Reference model;
  std::string model_text;  ///< The reference as the file writes it.
  std::string collection;
  std::vector<ActorId> actors;
};

struct LevelFile {
  std::vector<FileActor> actors;   ///< The actors are sorted by id.
  std::vector<LevelLight> lights;  ///< Those of [[lights]], and then those of the actors.
  const toml::table* properties = nullptr;
  std::vector<FileBake> bakes;
  std::vector<FileScene> scenes;
};

/// The result points into `root` and `bakes`.
Result<LevelFile> ReadLevelFile(const toml::table& root, std::span<const RegisteredBake> bakes);

/// Describes every key that a level's file may have.
std::vector<KeySpec> LevelFileKeys(std::span<const RegisteredBake> bakes);

}  // namespace galley::level
