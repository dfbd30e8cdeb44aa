#include "kinds/placements/actor_edit.h"

#include <fmt/core.h>

#include "steps/setting_text.h"

namespace galley::placements {
namespace {

/// Returns the mark of an entry that is still as it was placed.
std::optional<Mark> UntouchedMark(const TomlEntry& entry, const LevelText& text) {
  const std::optional<Mark> mark = Mark::In(text.Of(entry.trailing_comment));
  return mark && mark->digits == DigitsOf(text.Of(entry.value)) ? mark : std::nullopt;
}

bool IsBodyKey(const KeyPath& key) {
  return std::ranges::count(kBodyKeys, key.front()) > 0;
}

/// True if an actor cannot have both keys.
bool AreRivals(const KeyPath& a, const KeyPath& b) {
  return StartsWith(a, b) || StartsWith(b, a) ||
         (IsBodyKey(a) && IsBodyKey(b) && (a.front() == "prefab" || b.front() == "prefab"));
}

/// Returns the lines of an object, with the reference to its body if the scene can give that.
std::vector<ActorLine> LinesWithBody(const Object& object, const PlacedScene& scene) {
  std::vector<ActorLine> lines = LinesOf(object);
  for (ActorLine& line : lines) {
    if (IsBodyKey(line.key) && scene.reference_to)
      line.value = Quoted(scene.reference_to(object.body.value()));
  }
  return lines;
}

std::string MarkedValue(const ActorLine& line, const Object& object, std::string_view added_comment = {}) {
  return Mark::After(line.value,
                     IsBodyKey(line.key) ? LabelOf(object.body.value()) : std::string(added_comment));
}

class ActorEditor {
 public:
  ActorEditor(const TextItem& actor, const Object& object, LevelText& text, SceneUpdate& update)
      : actor_(actor), object_(object), text_(text), update_(update) {
    for (TextItem::Entry& entry : actor.Entries()) {
      if (UntouchedMark(*entry.text, text)) {
        placed_.emplace(std::move(entry.key), entry.text);
      } else {
        AddWritten(std::move(entry.key), *entry.text);
      }
    }
  }

  void Update(std::span<const ActorLine> lines) {
    for (const ActorLine& line : lines) {
      if (const auto found = placed_.extract(line.key)) {
        Change(*found.mapped(), line);
      } else {
        AddUnlessOverridden(line);
      }
    }
    for (const auto& [key, entry] : placed_) text_.Replace(entry->whole, "");
    if (is_changed_ || !placed_.empty()) update_.changed.push_back(object_.key);
  }

 private:
  /// A value that a person wrote, which may be a member of an inline table.
  struct Written {
    KeyPath key;
    TextRange value;
    const TomlEntry* line = nullptr;
  };

  void AddWritten(KeyPath key, const TomlEntry& line) {
    if (!text_.Of(line.value).starts_with('{'))
      return written_.push_back({std::move(key), line.value, &line});
    tables_.emplace_back(key, &line);
    for (const TomlEntry& member : OutlineInlineTable(text_.Of({0, text_.Size()}), line.value)) {
      KeyPath inner = key;
      inner.insert(inner.end(), member.key.begin(), member.key.end());
      written_.push_back({std::move(inner), member.value, &line});
    }
  }

  void Change(const TomlEntry& entry, const ActorLine& line) {
    const Mark mark = UntouchedMark(entry, text_).value();
    const bool has_same_value = line.value.empty() || DigitsOf(line.value) == mark.digits;
    if (has_same_value && (!IsBodyKey(line.key) || mark.rest.starts_with(LabelOf(object_.body.value()))))
      return;
    text_.Replace({entry.value.begin, entry.trailing_comment.end}, MarkedValue(line, object_, mark.rest));
    is_changed_ = true;
  }

  void AddUnlessOverridden(const ActorLine& line) {
    const auto rival =
        std::ranges::find_if(written_, [&](const Written& each) { return AreRivals(each.key, line.key); });
    if (rival != written_.end()) {
      if (DigitsOf(text_.Of(rival->value)) != DigitsOf(line.value))
        update_.overridden.push_back(fmt::format("{}: {}", object_.key, KeyText(line.key)));
      return;
    }
    OpenTableAround(line.key);
    const TomlSection& section = actor_.SectionFor(line.key);
    text_.Insert(section.EndOfEntries(),
                 fmt::format("{} = {}{}", KeyText(std::span(line.key).subspan(section.path.size() - 1)),
                             MarkedValue(line, object_), text_.LineEnd()));
    is_changed_ = true;
  }

  /// TOML lets nothing be added to an inline table, so one that would hold `key` becomes a line for each
  /// member.
  void OpenTableAround(const KeyPath& key) {
    const auto table =
        std::ranges::find_if(tables_, [&](const auto& each) { return StartsWith(key, each.first); });
    if (table == tables_.end()) return;
    const TomlEntry& line = *table->second;
    std::string lines(text_.Of(line.trailing_comment));
    if (!lines.empty()) lines += text_.LineEnd();
    for (const Written& member : written_) {
      if (member.line != &line) continue;
      lines += fmt::format("{} = {}{}",
                           KeyText(std::span(member.key).subspan(table->first.size() - line.key.size())),
                           text_.Of(member.value), text_.LineEnd());
    }
    text_.Replace(line.whole, std::move(lines));
    tables_.erase(table);
  }

  const TextItem& actor_;
  const Object& object_;
  LevelText& text_;
  SceneUpdate& update_;
  std::map<KeyPath, const TomlEntry*>
      placed_;  ///< The scene's lines, until the object turns out to have them.
  std::vector<Written> written_;
  std::vector<std::pair<KeyPath, const TomlEntry*>> tables_;  ///< The inline tables that a person wrote.
  bool is_changed_ = false;
};

}  // namespace

std::string NewActorText(ActorId id, const Object& object, const PlacedScene& scene,
                         std::string_view line_end) {
  std::string text = fmt::format("[[actors]]{0}id = \"{1}\"{0}", line_end, id.ToString());
  for (const ActorLine& line : LinesWithBody(object, scene))
    text += fmt::format("{} = {}{}", KeyText(line.key), MarkedValue(line, object), line_end);
  return text.append(line_end);
}

void UpdateActor(const TextItem& actor, const Object& object, const PlacedScene& scene, LevelText& text,
                 SceneUpdate& update) {
  ActorEditor(actor, object, text, update).Update(LinesWithBody(object, scene));
}

bool RemoveActor(const TextItem& actor, LevelText& text) {
  const std::vector<TextItem::Entry> entries = actor.Entries();
  std::vector<std::string_view> written_keys;
  bool has_comment = !actor.sections.front().comments.IsEmpty();
  for (const TextItem::Entry& entry : entries) {
    has_comment = has_comment || !entry.text->comments.IsEmpty();
    if (entry.key.front() != "id" && !UntouchedMark(*entry.text, text))
      written_keys.push_back(entry.key.front());
  }
  if (written_keys.empty() && !has_comment) {
    text.Remove(actor);
    return true;
  }
  for (const auto& [key, entry] : entries) {
    if (!UntouchedMark(*entry, text)) continue;
    // A light or a camera that a person has adjusted needs the rest of its lines.
    const bool is_component = key.front() == "light" || key.front() == "camera";
    const bool goes = IsBodyKey(key) || (is_component && std::ranges::count(written_keys, key.front()) == 0);
    text.Replace(goes ? entry->whole : TextRange{entry->value.end, entry->trailing_comment.end}, "");
  }
  return false;
}

}  // namespace galley::placements
