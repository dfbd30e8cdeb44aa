#include "merge/table_forms.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "merge/conventions.h"

namespace galley::merge {
namespace {

/// How one file writes one path. `kImplied` is a table that is only the start of a longer header.
enum class Form : std::uint8_t { kAbsent, kImplied, kValue, kHeader, kDotted, kInline };

using Forms = std::map<KeyPath, Sides<Form>>;

bool IsPlainTable(const Table& table) {
  return !table.is_item && !table.header.IsLooseComment();
}

/// Calls `visit` with the path and the entries of `scope` itself, and of each plain table among its children.
template <typename Visit>
void ForEachSection(Table& scope, const Visit& visit) {
  visit(KeyPath(), scope.entries);
  for (Table& child : scope.children) {
    if (IsPlainTable(child)) visit(child.header.key, child.entries);
  }
}

void ListForms(Table& scope, Form Sides<Form>::*side, Forms& forms) {
  const auto note = [&](const KeyPath& path, Form form) {
    Form& known = forms[path].*side;
    known = std::max(known, form);
  };
  ForEachSection(scope, [&](const KeyPath& section, const std::vector<Entry>& entries) {
    for (KeyPath path = section; !path.empty(); path.pop_back())
      note(path, path.size() == section.size() ? Form::kHeader : Form::kImplied);
    for (const Entry& entry : entries) {
      if (entry.IsLooseComment()) continue;
      KeyPath path = Joined(section, entry.key);
      note(path, entry.IsInlineTable() ? Form::kInline : Form::kValue);
      for (path.pop_back(); path.size() > section.size(); path.pop_back()) note(path, Form::kDotted);
    }
  });
}

/// All the text that sets `path` or something below it.
std::string TextBelow(Table& scope, const KeyPath& path) {
  std::string text;
  ForEachSection(scope, [&](const KeyPath& section, const std::vector<Entry>& entries) {
    if (StartsWith(section, path)) text += KeyText(section);
    for (const Entry& entry : entries) {
      if (StartsWith(Joined(section, entry.key), path)) text += entry.Text();
    }
  });
  return text;
}

/// Returns the members of a table as dotted keys that start with `key`. They take over the comments of
/// `owner`, which is the table's header or its inline entry.
std::vector<Entry> AsDottedKeys(const KeyPath& key, const Entry& owner, std::vector<Entry> members) {
  for (Entry& member : members) {
    if (member.IsLooseComment()) continue;
    member.key = Joined(key, member.key);
    member.head.insert(member.head.find_first_not_of(" \t"), KeyText(key).append("."));
    member.line_end = owner.line_end;
  }
  std::string comments = owner.comments;
  if (!owner.TrailingComment().empty()) comments += owner.TrailingComment() + owner.line_end;
  if (members.empty() && !comments.empty()) members.emplace_back();
  if (!members.empty()) members.front().comments.insert(0, comments);
  return members;
}

void FoldHeader(Table& scope, const KeyPath& path) {
  const auto found = std::ranges::find_if(
      scope.children, [&](const Table& child) { return IsPlainTable(child) && child.header.key == path; });
  if (found == scope.children.end()) return;
  Table folded = std::move(*found);
  scope.children.erase(found);
  std::vector<Entry>* home = &scope.entries;
  std::ptrdiff_t depth = 0;
  ForEachSection(scope, [&](const KeyPath& section, std::vector<Entry>& entries) {
    if (!StartsWith(path, section) || std::ssize(section) <= depth) return;
    home = &entries;
    depth = std::ssize(section);
  });
  for (Entry& entry :
       AsDottedKeys({path.begin() + depth, path.end()}, folded.header, std::move(folded.entries)))
    home->push_back(std::move(entry));
}

void UnfoldInlineTable(Table& scope, const KeyPath& path) {
  ForEachSection(scope, [&](const KeyPath& section, std::vector<Entry>& entries) {
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
      return entry.IsInlineTable() && Joined(section, entry.key) == path;
    });
    if (found == entries.end()) return;
    const std::vector<Entry> members =
        AsDottedKeys(found->key, *found, ReadInlineTable(found->value).entries);
    entries.insert(entries.erase(found), members.begin(), members.end());
  });
}

void FuseDottedKeys(Table& scope, const KeyPath& path) {
  ForEachSection(scope, [&](const KeyPath& section, std::vector<Entry>& entries) {
    if (section.size() >= path.size()) return;
    const auto is_below = [&](const Entry& entry) {
      return section.size() + entry.key.size() > path.size() && StartsWith(Joined(section, entry.key), path);
    };
    const auto first = std::ranges::find_if(entries, is_below);
    if (first == entries.end()) return;
    Entry fused{.key = {path.begin() + std::ssize(section), path.end()}, .is_fused = true};
    for (const Entry& entry : entries) {
      if (!is_below(entry)) continue;
      // Inside an inline table, where entries have no line ends, commas keep them apart.
      if (!fused.value.empty() && !fused.value.ends_with('\n')) fused.value += ", ";
      fused.value += entry.Text();
    }
    *first = std::move(fused);
    std::erase_if(entries, is_below);
  });
}

enum class Repair : std::uint8_t { kNone, kMakeDotted, kFuse };

Repair RepairFor(const Sides<Form>& forms, bool is_switch) {
  const auto on_a_side = [&](Form form) { return forms.ours == form || forms.theirs == form; };
  const auto anywhere = [&](Form form) { return forms.base == form || on_a_side(form); };
  const bool is_deleted = forms.base != Form::kAbsent && on_a_side(Form::kAbsent);
  const bool has_value = on_a_side(Form::kValue);
  if (anywhere(Form::kHeader) && (anywhere(Form::kDotted) || anywhere(Form::kInline) || has_value))
    return Repair::kMakeDotted;
  // An inline table that is not a switch is deleted key by key.
  const bool loses_keys = is_deleted && !is_switch && forms.base == Form::kInline && on_a_side(Form::kInline);
  if (anywhere(Form::kInline) && (anywhere(Form::kDotted) || anywhere(Form::kImplied) || loses_keys))
    return Repair::kMakeDotted;
  return anywhere(Form::kDotted) && (has_value || (is_deleted && is_switch)) ? Repair::kFuse : Repair::kNone;
}

/// False if there was nothing to repair.
bool RepairFirstClash(const KeyPath& scope_path, const Sides<Table*>& tables) {
  Forms forms;
  ListForms(*tables.base, &Sides<Form>::base, forms);
  ListForms(*tables.ours, &Sides<Form>::ours, forms);
  ListForms(*tables.theirs, &Sides<Form>::theirs, forms);
  for (const auto& use : forms) {
    const KeyPath& path = use.first;
    const Repair repair = RepairFor(use.second, IsSwitch(Joined(scope_path, path)));
    if (repair == Repair::kNone ||
        !tables.Map([&](Table* table) { return TextBelow(*table, path); }).HasTwoChanges())
      continue;
    for (Table* table : {tables.base, tables.ours, tables.theirs}) {
      if (repair == Repair::kFuse) {
        FuseDottedKeys(*table, path);
      } else {
        FoldHeader(*table, path);
        UnfoldInlineTable(*table, path);
      }
    }
    return true;
  }
  return false;
}

}  // namespace

void ReconcileForms(const KeyPath& path, const Sides<Table*>& tables) {
  // This ends, since each repair removes a header, an inline table or a dotted table, and only the first two
  // make dotted tables.
  while (RepairFirstClash(path, tables)) {
  }
}

}  // namespace galley::merge
