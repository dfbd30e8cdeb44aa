#include "pipeline/graph/cycles.h"

#include <algorithm>

#include "pipeline/files/path_resolver.h"
#include "pipeline/graph/planner.h"
#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// Breadth first, so that the chain is the shortest and a deep one needs no deep stack.
template <typename Node>
std::optional<std::string> ChainBackTo(const Node& start, const auto& targets_of, const auto& name_of) {
  std::map<Node, Node> reached_from;
  std::vector<Node> frontier = {start};
  for (std::size_t next = 0; next < frontier.size(); ++next) {
    const Node node = frontier[next];
    for (const Node& target : targets_of(node)) {
      if (target != start) {
        if (reached_from.emplace(target, node).second) frontier.push_back(target);
        continue;
      }
      std::string chain = name_of(start);
      for (Node step = node; step != start; step = reached_from.at(step))
        chain.insert(0, name_of(step) + " -> ");
      return name_of(start) + " -> " + chain;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindCycle(Project& project, const VirtualPath& source,
                                     const ImportLookup& lookup) {
  if (!project.graph.HasFollowers(ReferenceTopic(source.Text()))) return std::nullopt;

  using Node = std::pair<VirtualPath, std::size_t>;
  const auto draft_of = [&](const Node& node) -> const AssetDraft& {
    return lookup(node.first)->assets[node.second];
  };
  const auto targets_of = [&](const Node& node) {
    std::vector<Node> targets;
    for (const Reference& reference : draft_of(node).references) {
      if (!reference.id.IsNil()) {
        const SourceEntry* owner = project.sub_assets.FindOwner(project.registry, reference.id);
        const ImportResult* import = owner != nullptr ? lookup(*owner->path) : nullptr;
        if (import == nullptr) continue;
        const std::size_t index = FindDraft(*import, owner->id, owner->Choices(), reference.id);
        if (index < import->assets.size()) targets.emplace_back(*owner->path, index);
        continue;
      }
      const Result<ResolvedPath> path =
          reference.path.empty() ? ResolvedPath{node.first}
                                 : ResolvePath(project.files, node.first, reference.path, reference.search);
      const ImportResult* import = path ? lookup(path->path) : nullptr;
      if (import == nullptr) continue;
      const std::size_t index = FindDraft(*import, reference.kind, reference.name);
      if (index < import->assets.size()) targets.emplace_back(path->path, index);
    }
    return targets;
  };
  const auto name_of = [&](const Node& node) {
    return FullName(node.first.Text(), {.kind = draft_of(node).kind, .origin = draft_of(node).name});
  };

  for (Node start(source, 0); start.second < lookup(source)->assets.size(); ++start.second) {
    const std::vector<Reference>& references = draft_of(start).references;
    if (std::all_of(references.begin(), references.end(),
                    [](const Reference& each) { return each.NamesOwnSource(); }))
      continue;
    if (auto chain = ChainBackTo(start, targets_of, name_of)) return chain;
  }
  return std::nullopt;
}

std::optional<std::string> FindInnerCycle(const ImportResult& import) {
  std::vector<std::vector<std::size_t>> targets(import.assets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for (const Reference& reference : import.assets[i].references) {
      const std::size_t target =
          reference.NamesOwnSource() ? FindDraft(import, reference.kind, reference.name) : targets.size();
      if (target < targets.size()) targets[i].push_back(target);
    }
  }
  const auto targets_of = [&](std::size_t index) -> const std::vector<std::size_t>& {
    return targets[index];
  };
  const auto name_of = [&](std::size_t index) {
    return Describe(import.assets[index].kind, import.assets[index].name);
  };
  for (std::size_t start = 0; start < targets.size(); ++start) {
    if (targets[start].empty()) continue;
    if (auto chain = ChainBackTo(start, targets_of, name_of)) return chain;
  }
  return std::nullopt;
}

}  // namespace galley
