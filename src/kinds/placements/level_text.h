// Finds the actors and the [[scenes]] in the text of a level, and collects edits to that text.
#pragma once

#include <map>

#include "kinds/placements/actor_lines.h"
#include "steps/toml_outline.h"

namespace galley::placements {

/// One table of an array such as [[actors]], with the sub-tables that follow it, such as [actors.properties].
struct TextItem {
  struct Entry {
    KeyPath key;  ///< It starts within the item, whichever of the sections has the entry.
    const TomlEntry* text = nullptr;
  };

  std::span<const TomlSection> sections;

  std::vector<Entry> Entries() const;

  /// Returns the sub-table that `key` lies in most deeply, or else the item's own table.
  const TomlSection& SectionFor(const KeyPath& key) const;
};

class LevelText {
 public:
  /// The text must be valid TOML. It gets a last line end if it has none.
  explicit LevelText(std::string_view text);
  LevelText(const LevelText&) = delete;
  LevelText& operator=(const LevelText&) = delete;
  ~LevelText() = default;

  std::string_view Of(TextRange range) const { return range.Of(text_); }
  std::string_view LineEnd() const { return line_end_; }
  std::size_t Size() const { return text_.size(); }

  const std::map<ActorId, TextItem>& Actors() const { return actors_; }
  const std::vector<TextItem>& Scenes() const { return scenes_; }

  /// Returns the value of a key of the item that is a string, or nothing.
  std::string StringOf(const TextItem& item, std::string_view key) const;
  std::string StringOf(const TomlEntry& entry) const;

  /// Edits may not overlap. Those at one place take effect in the order of the calls.
  void Replace(TextRange range, std::string text) { edits_.emplace_back(range, std::move(text)); }
  void Insert(std::size_t at, std::string text) { Replace({at, at}, std::move(text)); }

  /// Removes an item, with the comments right above it and the blank lines after it.
  void Remove(const TextItem& item);

  std::string Edited();

 private:
  std::string text_;
  std::string_view line_end_;
  std::vector<TomlSection> sections_;
  std::map<ActorId, TextItem> actors_;
  std::vector<TextItem> scenes_;
  std::vector<std::pair<TextRange, std::string>> edits_;
};

bool StartsWith(std::span<const std::string> key, std::span<const std::string> start);

}  // namespace galley::placements
