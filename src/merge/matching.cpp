#include "merge/matching.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <tuple>

#include "merge/conventions.h"
#include "merge/values.h"

namespace galley::merge {
namespace {

/// Past this many pairs, changed items are not compared with each other. Each then counts as deleted and
/// added again, which may cause a conflict but loses nothing.
constexpr std::size_t kMostPairs = 1'000'000;

/// An item of an array, which has no id.
struct UnnamedItem {
  std::size_t child = 0;
  std::string label;
  std::string position;
  std::vector<std::string> facts;
  std::string all_facts;
};

using UnnamedItems = std::vector<UnnamedItem>;

std::size_t CountSharedFacts(const UnnamedItem& one, const UnnamedItem& other) {
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(one.facts, other.facts, std::back_inserter(shared));
  return shared.size();
}

/// Finds, for each item of one side, the item of the base that it came from.
class OriginFinder {
 public:
  OriginFinder(const UnnamedItems& base, const UnnamedItems& side)
      : base_(base), side_(side), origins_(side.size()), is_taken_(base.size()) {}

  std::vector<std::optional<std::size_t>> Run() && {
    PairByText(&UnnamedItem::all_facts);
    PairByText(&UnnamedItem::label);
    PairByLikeness();
    return std::move(origins_);
  }

 private:
  void Pair(std::size_t old, std::size_t now) {
    origins_[now] = old;
    is_taken_[old] = true;
  }

  void PairByText(std::string UnnamedItem::*text) {
    std::map<std::string_view, std::deque<std::size_t>> waiting;
    for (std::size_t old = 0; old < base_.size(); ++old) {
      if (!is_taken_[old] && !(base_[old].*text).empty()) waiting[base_[old].*text].push_back(old);
    }
    for (std::size_t now = 0; now < side_.size(); ++now) {
      const auto found = waiting.find(side_[now].*text);
      if (origins_[now] || found == waiting.end() || found->second.empty()) continue;
      Pair(found->second.front(), now);
      found->second.pop_front();
    }
  }

  void PairByLikeness() {
    std::vector<std::size_t> olds;
    for (std::size_t old = 0; old < base_.size(); ++old) {
      if (!is_taken_[old]) olds.push_back(old);
    }
    const auto unpaired =
        static_cast<std::size_t>(std::ranges::count(origins_, std::optional<std::size_t>()));
    if (olds.size() * unpaired > kMostPairs) return;

    // Pairs with one position sort first, then those with more values in common, and then those that are
    // nearer in the array.
    std::vector<std::tuple<bool, std::ptrdiff_t, std::size_t, std::size_t, std::size_t>> pairs;
    for (std::size_t now = 0; now < side_.size(); ++now) {
      if (origins_[now]) continue;
      for (const std::size_t old : olds) {
        const std::size_t shared = CountSharedFacts(base_[old], side_[now]);
        const bool is_alike = 2 * shared >= std::min(base_[old].facts.size(), side_[now].facts.size());
        const bool is_in_place = old == now && base_.size() == side_.size() && side_[now].label.empty();
        const bool is_unmoved = !base_[old].position.empty() && base_[old].position == side_[now].position;
        if (is_unmoved || is_alike || (is_in_place && shared > 0))
          pairs.emplace_back(!is_unmoved, -static_cast<std::ptrdiff_t>(shared),
                             std::max(old, now) - std::min(old, now), old, now);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [has_moved, likeness, distance, old, now] : pairs) {
      if (!is_taken_[old] && !origins_[now]) Pair(old, now);
    }
  }

  const UnnamedItems& base_;
  const UnnamedItems& side_;
  std::vector<std::optional<std::size_t>> origins_;
  std::vector<bool> is_taken_;
};

/// The children of one table. The elements of `unnamed` items, which are listed by array, lack identities.
struct ListedChildren {
  std::vector<Element> elements;
  std::map<std::string, UnnamedItems> unnamed;
};

ListedChildren ListChildren(const KeyPath& parent_path, const Table& parent) {
  ListedChildren listed;
  listed.elements.reserve(parent.children.size());
  for (const Table& child : parent.children) {
    const KeyPath path = Joined(parent_path, child.header.key);
    const std::string key = KeyText(child.header.key);
    Element element{.identity = child.header.IsLooseComment() ? child.header.comments : key,
                    .rank = RankOfTable(path, child)};
    if (child.is_item) {
      UnnamedItem item{listed.elements.size(), LabelOf(path, child)};
      if (IsActor(path) && !item.label.empty()) {
        element.identity = fmt::format("{} id {}", key, item.label);
      } else {
        element.order_matters = true;
        item.position = PositionOf(path, child);
        item.facts = FactsOf(child);
        item.all_facts = fmt::format("{{{}}}", fmt::join(item.facts, "\n"));
        listed.unnamed[key].push_back(std::move(item));
      }
    }
    listed.elements.push_back(std::move(element));
  }
  return listed;
}

std::vector<Element> IdentifyAgainst(ListedChildren& base, ListedChildren side) {
  for (const auto& [key, items] : side.unnamed) {
    const std::vector<std::optional<std::size_t>> origins = OriginFinder(base.unnamed[key], items).Run();
    for (std::size_t index = 0; const UnnamedItem& item : items) {
      const std::optional<std::size_t> origin = origins[index++];
      side.elements[item.child].identity =
          origin ? fmt::format("{} old {}", key, *origin)
                 : fmt::format("{} new {}", key, item.label.empty() ? item.all_facts : item.label);
    }
  }
  return std::move(side.elements);
}

}  // namespace

Sides<std::vector<Element>> MatchChildren(const KeyPath& path, const Sides<Table*>& parents) {
  ListedChildren base = ListChildren(path, *parents.base);
  // The base is identified against itself, which pairs each item with itself.
  return {IdentifyAgainst(base, base), IdentifyAgainst(base, ListChildren(path, *parents.ours)),
          IdentifyAgainst(base, ListChildren(path, *parents.theirs))};
}

}  // namespace galley::merge
