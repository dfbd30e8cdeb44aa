#include "formats/pak_matching.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <set>
#include <tuple>

#include "base/try.h"

namespace galley {
namespace {

using Reason = UnusedPak::Reason;
using LayerList = std::vector<const Layer*>;

constexpr const char* kInstallOneBuild = "install the paks of one build, and all the patches of each update";

/// The parts of one group that one run of `pack` wrote.
struct PartSet {
  LayerList parts;
  bool is_used = false;

  const PakView& Pak() const { return *parts.front()->pak; }
  std::string_view Group() const { return Pak().Identity().Group(); }

  bool IsComplete() const {
    std::set<std::uint32_t> present;
    for (const Layer* part : parts) present.insert(part->pak->Identity().part);
    return present.size() >= Pak().Identity().part_count;
  }
};

/// The content hash of `pak`'s group. A pak of version 1 only names its build. So if `build` was once that
/// one, the first file from then on that has group records gives the answer.
std::optional<Hash> ContentOf(const PakView& pak, const MainChain& build) {
  if (!pak.IsVersion1()) return pak.Identity().state;
  const auto own = std::ranges::find(build, pak.Identity().state,
                                     [](const Layer& link) { return link.pak->Identity().state; });
  const auto recording =
      std::find_if(own, build.end(), [](const Layer& link) { return !link.pak->IsVersion1(); });
  const PakGroupRecord* record =
      recording != build.end() ? recording->pak->FindGroup(pak.Identity().Group()) : nullptr;
  if (record == nullptr) return std::nullopt;
  return recording == own ? record->content : record->base_content;
}

/// Whether `pak` was part of `build` at any point of its history.
bool WasEverPartOf(const PakView& pak, const MainChain& build) {
  const Hash& state = pak.Identity().state;
  return std::ranges::any_of(build, [&](const Layer& link) {
    if (pak.IsVersion1()) return link.pak->Identity().state == state;
    const PakGroupRecord* record = link.pak->FindGroup(pak.Identity().Group());
    return record != nullptr && (record->content == state || record->base_content == state);
  });
}

class PakMatcher {
 public:
  PakMatcher(std::span<const MainChain> builds, std::span<const Layer> others) : builds_(builds) {
    for (const Layer& layer : others) layer.IsPatch() ? patches_.push_back(&layer) : AddPart(layer);
  }

  MatchedPaks Run() {
    for (std::size_t build = builds_.size(); build-- > 0;) UseBuild(build);
    if (builds_.empty()) UseGroupsWithoutMain();
    for (const PartSet& set : sets_) {
      if (!set.is_used) ReportUnused(set);
    }
    for (const Layer* patch : patches_) {
      if (!used_patches_.contains(patch)) ReportUnused(*patch);
    }
    return std::move(matched_);
  }

 private:
  void AddPart(const Layer& layer) {
    const auto set = std::ranges::find_if(
        sets_, [&](const PartSet& each) { return each.Pak().IsPartOfSameSplit(*layer.pak); });
    (set != sets_.end() ? *set : sets_.emplace_back()).parts.push_back(&layer);
  }

  void UseBuild(std::size_t build) {
    const MainChain& chain = builds_[build];
    assert(!chain.empty() && !chain.front().IsPatch());
    LayerList main_paks = {&chain.front()};
    for (PartSet& set : sets_) {
      if (!set.Pak().IsPartOfSameSplit(*chain.front().pak)) continue;
      set.is_used = true;
      main_paks.insert(main_paks.end(), set.parts.begin(), set.parts.end());
    }
    LayerList main_patches;
    for (const Layer& patch : std::span(chain).subspan(1)) main_patches.push_back(&patch);

    std::set<std::string_view> groups;
    for (const PartSet& set : sets_) groups.insert(set.Group());
    groups.erase(kMainGroup);
    for (const std::string_view group : groups) UseGroup(build, group);
    Use(build, main_paks, main_patches);
  }

  /// If several sets of the group's parts fit the build, a complete one wins, and then the one mounted last.
  void UseGroup(std::size_t build, std::string_view group) {
    const MainChain& chain = builds_[build];
    const auto rank = [](const PartSet& set) {
      return std::tuple(set.IsComplete(), set.parts.back()->order);
    };
    PartSet* best = nullptr;
    LayerList best_patches;
    for (PartSet& set : sets_) {
      if (set.Group() != group || (best != nullptr && rank(set) < rank(*best))) continue;
      if (std::optional<LayerList> patches = PatchesToFit(set.Pak(), chain)) {
        best = &set;
        best_patches = *std::move(patches);
      }
    }
    if (best == nullptr) return;
    best->is_used = true;
    used_patches_.insert(best_patches.begin(), best_patches.end());
    // A patch for main of version 1 also holds the changes to the other groups.
    const bool lies_under_main_patches = best->Pak().IsVersion1() && chain.size() > 1;
    Use(build, best->parts, best_patches, lies_under_main_patches ? chain[1].order : SIZE_MAX);
  }

  /// The patches that take `pak` to the content that `build` records for its group. Nothing if none do.
  std::optional<LayerList> PatchesToFit(const PakView& pak, const MainChain& build) const {
    const PakView& newest = *build.back().pak;
    if (newest.IsVersion1()) {
      return pak.IsVersion1() && WasEverPartOf(pak, build) ? std::optional(LayerList()) : std::nullopt;
    }
    const PakGroupRecord* record = newest.FindGroup(pak.Identity().Group());
    const std::optional<Hash> content = ContentOf(pak, build);
    if (record == nullptr || !content) return std::nullopt;
    std::map<Hash, LayerList> routes = RoutesFrom(*content, pak.Identity().Group());
    const auto route = routes.find(record->content);
    return route != routes.end() ? std::optional(std::move(route->second)) : std::nullopt;
  }

