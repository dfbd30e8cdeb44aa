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

StateDigest DigestOfRequests(const std::set<std::string>& requests) {
  std::string all;
  for (const std::string& packed : requests) all += packed;
  return StateDigest{Hash::Of(all).Short() | 1U};
}

}  // namespace

Topic InputTopic(std::string_view path) {
  return TopicOf('i', path);
}

Topic ReferenceTopic(std::string_view path) {
  return TopicOf('r', path);
}

Topic NamesakeTopic(std::string_view path) {
  return TopicOf('f', FoldedName(path));
}

Topic ClaimTopic(AssetId id) {
  return TopicOf('c', AsText(id.bytes));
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
  if (!std::ranges::includes(now.targets, old.targets)) ++lost_target_count_;
  if (old.targets != now.targets)
    loops_.Forget(source,
                  [&](const VirtualPath& target) { return Followers(ReferenceTopic(target.Text())); });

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
  for (const auto& [target, request] : old.passes) {
    const auto found = passers_.find(target);
    if (found != passers_.end() && found->second.erase(&node->first) > 0 && found->second.empty())
      passers_.erase(found);
  }
  for (const auto& [target, request] : now.passes) passers_[target].insert(&node->first);
  if (old.passes != now.passes) {
    for (const Edges* version : {&old, &now}) {
      for (const auto& [target, request] : version->passes) changed.push_back(target);
    }
  }
  if (!passers_.empty()) AddThosePassedTo(changed);
  if (now.topics.empty()) edges_.erase(node);
  return changed;
}

void DependencyGraph::AddThosePassedTo(std::vector<VirtualPath>& sources) const {
  std::unordered_set<VirtualPath> seen(sources.begin(), sources.end());
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const auto found = edges_.find(sources[next]);
    if (found == edges_.end()) continue;
    for (const auto& [target, request] : found->second.passes) {
      if (seen.insert(target).second) sources.push_back(target);
    }
  }
}

bool DependencyGraph::MayHaveRequests(const VirtualPath& target) const {
  return requests_.contains(target) || passers_.contains(target);
}

std::set<std::string> DependencyGraph::PackedRequestsOn(const VirtualPath& target) const {
  const auto for_each_own = [&](const VirtualPath& path, const auto& visit) {
    const auto found = requests_.find(path);
    if (found == requests_.end()) return;
    for (const auto& [packed, count] : found->second) visit(packed);
  };
  std::set<std::string> all;
  for_each_own(target, [&](const std::string& packed) { all.insert(packed); });
  const auto passers = passers_.find(target);
  if (passers == passers_.end()) return all;
  for (const VirtualPath* passer : passers->second) {
    std::vector<const VirtualPath*> above = {passer};
    std::vector<Settings> asked;
    for (std::size_t next = 0; next < above.size(); ++next) {
      for_each_own(*above[next], [&](const std::string& packed) {
        asked.push_back(Unpack<Request>(AsBytes(packed)).value().settings);
      });
      if (const auto more = passers_.find(*above[next]); more != passers_.end())
        std::ranges::copy_if(more->second, std::back_inserter(above),
                             [&](const VirtualPath* each) { return std::ranges::count(above, each) == 0; });
    }
    for (const auto& [passed_to, request] : edges_.at(*passer).passes) {
      if (passed_to != target) continue;
      for (const Settings& settings : asked)
        all.insert(Packed({request.kind, request.name, settings, request.id}));
    }
  }
  return all;
}

std::vector<VirtualPath> DependencyGraph::Followers(Topic topic) const {
  std::vector<VirtualPath> sources;
  if (const auto found = followers_.find(topic); found != followers_.end()) {
    for (const VirtualPath* source : found->second) sources.push_back(*source);
  }
  std::sort(sources.begin(), sources.end());
  return sources;
}

const std::vector<VirtualPath>& DependencyGraph::Targets(const VirtualPath& source) const {
  static const std::vector<VirtualPath> none;
  const auto found = edges_.find(source);
  return found == edges_.end() ? none : found->second.targets;
}

bool DependencyGraph::AreInOneLoop(const VirtualPath& a, const VirtualPath& b) {
  if (Targets(a).empty() || !HasFollowers(ReferenceTopic(a.Text()))) return false;
  const LoopFinder::TargetsOf targets_of = [&](const VirtualPath& source) {
    return std::span(Targets(source));
  };
  const std::optional<LoopId> loop = loops_.LoopOf(a, targets_of);
  return loop && loop == loops_.LoopOf(b, targets_of);
}

std::vector<Request> DependencyGraph::RequestsOn(const VirtualPath& target) const {
  std::vector<Request> requests;
  if (!MayHaveRequests(target)) return requests;
  for (const std::string& packed : PackedRequestsOn(target))
    requests.push_back(Unpack<Request>(AsBytes(packed)).value());
  return requests;
}

StateDigest DependencyGraph::RequestsDigest(const VirtualPath& target) const {
  static const StateDigest of_none = DigestOfRequests({});
  return MayHaveRequests(target) ? DigestOfRequests(PackedRequestsOn(target)) : of_none;
}

}  // namespace galley
