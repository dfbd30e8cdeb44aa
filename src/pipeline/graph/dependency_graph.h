// Who depends on what, in the direction that a change travels. The project's mutex guards it.
//
// It is rebuilt from the records at start-up. A source follows topics, and is checked again whenever one of
// them is announced. It follows each file that it uses by that file's path. If a written path did not lead
// straight to a file, other files could change where it leads, so the source also follows all of that name.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pipeline/graph/loop_finder.h"
#include "pipeline/registry/registry.h"

namespace galley {

/// What a source wants to be told about.
enum class Topic : std::uint64_t {};

/// The file at this path vanishes or changes.
Topic InputTopic(std::string_view path);

/// The source at this path appears, vanishes, or changes which assets it has.
Topic ReferenceTopic(std::string_view path);

/// Any file or alias with the same name as this path, in any folder and letter case, appears or vanishes.
Topic NamesakeTopic(std::string_view path);

/// Any model appears or vanishes, which may open a folder to the search by name, or close it.
inline constexpr Topic kModelsTopic{1};

/// Followed by each source whose latest import failed, so that its references are not known. It is never
/// announced, and only serves to list those sources.
inline constexpr Topic kUnreadTopic{2};

/// The sidecars that hold this id change. A source that has lost a clash follows it.
Topic ClaimTopic(AssetId id);

/// Any file at all appears or vanishes.
inline constexpr Topic kListingTopic{};

/// Some source takes up this name or gives it up.
Topic NameTopic(std::string_view name);

/// This id comes to be some asset's, or stops being so.
Topic IdTopic(AssetId id);

/// The source of this asset settles, so its product may have changed.
inline Topic ProductTopic(AssetId id) {
  return Topic{std::hash<AssetId>()(id)};
}

/// What one source asks of an asset in another.
struct Request {
  Kind kind;
  std::string name;
  Settings settings;
  AssetId id;  ///< Unless nil, it stands for the name.

  friend bool operator==(const Request&, const Request&) = default;
};

void Fields(auto& visit, Is<Request> auto& request) {
  visit(request.kind, request.name, request.settings, request.id);
}

struct Edges {
  std::vector<Topic> topics;
  std::vector<std::pair<VirtualPath, Request>> requests;
  std::vector<std::pair<VirtualPath, Request>>
      passes;                        ///< Each also gets the settings that this source is asked for.
  std::vector<VirtualPath> targets;  ///< The files that its references resolve to, each once.
};

class DependencyGraph {
 public:
  /// Replaces the edges of `source`, and returns the targets whose set of requests that changes.
  std::vector<VirtualPath> SetEdges(const VirtualPath& source, Edges edges);

  /// Sorted.
  std::vector<VirtualPath> Followers(Topic topic) const;
  bool HasFollowers(Topic topic) const { return followers_.contains(topic); }

  /// The list is sorted, and lasts until the source's edges are next set.
  const std::vector<VirtualPath>& Targets(const VirtualPath& source) const;

  /// Rises whenever a source may have stopped referring to one of its targets.
  std::uint64_t LostTargetCount() const { return lost_target_count_; }

  /// Whether each of the two sources leads to the other through references. With the same source twice,
  /// whether it leads back to itself. Assets can only form a cycle among sources for which this is true.
  bool AreInOneLoop(const VirtualPath& a, const VirtualPath& b);

  /// Distinct, and in an order that does not depend on who asked first.
  std::vector<Request> RequestsOn(const VirtualPath& target) const;
  StateDigest RequestsDigest(const VirtualPath& target) const;

 private:
  /// Returns false if no source asks anything of `target`, or passes requests on to it.
  bool MayHaveRequests(const VirtualPath& target) const;

  /// Packed, with those that are passed on to it.
  std::set<std::string> PackedRequestsOn(const VirtualPath& target) const;
  void AddThosePassedTo(std::vector<VirtualPath>& sources) const;

  std::unordered_map<VirtualPath, Edges> edges_;
  LoopFinder loops_;
  std::uint64_t lost_target_count_ = 0;
  std::unordered_map<Topic, std::unordered_set<const VirtualPath*>> followers_;
  std::unordered_map<VirtualPath, std::map<std::string, std::size_t>>
      requests_;  ///< Packed, with how many make each.
  std::unordered_map<VirtualPath, std::unordered_set<const VirtualPath*>> passers_;
};

}  // namespace galley
