// Who depends on what, in the direction that a change travels. The project's mutex guards it.
//
// It is rebuilt from the records at start-up. Edges are kept by file name rather than by path, because a
// path may resolve in another letter case, or by its bare name, or not yet at all. That finds a few sources
// too many, and each is then checked exactly.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pipeline/registry/registry.h"

namespace galley {

/// What a source wants to be told about.
enum class Topic : std::uint64_t {};

/// Any file of this name appears, vanishes or changes.
Topic InputTopic(std::string_view path);

/// Any source of this name appears, vanishes, or changes which assets it has.
Topic ReferenceTopic(std::string_view path);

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

  std::vector<VirtualPath> Targets(const VirtualPath& source) const;

  /// Distinct, and in an order that does not depend on who asked first.
  std::vector<Request> RequestsOn(const VirtualPath& target) const;
  Basis RequestsBasis(const VirtualPath& target) const;

 private:
  /// Packed, with those that are passed on to it.
  std::set<std::string> PackedRequestsOn(const VirtualPath& target) const;
  void AddThosePassedTo(std::vector<VirtualPath>& sources) const;

  std::unordered_map<VirtualPath, Edges> edges_;
  std::unordered_map<Topic, std::unordered_set<const VirtualPath*>> followers_;
  std::unordered_map<VirtualPath, std::map<std::string, std::size_t>>
      requests_;  ///< Packed, with how many make each.
  std::unordered_map<VirtualPath, std::unordered_set<const VirtualPath*>> passers_;
};

}  // namespace galley
