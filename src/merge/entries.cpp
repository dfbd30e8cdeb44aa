#include "merge/entries.h"

#include <fmt/core.h>

#include "merge/alignment.h"
#include "merge/conventions.h"
#include "merge/name_lists.h"
#include "merge/table_forms.h"
#include "merge/values.h"

namespace galley::merge {
namespace {

/// Both sides' values are inline tables, and the base's is one too, or is empty text.
Piece MergeInlineTables(const Place& place, const Sides<std::string>& values) {
  Sides<Table> tables = values.Map(ReadInlineTable);
  const Sides<Table*> pointers{&tables.base, &tables.ours, &tables.theirs};
  ReconcileForms(place.path, pointers);
  Piece merged;
  const auto add = [](std::string& members, const std::string& member) {
    if (!member.empty()) members.append(members.empty() ? "" : ", ").append(member);
  };
  for (const Piece& member : MergeEntries(place, pointers)) {
    add(merged.ours, member.ours);
    add(merged.theirs, member.theirs);
    merged.conflicts.insert(merged.conflicts.end(), member.conflicts.begin(), member.conflicts.end());
  }
  const std::string_view padding = values.ours.starts_with("{ ") ? " " : "";
  for (std::string* members : {&merged.ours, &merged.theirs})
    *members = fmt::format("{{{0}{1}{0}}}", members->empty() ? "" : padding, *members);
  return merged;
}

Conflict ChangedInTwoWays(const Place& place, const Entry& base) {
  return place.ConflictThat(base.key.empty() ? "was added on both sides, with different values"
                                             : "was changed in two ways");
}

Piece MergeValues(const Place& place, const Entry& base, const Entry& ours, const Entry& theirs) {
  const Sides<std::string> values{base.value, ours.value, theirs.value};
  if (!values.HasTwoChanges()) return Piece::Agreed(values.Changed());
  if (ours.IsInlineTable() && theirs.IsInlineTable() && (base.IsInlineTable() || base.key.empty()))
    return MergeInlineTables(place, values);
  if (!base.is_fused) {
    if (const std::optional<std::string> names = MergeNameLists(values, IsSetOfNames(place.path)))
      return Piece::Agreed(*names);
  }
  // A side may only have spelled the value another way. That gives way, unless it adds a comment within it.
  const Sides<std::string> meanings =
      values.Map([](const std::string& value) { return CanonicalText(value); });
  const bool keeps_theirs = meanings.ours == meanings.base;
  const std::string& dropped = keeps_theirs ? ours.value : theirs.value;
  const bool drops_comment = dropped.starts_with('[') && dropped.find('#') != std::string::npos;
  if (!meanings.HasTwoChanges() && !drops_comment)
    return Piece::Agreed(keeps_theirs ? theirs.value : ours.value);
  return {ours.value, theirs.value, {ChangedInTwoWays(place, base)}};
}

/// The base and one side have the entry, and the other side has deleted it.
Piece MergeDeletedEntry(const Place& place, const Entry& base, Entry kept, bool ours_has_it) {
  if (SayTheSame({.entries = {base}}, {.entries = {kept}})) return {};
  if (IsSetOfNames(place.path)) {
    if (const std::optional<std::string> names = MergeNameLists({base.value, kept.value, ""}, true)) {
      kept.value = *names;
      return Piece::Agreed(kept.Text());
    }
  }
  return place.DeletedAndChanged(kept.Text(), ours_has_it);
}

}  // namespace

Conflict Place::ConflictThat(std::string_view what) const {
  const std::string_view of = in_item.empty() || item.empty() ? "" : " of ";
  return {fmt::format("{}{}{} {}", KeyText(in_item), of, item, what), AdviceOn(path)};
}

Piece Place::DeletedAndChanged(const std::string& text, bool ours_has_it) const {
  if (ours_has_it) return {text, "", {ConflictThat("was changed on our side, and deleted on theirs")}};
  return {"", text, {ConflictThat("was deleted on our side, and changed on theirs")}};
}

Piece MergeEntry(const Place& place, const Entry& base, const Entry& ours, const Entry& theirs) {
  if (ours == theirs || base == theirs) return Piece::Agreed(ours.Text());
  if (base == ours) return Piece::Agreed(theirs.Text());
  if (ours.is_fused || theirs.is_fused) return {ours.Text(), theirs.Text(), {ChangedInTwoWays(place, base)}};

  const auto sides = [&](std::string Entry::*part) {
    return Sides<std::string>{base.*part, ours.*part, theirs.*part};
  };
  Piece piece = MergeValues(place, base, ours, theirs);
  // A trailing comment may describe its value, so where values conflict each keeps its own.
  const Sides<std::string> comments{base.TrailingComment(), ours.TrailingComment(), theirs.TrailingComment()};
  if (piece.conflicts.empty() && comments.HasTwoChanges()) {
    if (ours.value != theirs.value && !sides(&Entry::value).HasTwoChanges()) {
      piece = {ours.value, theirs.value, {ChangedInTwoWays(place, base)}};
    } else {
      piece.conflicts.push_back(place.ConflictThat("has a comment that was changed in two ways"));
    }
  }
  const std::string& trailing = comments.Changed() == comments.ours ? ours.trailing : theirs.trailing;
  const bool is_agreed = piece.conflicts.empty();

  const std::string start = sides(&Entry::gap).Changed() + MergeCommentLines(sides(&Entry::comments)) +
                            sides(&Entry::head).Changed();
  const std::string line_end = sides(&Entry::line_end).Changed();
  piece.ours = start + piece.ours + (is_agreed ? trailing : ours.trailing) + line_end;
  piece.theirs = start + piece.theirs + (is_agreed ? trailing : theirs.trailing) + line_end;
  return piece;
}

std::vector<Piece> MergeEntries(const Place& place, const Sides<Table*>& tables) {
  const Alignment alignment = Align(tables.Map([&](const Table* table) {
    std::vector<Element> elements;
    elements.reserve(table->entries.size());
    for (const Entry& entry : table->entries)
      elements.push_back({entry.IsLooseComment() ? entry.comments : KeyText(entry.key),
                          RankOfKey(Joined(place.path, entry.key))});
    return elements;
  }));
  const Entry none;
  std::vector<Piece> pieces;
  for (const Indices& row : alignment.rows) {
    const Entry& base = row.base ? tables.base->entries[*row.base] : none;
    const Entry& kept =
        row.ours ? tables.ours->entries[*row.ours] : tables.theirs->entries[row.theirs.value()];
    Piece piece;
    if (row.ours && row.theirs) {
      piece = MergeEntry(place.Below(kept.key), base, kept, tables.theirs->entries[*row.theirs]);
    } else if (row.base) {
      piece = MergeDeletedEntry(place.Below(kept.key), base, kept, row.ours.has_value());
    } else {
      piece = Piece::Agreed(kept.Text());
    }
    if (!piece.IsEmpty()) pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace galley::merge
