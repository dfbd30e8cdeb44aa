#include "steps/toml_unflatten.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <span>
#include <unordered_map>

#include "steps/toml_flatten.h"

namespace galley {
namespace {

using KeyNames = std::span<const std::string>;

/// toml++ has no setter for where a node was written. The member itself is not const, so this is defined.
void SetPlace(toml::node& node, const toml::source_region& place) {
  const_cast<toml::source_region&>(node.source()) = place;  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

/// Builds the tables that the original text describes, out of those parsed from its flattened form.
class TomlUnflattener {
 public:
  explicit TomlUnflattener(std::span<const TomlPath> paths) : paths_(paths) {
    origins_.reserve(paths.size());
  }

  /// Moves all that is in `flat` to its real place in or below `target`.
  void MoveEntries(toml::table& flat, toml::table& target) {
    for (auto&& [key, node] : flat) {
      const std::optional<std::size_t> index = IndexOfStandIn(key.str());
      if (!index) {
        MoveValue(node, target, key.str());
        continue;
      }
      assert(*index < paths_.size());
      const TomlPath& path = paths_[*index];
      toml::table& parent = ParentOf(path, target, node.source());
      if (path.form == TomlPath::Form::kKey) {
        MoveValue(node, parent, path.names.back());
        continue;
      }
      assert(node.is_table());
      MoveEntries(*node.as_table(), path.form == TomlPath::Form::kArrayHeader
                                        ? AppendTable(parent, path.names.back(), node.source())
                                        : DefineTable(parent, path.names.back(), node.source()));
      // Freeing each section now lets the next one reuse its memory.
      node.as_table()->clear();
    }
  }

 private:
  /// How a table or array came to be, which decides what may still be added to it.
  enum class Origin : std::uint8_t {
    kValue,        ///< It was written after `=`, and nothing may be added.
    kHeader,       ///< A table with a header of its own. Only further headers may lead through it.
    kImplied,      ///< A table that a longer header passed through. It may yet get its own header.
    kDottedKey,    ///< A table that a dotted key made. It may not get a header.
    kArrayHeader,  ///< An array of tables, to which each further header of that name appends.
  };

  /// What a table's entry can be added to, if it is a table or array that is still open.
  Origin OriginOf(const toml::node& node) const {
    if (const auto found = origins_.find(&node); found != origins_.end()) return found->second;
    return node.is_table() && !node.as_table()->is_inline() ? Origin::kHeader : Origin::kValue;
  }

  /// Plain keys are not moved in the order of the text, so either of the two definitions may be the later.
  [[noreturn]] static void ThrowRedefinition(std::string_view name, const toml::node& existing,
                                             const toml::source_region& place) {
    const bool existing_is_first = existing.source().begin.line <= place.begin.line;
    const toml::source_region& first = existing_is_first ? existing.source() : place;
    const std::string message =
        fmt::format("cannot redefine '{}', which line {} has already defined", name, first.begin.line);
    throw toml::parse_error(message.c_str(), existing_is_first ? place : existing.source());
  }

  template <typename Container>
  Container& Add(toml::table& parent, std::string_view name, Origin origin,
                 const toml::source_region& place) {
    const auto [entry, is_new] = parent.emplace<Container>(name);
    assert(is_new);
    SetPlace(entry->second, place);
    if (origin != Origin::kHeader) origins_.emplace(&entry->second, origin);
    return *entry->second.template as<Container>();
  }

  /// The table that holds the last name of `path`. The tables on the way there are made if they are missing.
  toml::table& ParentOf(const TomlPath& path, toml::table& start, const toml::source_region& place) {
    assert(!path.names.empty());
    const bool is_key = path.form == TomlPath::Form::kKey;
    toml::table* table = &start;
    for (const std::string& name : KeyNames(path.names).first(path.names.size() - 1)) {
      toml::node* next = table->get(name);
      if (next == nullptr) {
        table = &Add<toml::table>(*table, name, is_key ? Origin::kDottedKey : Origin::kImplied, place);
        continue;
      }
      const Origin origin = OriginOf(*next);
      const bool may_pass =
          is_key ? origin == Origin::kDottedKey || origin == Origin::kImplied : origin != Origin::kValue;
      if (!may_pass) ThrowRedefinition(name, *next, place);
      table = origin == Origin::kArrayHeader ? next->as_array()->back().as_table() : next->as_table();
      assert(table != nullptr);
    }
    return *table;
  }

  /// Carries out `[name]`.
  toml::table& DefineTable(toml::table& parent, std::string_view name, const toml::source_region& place) {
    toml::node* existing = parent.get(name);
    if (existing == nullptr) return Add<toml::table>(parent, name, Origin::kHeader, place);
    if (OriginOf(*existing) != Origin::kImplied) ThrowRedefinition(name, *existing, place);
    // A dotted key that gave an implied table a value has defined that table.
    for (auto&& [key, child] : *existing->as_table()) {
      if (!child.is_table() && !child.is_array_of_tables()) ThrowRedefinition(name, *existing, place);
    }
    origins_.erase(existing);
    SetPlace(*existing, place);
    return *existing->as_table();
  }

  /// Carries out `[[name]]`.
  toml::table& AppendTable(toml::table& parent, std::string_view name, const toml::source_region& place) {
    toml::node* existing = parent.get(name);
    if (existing != nullptr && OriginOf(*existing) != Origin::kArrayHeader)
      ThrowRedefinition(name, *existing, place);
    toml::array& array = existing != nullptr ? *existing->as_array()
                                             : Add<toml::array>(parent, name, Origin::kArrayHeader, place);
    auto& table = array.emplace_back<toml::table>();
    SetPlace(table, place);
    return table;
  }

  /// Carries out `name = value`.
  void MoveValue(toml::node& value, toml::table& parent, std::string_view name) {
    if (const toml::node* existing = parent.get(name)) ThrowRedefinition(name, *existing, value.source());
    UnflattenInlineTables(value);
    value.visit([&](auto& typed) { parent.insert(name, std::move(typed)); });
  }

  void UnflattenInlineTables(toml::node& value) {
    if (toml::array* array = value.as_array()) {
      for (toml::node& item : *array) UnflattenInlineTables(item);
    } else if (toml::table* flat = value.as_table()) {
      toml::table real;
      real.is_inline(true);
      SetPlace(real, flat->source());
      MoveEntries(*flat, real);
      *flat = std::move(real);
    }
  }

  std::span<const TomlPath> paths_;

  /// Leaves out `kValue` and `kHeader`, which a node itself tells apart. Moving a table does not move its
  /// entries, so these addresses last.
  std::unordered_map<const toml::node*, Origin> origins_;
};

}  // namespace

toml::table ParseTomlInLinearTime(std::string_view text, std::size_t fewest_paths) {
  // No header or dotted key is shorter than "[a]", so a small file need not be looked through.
  if (text.size() / 3 < fewest_paths) return toml::parse(text);
  const FlatToml flat = FlattenToml(text);
  if (flat.paths.size() < fewest_paths) return toml::parse(text);

  toml::table parsed = toml::parse(flat.text);
  // This toml++ accepts a form of key that FlattenToml does not know.
  if (!flat.is_complete) return toml::parse(text);
  toml::table root;
  SetPlace(root, parsed.source());
  TomlUnflattener(flat.paths).MoveEntries(parsed, root);
  return root;
}

}  // namespace galley
