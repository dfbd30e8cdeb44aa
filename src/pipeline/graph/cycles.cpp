#include "pipeline/graph/cycles.h"

#include <algorithm>

#include "pipeline/files/path_resolver.h"
#include "pipeline/graph/planner.h"
#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// Breadth first, so that the chain is the shortest and a deep one needs no deep stack.
template <typename Node>
std::vector<Node> ChainBackTo(const Node& start, const auto& targets_of) {
  std::map<Node, Node> reached_from;
  std::vector<Node> frontier = {start};
  for (std::size_t next = 0; next < frontier.size(); ++next) {
    const Node node = frontier[next];
    for (const Node& target : targets_of(node)) {
      if (target != start) {
        if (reached_from.emplace(target, node).second) frontier.push_back(target);
        continue;
      }
      std::vector<Node> chain = {start};
      for (Node step = node; step != start; step = reached_from.at(step)) chain.push_back(step);
      chain.push_back(start);
      std::ranges::reverse(chain);
      return chain;
    }
  }
  return {};
}

}  // namespace

std::optional<Cycle> FindCycle(Project& project, const VirtualPath& source, const ImportLookup& lookup) {
  if (!project.graph.HasFollowers(ReferenceTopic(source.Text()))) return std::nullopt;

  using Node = std::pair<VirtualPath, std::size_t>;
  const auto draft_of = [&](const Node& node) -> const AssetDraft& {
    return lookup(node.first)->assets[node.second];
  };
  const auto target_of = [&](const Node& node, const Reference& reference) -> std::optional<Node> {
    const SourceEntry* owner = nullptr;
    if (!reference.id.IsNil()) {
      owner = project.sub_assets.FindOwner(project.registry, reference.id);
    } else if (reference.path.empty()) {
      owner = project.registry.FindSource(node.first);
    } else if (const auto path = ResolvePath(project.files, node.first, reference.path, reference.search)) {
      owner = project.registry.FindSource(path->path);
    }
    const ImportResult* import = owner != nullptr ? lookup(*owner->path) : nullptr;
    if (import == nullptr) return std::nullopt;
    const std::size_t index = reference.id.IsNil()
                                  ? FindDraft(*import, reference.kind, reference.name)
                                  : FindDraft(*import, owner->id, owner->Choices(), reference.id);
    return index < import->assets.size() ? std::optional(Node(*owner->path, index)) : std::nullopt;
  };
  const auto targets_of = [&](const Node& node) {
    std::vector<Node> targets;
    for (const Reference& reference : draft_of(node).references) {
      if (std::optional<Node> target = target_of(node, reference)) targets.push_back(*std::move(target));
    }
    return targets;
  };
  const auto describe = [&](const std::vector<Node>& chain) {
    Cycle cycle;
    for (auto node = chain.begin(); node != chain.end(); ++node) {
      const AssetDraft& draft = draft_of(*node);
      cycle.chain += FullName(node->first.Text(), {.kind = draft.kind, .origin = draft.name});
      if (node + 1 == chain.end()) break;
      const std::uint32_t line = std::ranges::find_if(draft.references, [&](const Reference& each) {
                                   return target_of(*node, each) == node[1];
                                 })->line;
      if (cycle.line == 0 && node->first == source) cycle.line = line;
      cycle.chain += (line > 0 ? ':' + std::to_string(line) : "") + " -> ";
    }
    return cycle;
  };

  for (Node start(source, 0); start.second < lookup(source)->assets.size(); ++start.second) {
    const std::vector<Reference>& references = draft_of(start).references;
    if (std::all_of(references.begin(), references.end(),
                    [](const Reference& each) { return each.NamesOwnSource(); }))
      continue;
    if (const std::vector<Node> chain = ChainBackTo(start, targets_of); !chain.empty())
      return describe(chain);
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
  for (std::size_t start = 0; start < targets.size(); ++start) {
    if (targets[start].empty()) continue;
    std::string text;
    for (const std::size_t index : ChainBackTo(start, targets_of))
      text += (text.empty() ? "" : " -> ") + Describe(import.assets[index].kind, import.assets[index].name);
    if (!text.empty()) return text;
  }
  return std::nullopt;
}

}  // namespace galley
