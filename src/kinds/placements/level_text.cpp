#include "kinds/placements/level_text.h"

#include <cassert>

namespace galley::placements {

bool StartsWith(std::span<const std::string> key, std::span<const std::string> start) {
  return start.size() <= key.size() && std::ranges::equal(start, key.first(start.size()));
}

std::vector<TextItem::Entry> TextItem::Entries() const {
  std::vector<Entry> entries;
  for (const TomlSection& section : sections) {
    for (const TomlEntry& entry : section.entries) {
      KeyPath key(section.path.begin() + 1, section.path.end());
      key.insert(key.end(), entry.key.begin(), entry.key.end());
      entries.push_back({std::move(key), &entry});
    }
  }
  return entries;
}

const TomlSection& TextItem::SectionFor(const KeyPath& key) const {
  const TomlSection* deepest = &sections.front();
  for (const TomlSection& section : sections) {
    const bool holds_key =
        section.path.size() <= key.size() && StartsWith(key, std::span(section.path).subspan(1));
    if (holds_key && section.path.size() > deepest->path.size()) deepest = &section;
  }
  return *deepest;
}

LevelText::LevelText(std::string_view text)
    : text_(text), line_end_(text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n") {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += line_end_;
  sections_ = OutlineToml(text_);
  for (std::size_t first = 0; first < sections_.size(); ++first) {
    const TomlSection& head = sections_[first];
    if (!head.is_array_item || head.path.size() != 1) continue;
    std::size_t end = first + 1;
    while (end < sections_.size() && sections_[end].path.size() > 1 &&
           StartsWith(sections_[end].path, head.path))
      ++end;
    const TextItem item{std::span(sections_).subspan(first, end - first)};
    if (head.path[0] == "scenes") scenes_.push_back(item);
    if (head.path[0] != "actors") continue;
    if (const std::optional<ActorId> id = ActorId::Parse(StringOf(item, "id"))) actors_.emplace(*id, item);
  }
}

std::string LevelText::StringOf(const TomlEntry& entry) const {
  // A key is spelt as a string is, so the outline of one resolves the quotes and escapes.
  const std::string_view value = Of(entry.value);
  if (!value.starts_with('"') && !value.starts_with('\'')) return {};
  const std::vector<TomlSection> outline = OutlineToml(std::string(value) + "=0");
  const std::vector<TomlEntry>& entries = outline.front().entries;
  return entries.empty() || entries.front().key.empty() ? std::string() : entries.front().key.front();
}

std::string LevelText::StringOf(const TextItem& item, std::string_view key) const {
  for (const TomlEntry& entry : item.sections.front().entries) {
    if (entry.key.size() == 1 && entry.key[0] == key) return StringOf(entry);
  }
  return {};
}

void LevelText::Remove(const TextItem& item) {
  const TomlSection& last = item.sections.back();
  const std::size_t end = std::min(text_.find_first_not_of("\r\n", last.EndOfEntries()), last.whole.end);
  Replace({item.sections.front().whole.begin, end}, "");
}

std::string LevelText::Edited() {
  std::ranges::stable_sort(edits_, {},
                           [](const auto& edit) { return std::pair(edit.first.begin, edit.first.end); });
  std::string edited;
  std::size_t copied = 0;
  for (const auto& [range, text] : edits_) {
    assert(range.begin >= copied && "edits overlap");
    edited.append(text_, copied, range.begin - copied).append(text);
    copied = range.end;
  }
  return edited.append(text_, copied);
}

}  // namespace galley::placements
