#include "kinds/placements/update.h"

#include <fmt/format.h>

#include <set>

#include "kinds/placements/actor_edit.h"
#include "kinds/placements/matching.h"
#include "steps/setting_text.h"

namespace galley::placements {
namespace {

class SceneUpdater {
 public:
  SceneUpdater(std::string_view text, const PlacedScene& scene) : text_(text), scene_(scene) {
    for (const TextItem& table : text_.Scenes()) {
      if (table_ == nullptr && text_.StringOf(table, "model") == scene.model &&
          text_.StringOf(table, "collection") == scene.collection)
        table_ = &table;
    }
    if (table_ != nullptr) ReadList();
  }

  SceneUpdate Run() {
    const std::vector<std::optional<std::size_t>> matches = MatchObjects(scene_.objects, listed_, text_);
    std::vector<bool> is_matched(listed_.size());
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (const std::optional<std::size_t> line = matches[i]) {
        is_matched[*line] = true;
        Keep(scene_.objects[i], listed_[*line]);
      } else {
        Add(scene_.objects[i]);
      }
    }
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (!is_matched[i]) Remove(listed_[i]);
    }
    // Both may be at the end of the text. A new table goes after the actors, and new lines of an old one
    // before.
    if (table_ != nullptr) InsertListLines();
    InsertActors();
    if (table_ == nullptr) AppendTable();
    update_.text = text_.Edited();
    return std::move(update_);
  }

 private:
  void ReadList() {
    for (const auto& [key, line] : table_->Entries()) {
      if (key.size() != 2 || key[0] != "objects") continue;
      const ActorId id = ActorId::Parse(text_.StringOf(*line)).value_or(ActorId());
      const auto actor = text_.Actors().find(id);
      const bool is_first_use = used_ids_.insert(id).second;
      listed_.push_back(
          {key[1], id, line, is_first_use && actor != text_.Actors().end() ? &actor->second : nullptr});
    }
  }

  /// The id comes from the object's name, so that two people who place the same new object agree.
  ActorId NewId(const Object& object) {
    for (std::uint32_t attempt = 0;; ++attempt) {
      ActorId id{HashOfPacked(scene_.model, scene_.collection, object.key, attempt).bytes};
      id.bytes[6] = (id.bytes[6] & 0x0fU) | 0x80U;
      id.bytes[8] = (id.bytes[8] & 0x3fU) | 0x80U;
      if (!text_.Actors().contains(id) && used_ids_.insert(id).second) return id;
    }
  }

  void Add(const Object& object) {
    const ActorId id = NewId(object);
    new_actors_.emplace(id, &object);
    new_lines_.emplace(object.key, id);
    update_.added.push_back(object.key);
  }

  void Keep(const Object& object, const ListedObject& listed) {
    if (listed.actor != nullptr) UpdateActor(*listed.actor, object, scene_, text_, update_);
    if (listed.key == object.key) return;
    text_.Replace(listed.line->whole, "");
    new_lines_.emplace(object.key, listed.id);
  }

  void Remove(const ListedObject& listed) {
    text_.Replace(listed.line->whole, "");
    if (listed.actor == nullptr) return;
    update_.removed.push_back(listed.key);
    if (!RemoveActor(*listed.actor, text_)) update_.left_as_markers.push_back(listed.key);
  }

  /// Returns what must follow the text before `at`, for there to be a blank line.
  std::string_view GapBefore(std::size_t at) const {
    const std::string_view before = text_.Of({0, at});
    return before.empty() || before.ends_with("\n\n") || before.ends_with("\n\r\n") ? "" : text_.LineEnd();
  }

  /// Each goes before the actor with the next greater id, so that two people's additions seldom meet.
  void InsertActors() {
    std::size_t after_all =
        table_ != nullptr && text_.Actors().empty() ? table_->sections.front().whole.begin : 0;
    for (const auto& [id, actor] : text_.Actors())
      after_all = std::max(after_all, actor.sections.back().whole.end);
    if (after_all == 0) after_all = text_.Size();
    for (const auto& [id, object] : new_actors_) {
      const auto next = text_.Actors().upper_bound(id);
      const bool is_last = next == text_.Actors().end();
      const std::size_t at = is_last ? after_all : next->second.sections.front().whole.begin;
      if (is_last && !std::exchange(has_gap_after_all_, true)) text_.Insert(at, std::string(GapBefore(at)));
      text_.Insert(at, NewActorText(id, *object, scene_, text_.LineEnd()));
    }
    ends_with_new_actor_ = has_gap_after_all_ && after_all == text_.Size();
  }

  std::string ListLine(const std::string& key, ActorId id) const {
    return fmt::format("{} = \"{}\"{}", Quoted(key), id.ToString(), text_.LineEnd());
  }

  void InsertListLines() {
    const TomlSection& section = table_->SectionFor({"objects", ""});
    const std::string_view start = section.path.size() == 1 ? "objects." : "";
    std::map<std::string_view, std::size_t> places;
    for (const ListedObject& listed : listed_) places.emplace(listed.key, listed.line->comments.begin);
    for (const auto& [key, id] : new_lines_) {
      const auto next = places.upper_bound(key);
      text_.Insert(next != places.end() ? next->second : section.EndOfEntries(),
                   std::string(start).append(ListLine(key, id)));
    }
  }

  void AppendTable() {
    const std::string_view end = text_.LineEnd();
    std::string table = fmt::format("{1}[[scenes]]{0}model = {2}  #{3}{0}", end,
                                    ends_with_new_actor_ ? "" : GapBefore(text_.Size()), Quoted(scene_.model),
                                    LabelOf({.name = scene_.model_path}));
    if (!scene_.collection.empty()) table += fmt::format("collection = {}{}", Quoted(scene_.collection), end);
    table += fmt::format("{0}[scenes.objects]{0}", end);
    for (const auto& [key, id] : new_lines_) table += ListLine(key, id);
    text_.Insert(text_.Size(), std::move(table));
  }

  LevelText text_;
  const PlacedScene& scene_;
  const TextItem* table_ = nullptr;  ///< The scene's table, unless this is its first placing.
  std::vector<ListedObject> listed_;
  std::set<ActorId> used_ids_;
  std::map<ActorId, const Object*> new_actors_;
  std::map<std::string, ActorId> new_lines_;  ///< For the scene's list of objects.
  bool has_gap_after_all_ = false;
  bool ends_with_new_actor_ = false;
  SceneUpdate update_;
};

}  // namespace

SceneUpdate UpdateScene(std::string_view text, const PlacedScene& scene) {
  return SceneUpdater(text, scene).Run();
}

std::string SomeNames(std::span<const std::string> names) {
  constexpr std::size_t kMostNames = 5;
  const std::string first =
      fmt::format("\"{}\"", fmt::join(names.first(std::min(names.size(), kMostNames)), "\", \""));
  return names.size() > kMostNames ? fmt::format("{} and {} more", first, names.size() - kMostNames) : first;
}

}  // namespace galley::placements
