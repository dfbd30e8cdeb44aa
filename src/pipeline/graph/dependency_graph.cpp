#include "pipeline/graph/dependency_graph.h"

#include <algorithm>

#include "pipeline/files/spelling.h"

namespace galley {
namespace {

Topic TopicOf(char family, std::string_view text) {
  return Topic{Hash::Of(std::string(text) + family).Short()};
}

std::string Packed(const Request& request) {
  return std::string(AsText(Pack(request)));
}

}  // namespace

Topic InputTopic(std::string_view path) {
  return TopicOf('i', FoldedName(path));
}

Topic ReferenceTopic(std::string_view path) {
  return TopicOf('r', FoldedName(path));
}

Topic NameTopic(std::string_view name) {
  return TopicOf('n', name);
}

Topic IdTopic(AssetId id) {
  return TopicOf('d', AsText(id.bytes));
}

std::vector<VirtualPath> DependencyGraph::SetEdges(const VirtualPath& source, Edges edges) {
  if (edges.topics.empty() && !edges_.contains(source)) return {};
  const auto node = edges_.try_emplace(source).first;
  const Edges old = std::exchange(node->second, std::move(edges));
  const Edges& now = node->second;

  for (const Topic topic : old.topics) {
    const auto found = followers_.find(topic);
    if (found != followers_.end() && found->second.erase(&node->first) > 0 && found->second.empty())
      followers_.erase(found);
  }
  for (const Topic topic : now.topics) followers_[topic].insert(&node->first);

  // The new are counted before the old are taken away, so that a request which stays never looks changed.
  std::vector<VirtualPath> changed;
  for (const auto& [target, request] : now.requests) {
    if (++requests_[target][Packed(request)] == 1) changed.push_back(target);
  }
  for (const auto& [target, request] : old.requests) {
    auto& counts = requests_[target];
    const auto count = counts.find(Packed(request));
    if (--count->second > 0) continue;
    counts.erase(count);
    if (counts.empty()) requests_.erase(target);
    changed.push_back(target);
  }
  if (now.topics.empty()) edges_.erase(node);
  return changed;
}

std::vector<VirtualPath> DependencyGraph::Followers(Topic topic) const {
  std::vector<VirtualPath> sources;
  if (const auto found = followers_.find(topic); found != followers_.end()) {
    for (const VirtualPath* source : found->second) sources.push_back(*source);
  }
  std::sort(sources.begin(), sources.end());
  return sources;
}

std::vector<VirtualPath> DependencyGraph::Targets(const VirtualPath& source) const {
  const auto found = edges_.find(source);
  return found == edges_.end() ? std::vector<VirtualPath>() : found->second.targets;
}

std::vector<Request> DependencyGraph::RequestsOn(const VirtualPath& target) const {
  std::vector<Request> requests;
  if (const auto found = requests_.find(target); found != requests_.end()) {
    for (const auto& [packed, count] : found->second)
      requests.push_back(Unpack<Request>(AsBytes(packed)).value());
  }
  return requests;
}

Basis DependencyGraph::RequestsBasis(const VirtualPath& target) const {
  std::string all;
  if (const auto found = requests_.find(target); found != requests_.end()) {
    for (const auto& [packed, count] : found->second) all += packed;
  }
  return Basis{Hash::Of(all).Short() | 1U};
}

}  // namespace galley
