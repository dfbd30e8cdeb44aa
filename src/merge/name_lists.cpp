#include "merge/name_lists.h"

#include <algorithm>
#include <set>

#include "merge/alignment.h"
#include "merge/values.h"
#include "steps/toml_outline.h"

namespace galley::merge {
namespace {

struct ListedName {
  std::string name;
  std::string text;      ///< As it is written, with its quotes.
  std::string comments;  ///< The lines above it.
  std::string trailing;  ///< The comment that follows it on its line, with the blanks before that.
};

struct NameList {
  std::vector<ListedName> names;
  std::string first_comment;  ///< On the line of the opening bracket.
  std::string last_comments;  ///< The lines above the closing bracket.
  std::string indent;         ///< That of the last name that starts a line.
  bool spans_lines = false;
};

/// Takes apart what stands between two names, or between a name and a bracket.
void ReadGapInList(std::string_view gap, NameList& list, std::string& lines) {
  const std::size_t first_end = gap.find('\n');
  if (first_end == std::string_view::npos) return;
  list.spans_lines = true;
  if (const std::size_t mark = gap.find('#'); mark < first_end) {
    const std::size_t blanks = gap.substr(0, mark).find_last_not_of(" \t") + 1;
    (list.names.empty() ? list.first_comment : list.names.back().trailing) =
        gap.substr(blanks, gap.find_first_of("\r\n") - blanks);
  }
  for (std::size_t at = first_end + 1, end = 0; (end = gap.find('\n', at)) != std::string_view::npos;
       at = end + 1) {
    const std::string_view line = gap.substr(at, end + 1 - at);
    // A comma may stand alone at the start of a line.
    const std::size_t comma = line.substr(0, line.find('#')).find(',');
    lines += line.substr(comma == std::string_view::npos ? 0 : comma + 1);
  }
}

std::optional<NameList> ReadNameList(const std::string& value, bool is_set) {
  if (!value.starts_with('[')) {
    return is_set ? ReadNameList("[" + value + "]", is_set) : std::nullopt;
  }
  NameList list;
  std::set<std::string> seen;
  std::size_t at = 1;
  for (const TextRange range : OutlineArray(value, {0, value.size()})) {
    const std::optional<std::string> name = StringIn(range.Of(value));
    if (!name || !seen.insert(*name).second) return std::nullopt;
    ListedName listed{*name, std::string(range.Of(value))};
    const std::string_view gap = TextRange{at, range.begin}.Of(value);
    ReadGapInList(gap, list, listed.comments);
    if (const std::size_t end = gap.rfind('\n'); end != std::string_view::npos)
      list.indent = gap.substr(end + 1, gap.find_first_not_of(" \t", end + 1) - end - 1);
    list.names.push_back(std::move(listed));
    at = range.end;
  }
  ReadGapInList(std::string_view(value).substr(at), list, list.last_comments);
  return list;
}

std::string TextOfNameList(const NameList& list) {
  std::string text = "[";
  if (list.spans_lines) text.append(list.first_comment).append("\n");
  for (const ListedName& name : list.names) {
    if (list.spans_lines) {
      text.append(name.comments).append(list.indent).append(name.text);
      text.append(",").append(name.trailing).append("\n");
    } else {
      text.append(text.size() > 1 ? ", " : "").append(name.text);
    }
  }
  return text.append(list.last_comments).append("]");
}

std::string MergeTrailingComments(const Sides<std::string>& comments) {
  return comments.HasTwoChanges() ? comments.ours + comments.theirs : comments.Changed();
}

/// Whether a side has it, and the other has not removed it.
bool Survives(const Indices& row) {
  return !row.base || (row.ours && row.theirs);
}

bool ReplacesOneNameInTwoWays(const std::vector<Indices>& rows, std::size_t base_size) {
  const auto count = [&](const auto& test) {
    return static_cast<std::size_t>(std::ranges::count_if(rows, test));
  };
  return count([](const Indices& row) { return row.base.has_value(); }) < base_size &&
         count([](const Indices& row) { return !row.base && !row.theirs; }) > 0 &&
         count([](const Indices& row) { return !row.base && !row.ours; }) > 0;
}

}  // namespace

std::optional<std::string> MergeNameLists(const Sides<std::string>& values, bool is_set) {
  auto [base, ours, theirs] =
      values.Map([&](const std::string& value) { return ReadNameList(value, is_set); });
  if (!base || !ours || !theirs) return std::nullopt;
  const Sides<NameList> lists{*std::move(base), *std::move(ours), *std::move(theirs)};
  const Alignment alignment = Align(lists.Map([&](const NameList& list) {
    std::vector<Element> elements;
    elements.reserve(list.names.size());
    for (const ListedName& name : list.names) elements.push_back({name.name, "", !is_set});
    return elements;
  }));
  if (alignment.loses_order || (!is_set && ReplacesOneNameInTwoWays(alignment.rows, lists.base.names.size())))
    return std::nullopt;

  NameList merged{
      .first_comment =
          MergeTrailingComments(lists.Map([](const NameList& list) { return list.first_comment; })),
      .last_comments = MergeCommentLines(lists.Map([](const NameList& list) { return list.last_comments; })),
      .indent = lists.ours.indent.empty() ? lists.theirs.indent : lists.ours.indent,
      .spans_lines = lists.ours.spans_lines || lists.theirs.spans_lines};
  for (const Indices& row : alignment.rows) {
    if (!Survives(row)) continue;
    const auto in = [](const NameList& list, std::optional<std::size_t> index) {
      return index ? list.names[*index] : ListedName();
    };
    const Sides<ListedName> name{in(lists.base, row.base), in(lists.ours, row.ours),
                                 in(lists.theirs, row.theirs)};
    ListedName& kept = merged.names.emplace_back(row.ours ? name.ours : name.theirs);
    kept.comments = MergeCommentLines(name.Map([](const ListedName& each) { return each.comments; }));
    kept.trailing = MergeTrailingComments(name.Map([](const ListedName& each) { return each.trailing; }));
  }
  return TextOfNameList(merged);
}

std::string MergeCommentLines(const Sides<std::string>& comments) {
  if (!comments.HasTwoChanges()) return comments.Changed();
  const Sides<std::vector<Element>> lines = comments.Map([](std::string_view text) {
    std::vector<Element> elements;
    for (; !text.empty(); text.remove_prefix(elements.back().identity.size()))
      elements.push_back({std::string(text.substr(0, std::min(text.find('\n'), text.size()) + 1))});
    return elements;
  });
  std::string merged;
  for (const Indices& row : Align(lines).rows) {
    if (Survives(row))
      merged += row.ours ? lines.ours[*row.ours].identity : lines.theirs[row.theirs.value()].identity;
  }
  return merged;
}

}  // namespace galley::merge
