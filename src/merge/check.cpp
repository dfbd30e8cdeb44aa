#include "merge/check.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "merge/conventions.h"
#include "merge/values.h"
#include "steps/setting_text.h"

namespace galley::merge {
namespace {

/// How often each file has one value at one key.
struct Tally {
  std::array<int, 4> counts{};  ///< In the base, ours, theirs and the result.
  bool is_exact = true;         ///< False within an item that has no id.

  bool IsRight() const {
    const auto [base, ours, theirs, merged] = counts;
    if (is_exact && std::max({base, ours, theirs}) <= 1)
      return merged == Sides<int>{base, ours, theirs}.Changed();
    return merged > 0 ? std::max(ours, theirs) > 0 : std::max(ours, theirs) <= base;
  }
};

using Tallies = std::unordered_map<std::string, Tally>;

class ValueCounter {
 public:
  ValueCounter(Tallies& tallies, std::size_t file) : tallies_(tallies), file_(file) {}

  void AddFile(const toml::table& root) {
    for (const auto& [key, node] : root) {
      const KeyPath path = {std::string(key.str())};
      if (node.is_table() && IsSwitch(path)) Count(Quoted(key.str()), true);
      Add(node, Quoted(key.str()), true, IsActor(path));
    }
  }

 private:
  void Count(std::string fact, bool is_exact) {
    Tally& tally = tallies_[std::move(fact)];
    ++tally.counts.at(file_);
    tally.is_exact = is_exact;
  }

  void Add(const toml::node& node, const std::string& key, bool is_exact, bool holds_actors = false) {
    const toml::array* array = node.as_array();
    if (const toml::table* table = node.as_table()) {
      for (const auto& [name, value] : *table) Add(value, key + Quoted(name.str()), is_exact);
    } else if (array != nullptr && array->is_array_of_tables()) {
      for (const toml::node& item : *array) {
        const std::string id = holds_actors ? (*item.as_table())["id"].value_or(std::string()) : "";
        Add(item, std::string(key).append("[").append(AsciiLower(id)).append("]"), is_exact && !id.empty());
      }
    } else if (array != nullptr && (array->empty() || array->is_homogeneous(toml::node_type::string))) {
      for (const toml::node& name : *array) Add(name, key, is_exact);
    } else {
      Count(std::string(key).append("=").append(CanonicalText(node)), is_exact);
    }
  }

  Tallies& tallies_;
  std::size_t file_;
};

}  // namespace

bool HasMergedValues(const Sides<const toml::table*>& files, const toml::table& merged) {
  Tallies tallies;
  for (std::size_t file = 0; const toml::table* root : {files.base, files.ours, files.theirs, &merged})
    ValueCounter(tallies, file++).AddFile(*root);
  return std::ranges::all_of(tallies, [](const auto& each) { return each.second.IsRight(); });
}

}  // namespace galley::merge
