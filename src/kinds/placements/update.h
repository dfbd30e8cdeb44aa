// Brings the actors that a level has from one scene up to date with that scene, by editing the level's text.
//
// A table of [[scenes]] names the model, and lists the actor of each object that has been placed. An object
// that is listed and has no actor was deleted by hand, and stays so. actor_lines.h says which lines of an
// actor are the scene's.
#pragma once

#include <functional>

#include "kinds/placements/level_text.h"

namespace galley::placements {

/// The scene whose objects are placed.
struct PlacedScene {
  std::string model;       ///< The value of the key `model` of its table in [[scenes]].
  std::string model_path;  ///< For a comment in a new table.
  std::string collection;
  std::span<const Object> objects;

  /// Returns the reference to a body, as a level writes it. Without this, the text of an update is of no use,
  /// but its lists are still right.
  std::function<std::string(const Body&)> reference_to;
};

/// Each list has the names of objects.
struct SceneUpdate {
  std::string text;
  std::vector<std::string> added;
  std::vector<std::string> changed;
  std::vector<std::string> removed;

  /// Those of the removed objects whose actors stay as markers, because they have lines that someone wrote.
  std::vector<std::string> left_as_markers;

  /// The values that someone has set to other than the scene's, as in "Tree.001: position".
  std::vector<std::string> overridden;

  bool IsBehind() const { return !added.empty() || !changed.empty() || !removed.empty(); }
};

/// `text` must be valid TOML. The result may not be, if the text has an unusual form, so check it before use.
SceneUpdate UpdateScene(std::string_view text, const PlacedScene& scene);

/// Returns the first few names, in quotes, and says how many more there are.
std::string SomeNames(std::span<const std::string> names);

}  // namespace galley::placements
