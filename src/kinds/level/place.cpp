#include "kinds/level/place.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kinds/level/level_file.h"
#include "steps/setting_text.h"

namespace galley::level {
namespace {

std::string LinesOf(const NewActor& actor, std::string_view end) {
  std::string lines = fmt::format("[[actors]]{0}id = \"{1}\"{0}", end, actor.id.ToString());
  if (!actor.name.empty()) lines += fmt::format("name = {}{}", Quoted(actor.name), end);
  return lines + fmt::format("{1} = {2}{0}position = [{3}]{0}", end, actor.is_prefab ? "prefab" : "mesh",
                             Quoted(actor.body), fmt::join(actor.position, ", "));
}

/// Returns the offset at which that line starts, or at which the comments right above it do.
std::size_t StartOfEntry(std::string_view text, std::uint32_t line) {
  std::size_t at = text.size() - WithoutBom(text).size();
  std::size_t start = at;
  for (std::uint32_t passed = 1; passed < line; ++passed) {
    const bool is_comment =
        text.substr(std::min(text.find_first_not_of(" \t", at), text.size())).starts_with('#');
    at = text.find('\n', at) + 1;
    if (!is_comment) start = at;
  }
  return start;
}

Result<std::size_t> CountActors(std::string_view text, std::span<const RegisteredBake> bakes) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kLevelFileVersion));
  GALLEY_ASSIGN(const LevelFile file, ReadLevelFile(root, bakes));
  return file.actors.size();
}

}  // namespace

Result<std::string> WithActor(std::string_view text, const NewActor& actor, std::span<const Module> modules) {
  const std::vector<RegisteredBake> bakes = BakesOf(modules);
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kLevelFileVersion));
  GALLEY_ASSIGN(const LevelFile file, ReadLevelFile(root, bakes));
  const std::string end = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  std::optional<std::uint32_t> next_line;
  for (const FileActor& other : file.actors) {
    if (other.canonical.id > actor.id) next_line = std::min(next_line.value_or(other.line), other.line);
  }
  std::string changed(text);
  if (next_line) {
    changed.insert(StartOfEntry(text, *next_line), LinesOf(actor, end) + end);
  } else {
    changed += (text.empty() ? "" : text.ends_with('\n') ? end : end + end) + LinesOf(actor, end);
  }
  const Result<std::size_t> count = CountActors(changed, bakes);
  if (count && *count == file.actors.size() + 1) return changed;
  return Invalid("an actor cannot be added to it as it is written",
                 "start each actor with a line that says [[actors]]");
}

Result<placements::SceneUpdate> WithScene(std::string_view text, const placements::PlacedScene& scene,
                                          std::span<const Module> modules) {
  const std::vector<RegisteredBake> bakes = BakesOf(modules);
  GALLEY_ASSIGN(const std::size_t before, CountActors(text, bakes));
  placements::SceneUpdate update = placements::UpdateScene(text, scene);
  if (update.text == text) return update;
  const Result<std::size_t> after = CountActors(update.text, bakes);
  if (after && *after + update.removed.size() == before + update.added.size() + update.left_as_markers.size())
    return update;
  return Invalid(
      fmt::format("the scene cannot be placed in it{}", after ? "" : ": " + after.GetError().message),
      "start each actor with a line that says [[actors]], and check that no object is over 1,000 km out");
}

Result<std::vector<SceneName>> ScenesOf(std::string_view text, std::span<const Module> modules) {
  const std::vector<RegisteredBake> bakes = BakesOf(modules);
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kLevelFileVersion));
  GALLEY_ASSIGN(const LevelFile file, ReadLevelFile(root, bakes));
  std::vector<SceneName> names;
  names.reserve(file.scenes.size());
  for (const FileScene& scene : file.scenes)
    names.push_back({scene.model.id, scene.collection, scene.model_text});
  return names;
}

}  // namespace galley::level
