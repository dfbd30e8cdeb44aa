#include "merge/merge.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "merge/check.h"
#include "merge/conventions.h"
#include "merge/entries.h"
#include "merge/matching.h"
#include "merge/table_forms.h"
#include "merge/values.h"
#include "steps/toml_file.h"

namespace galley::merge {
namespace {

/// Walks the three trees together, and collects the pieces of the result in order.
class TreeMerger {
 public:
  Result<std::vector<Piece>> Run(const Sides<Table*>& roots) && {
    GALLEY_TRY(MergeTable({}, roots, true));
    return std::move(pieces_);
  }

 private:
  void Keep(const Table& table) { pieces_.push_back(Piece::Agreed(table.Text())); }

  /// Both sides have the table. If both added it, the base's is empty.
  Status MergeTable(const Place& place, const Sides<Table*>& tables, bool may_have_children) {
    if (may_have_children) ReconcileForms(place.path, tables);
    pieces_.push_back(MergeEntry(place, tables.base->header, tables.ours->header, tables.theirs->header));
    for (Piece& piece : MergeEntries(place, tables)) pieces_.push_back(std::move(piece));
    const Alignment alignment = Align(MatchChildren(place.path, tables));
    if (alignment.loses_order) return Unsupported("both sides changed the order of its tables");
    for (const Indices& row : alignment.rows) {
      const auto child = [](Table* parent, std::optional<std::size_t> index) {
        return index ? &parent->children[*index] : nullptr;
      };
      GALLEY_TRY(MergeChild(place, {child(tables.base, row.base), child(tables.ours, row.ours),
                                    child(tables.theirs, row.theirs)}));
    }
    return {};
  }

  /// A table is null in a file that lacks it.
  Status MergeChild(const Place& parent, Sides<Table*> tables) {
    const Table& kept = tables.ours != nullptr ? *tables.ours : *tables.theirs;
    const auto are_equal = [](const Table* one, const Table* other) {
      return one == nullptr || other == nullptr ? one == other : *one == *other;
    };
    const bool ours_is_unchanged = are_equal(tables.base, tables.ours);
    if (ours_is_unchanged || are_equal(tables.base, tables.theirs) || are_equal(tables.ours, tables.theirs)) {
      if (const Table* changed = ours_is_unchanged ? tables.theirs : tables.ours) Keep(*changed);
      return {};
    }
    Place place = parent.Below(kept.header.key);
    if (kept.is_item) {
      const std::string item = DescribeItem(place.path, kept);
      place = {place.path, parent.item.empty() ? item : fmt::format("{} in {}", item, parent.item)};
    }
    Table empty;
    if (tables.base == nullptr) tables.base = &empty;
    if (tables.ours != nullptr && tables.theirs != nullptr) return MergeTable(place, tables, kept.is_item);

    if (SayTheSame(*tables.base, kept)) return {};
    if (kept.is_item || IsSwitch(place.path)) {
      pieces_.push_back(place.DeletedAndChanged(kept.Text(), tables.ours != nullptr));
      return {};
    }
    // The side that deleted the table deleted only the keys that it knew of.
    empty.header = tables.base->header;
    (tables.ours == nullptr ? tables.ours : tables.theirs) = &empty;
    const std::size_t before = pieces_.size();
    GALLEY_TRY(MergeTable(place, tables, false));
    if (pieces_.size() == before + 1 && kept.header == empty.header) pieces_.pop_back();
    return {};
  }

  std::vector<Piece> pieces_;
};

Result<toml::table> ParseSide(std::string_view text, std::string_view name) {
  Result<toml::table> table = ParseAnyToml(text);
  if (table) return table;
  const Error& error = table.GetError();
  return Invalid(fmt::format("{} {}{}", name, error.message,
                             error.line > 0 ? fmt::format(" (line {})", error.line) : ""));
}

FileStyle MergeStyles(const Sides<Document>& documents) {
  const auto changed = [&](auto FileStyle::*part) {
    return documents.Map([&](const Document& document) { return document.style.*part; }).Changed();
  };
  return {changed(&FileStyle::has_bom), changed(&FileStyle::is_crlf),
          changed(&FileStyle::lacks_last_line_end), changed(&FileStyle::first_gap),
          changed(&FileStyle::last_gap)};
}

/// Parses the file that picking one side of every conflict would give.
Result<toml::table> ParsePicked(const std::vector<Piece>& pieces, std::string Piece::*side) {
  std::string text;
  for (const Piece& piece : pieces) text += piece.*side;
  return ParseSide(text, "what the two sides' keys give together");
}

}  // namespace

Result<Merged> MergeByKey(const Sides<std::string_view>& files) {
  GALLEY_ASSIGN(const toml::table ours, ParseSide(files.ours, "our version"));
  GALLEY_ASSIGN(const toml::table theirs, ParseSide(files.theirs, "their version"));
  GALLEY_ASSIGN(const toml::table base, ParseSide(files.base, "the version that both started from"));
  if (!files.HasTwoChanges()) return Merged{std::string(files.Changed())};

  Sides<Document> documents = files.Map(ReadDocument);
  GALLEY_ASSIGN(const std::vector<Piece> pieces,
                TreeMerger().Run({&documents.base.root, &documents.ours.root, &documents.theirs.root}));
  GALLEY_ASSIGN(const toml::table result, ParsePicked(pieces, &Piece::ours));
  FileStyle style = MergeStyles(documents);
  Merged merged = WithMarkers(pieces);
  if (merged.conflicts.empty()) {
    if (!HasMergedValues({&base, &ours, &theirs}, result))
      return Unsupported("its keys cannot be put together without changing a value");
    merged.text = style.Apply(merged.text);
    return merged;
  }
  GALLEY_TRY(ParsePicked(pieces, &Piece::theirs));
  style.lacks_last_line_end = false;
  const auto count_lines = [](std::string_view text) { return std::ranges::count(text, '\n'); };
  const std::ptrdiff_t lines_before = count_lines(merged.text) + count_lines(style.last_gap);
  merged.text = style.Apply(merged.text);
  // The file may now start with more or fewer blank lines than its first piece did.
  const std::ptrdiff_t shift = count_lines(merged.text) - lines_before;
  for (Conflict& conflict : merged.conflicts)
    conflict.line = static_cast<std::uint32_t>(conflict.line + shift);
  return merged;
}

Merged AsOneConflict(std::string_view ours, std::string_view theirs, Conflict conflict) {
  const std::string_view line_end = HasOnlyCrlf(ours) ? "\r\n" : "\n";
  const auto as_lines = [&](std::string_view text) {
    return std::string(text).append(text.empty() || text.ends_with('\n') ? "" : line_end);
  };
  Piece piece{as_lines(ours), as_lines(theirs)};
  if (piece.ours != piece.theirs) piece.conflicts.push_back(std::move(conflict));
  return WithMarkers({piece}, line_end);
}

}  // namespace galley::merge