  /// Each content that the group's patches can lead to from `start`, with the shortest chain that does.
  std::map<Hash, LayerList> RoutesFrom(const Hash& start, std::string_view group) const {
    std::map<Hash, LayerList> routes = {{start, {}}};
    std::vector<Hash> reached = {start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const Layer* patch : patches_) {
        const PakIdentity& identity = patch->pak->Identity();
        if (identity.Group() != group || identity.base != reached[next] || routes.contains(identity.state))
          continue;
        LayerList route = routes[identity.base];
        route.push_back(patch);
        routes[identity.state] = std::move(route);
        reached.push_back(identity.state);
      }
    }
    return routes;
  }

  /// With no main.pak there is no record to compare with, so the first set of each group's parts is used.
  void UseGroupsWithoutMain() {
    std::set<std::string_view> groups;
    for (PartSet& set : sets_) {
      set.is_used = groups.insert(set.Group()).second;
      if (set.is_used) Use(0, set.parts, {});
    }
  }

  /// A layer keeps its place in the order of mounting, unless that is above `ceiling` or above a patch that
  /// applies after it.
  void Use(std::size_t build, LayerList paks, const LayerList& patches, std::size_t ceiling = SIZE_MAX) {
    const std::size_t first = matched_.layers.size();
    const std::size_t first_patch = first + paks.size();
    paks.insert(paks.end(), patches.begin(), patches.end());
    for (const Layer* layer : paks) matched_.layers.emplace_back(*layer).build = build;
    std::size_t lowest_patch = SIZE_MAX;
    for (std::size_t i = matched_.layers.size(); i-- > first;) {
      std::size_t& order = matched_.layers[i].order;
      order = std::min({order, lowest_patch, i < first_patch ? ceiling : SIZE_MAX});
      if (i >= first_patch) lowest_patch = order;
    }
  }

  void ReportUnused(const PartSet& set) {
    const auto build = std::find_if(builds_.rbegin(), builds_.rend(),
                                    [&](const MainChain& each) { return WasEverPartOf(set.Pak(), each); });
    const auto rival = std::ranges::find_if(
        sets_, [&](const PartSet& each) { return each.is_used && each.Group() == set.Group(); });
    const std::string group(set.Group());
    const auto report = [&](Reason reason, const std::string& why, const char* help) {
      for (const Layer* part : set.parts) Report(reason, *part, Invalid(why, help));
    };

    if (build == builds_.rend() || group == kMainGroup || (rival != sets_.end() && !set.IsComplete())) {
      assert(rival != sets_.end() || !builds_.empty());
      const Layer& other = rival != sets_.end() ? *rival->parts.front() : builds_.back().back();
      report(Reason::kMismatched, "the pak is of another build than " + other.path, kInstallOneBuild);
    } else if (rival != sets_.end()) {
      report(Reason::kNotNeeded, rival->parts.front()->path + " takes its place", "");
    } else if (build->back().pak->FindGroup(group) == nullptr) {
      report(Reason::kNotNeeded, "the group " + group + " is no longer in the build", "");
    } else {
      report(Reason::kMismatched,
             "the group " + group + " is out of date for " + build->back().path +
                 ", and its patch is not mounted",
             "install the group's own patch from that update, or the group's paks from the new build");
    }
  }

  void ReportUnused(const Layer& patch) {
    const PakIdentity& identity = patch.pak->Identity();
    const std::string group(identity.Group());
    const auto is_of_group = [&](const PartSet& set) { return set.Group() == group; };
    const auto installed = std::ranges::find_if(sets_, is_of_group);
    if (installed == sets_.end()) {
      return Report(
          Reason::kGroupAbsent, patch,
          {ErrorCode::kNotInstalled, "the patch is for the group " + group + ", which is not installed",
           "give it only to players who have that group"});
    }
    if (std::ranges::any_of(sets_,
                            [&](const PartSet& set) { return is_of_group(set) && IsInLine(patch, set); }))
      return Report(Reason::kNotNeeded, patch,
                    Invalid("the patch is for an earlier or a later update than the mounted one"));
    Report(Reason::kMismatched, patch,
           Invalid("the patch is for another build than " + installed->parts.front()->path,
                   "mount the build that it was made from, and each earlier patch, first"));
  }

  /// Whether `patch` is on a chain of patches that starts or ends with `set`.
  bool IsInLine(const Layer& patch, const PartSet& set) const {
    std::optional<Hash> content = ContentOf(set.Pak(), {});
    for (const MainChain& build : builds_) {
      if (!content) content = ContentOf(set.Pak(), build);
    }
    // Nothing can be said about a pak of version 1 before a patch for main has given it a content hash.
    if (!content) return true;
    const PakIdentity& identity = patch.pak->Identity();
    return RoutesFrom(*content, set.Group()).contains(identity.base) ||
           RoutesFrom(identity.state, set.Group()).contains(*content);
  }

  void Report(Reason reason, const Layer& layer, const Error& error) {
    matched_.unused.push_back(
        {reason, layer.path, std::string(layer.pak->Identity().Group()), Within(layer.path, error)});
  }

  std::span<const MainChain> builds_;
  std::vector<PartSet> sets_;
  LayerList patches_;
  std::set<const Layer*> used_patches_;
  MatchedPaks matched_;
};

}  // namespace

MatchedPaks MatchPaks(std::span<const MainChain> builds, std::span<const Layer> others) {
  return PakMatcher(builds, others).Run();
}

std::string ShortName(const Hash& state) {
  return state.ToString().substr(0, 8);
}

}  // namespace galley
