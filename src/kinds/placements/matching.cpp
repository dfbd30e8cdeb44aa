#include "kinds/placements/matching.h"

namespace galley::placements {
namespace {

/// The marks of an actor's position, rotation and scale, and then the label of its body.
using Footprint = std::array<std::string, 4>;

constexpr std::array<std::string_view, 3> kTransformKeys = {"position", "rotation", "scale"};

std::size_t IndexOfTransformKey(const KeyPath& key) {
  return static_cast<std::size_t>(std::ranges::find(kTransformKeys, key.front()) - kTransformKeys.begin());
}

Footprint FootprintOf(const Object& object) {
  Footprint footprint;
  for (const ActorLine& line : LinesOf(object)) {
    if (const std::size_t index = IndexOfTransformKey(line.key); index < kTransformKeys.size())
      footprint.at(index) = DigitsOf(line.value);
  }
  if (object.body) footprint.back() = LabelOf(*object.body);
  return footprint;
}

Footprint FootprintOf(const TextItem& actor, const LevelText& text) {
  Footprint footprint;
  for (const TomlEntry& entry : actor.sections.front().entries) {
    const std::optional<Mark> mark = Mark::In(text.Of(entry.trailing_comment));
    if (!mark || entry.key.size() != 1) continue;
    if (const std::size_t index = IndexOfTransformKey(entry.key); index < kTransformKeys.size())
      footprint.at(index) = mark->digits;
    if (std::ranges::count(kBodyKeys, entry.key.front()) > 0) footprint.back() = mark->rest;
  }
  return footprint;
}

class ObjectMatcher {
 public:
  ObjectMatcher(std::span<const Object> objects, std::span<const ListedObject> listed, const LevelText& text)
      : objects_(objects), listed_(listed), text_(text), matches_(objects.size()), is_taken_(listed.size()) {
    for (std::size_t i = 0; i < listed.size(); ++i) line_of_key_.emplace(listed[i].key, i);
  }

  std::vector<std::optional<std::size_t>> Match() {
    std::map<std::string_view, std::size_t> count_of_name;
    for (const Object& object : objects_) ++count_of_name[object.name];
    MatchKeys([&](const Object& object, const ListedObject&) { return count_of_name[object.name] == 1; });
    MatchKeys([&](const Object& object, const ListedObject& line) {
      return line.actor != nullptr && FootprintOf(object) == FootprintOf(*line.actor, text_);
    });
    MatchFootprints();
    MatchKeys([](const Object&, const ListedObject&) { return true; });
    return std::move(matches_);
  }

 private:
  void Take(std::size_t object, std::size_t line) {
    matches_[object] = line;
    is_taken_[line] = true;
  }

  void MatchKeys(const auto& is_sure) {
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const auto found = line_of_key_.find(objects_[i].key);
      if (matches_[i] || found == line_of_key_.end() || is_taken_[found->second]) continue;
      if (is_sure(objects_[i], listed_[found->second])) Take(i, found->second);
    }
  }

  void MatchFootprints() {
    std::multimap<Footprint, std::size_t> free_lines;
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      if (!is_taken_[i] && listed_[i].actor != nullptr)
        free_lines.emplace(FootprintOf(*listed_[i].actor, text_), i);
    }
    for (std::size_t i = 0; i < objects_.size() && !free_lines.empty(); ++i) {
      if (matches_[i]) continue;
      const Footprint footprint = FootprintOf(objects_[i]);
      const auto found = free_lines.lower_bound(footprint);
      if (found == free_lines.end() || found->first != footprint) continue;
      Take(i, found->second);
      free_lines.erase(found);
    }
  }

  std::span<const Object> objects_;
  std::span<const ListedObject> listed_;
  const LevelText& text_;
  std::map<std::string_view, std::size_t> line_of_key_;
  std::vector<std::optional<std::size_t>> matches_;
  std::vector<bool> is_taken_;
};

}  // namespace

std::vector<std::optional<std::size_t>> MatchObjects(std::span<const Object> objects,
                                                     std::span<const ListedObject> listed,
                                                     const LevelText& text) {
  return ObjectMatcher(objects, listed, text).Match();
}

}  // namespace galley::placements
