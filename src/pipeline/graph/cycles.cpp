#include "pipeline/graph/cycles.h"

#include <algorithm>

#include "pipeline/files/path_resolver.h"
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
      for (Node link = node; link != start; link = reached_from.at(link)) chain.push_back(link);
      chain.push_back(start);
      std::ranges::reverse(chain);
      return chain;
    }
  }
  return {};
}

}  // namespace

std::optional<Cycle> FindCycle(Project& project, SourceEntry& source, const ImportLookup& lookup) {
  if (!project.graph.AreInOneLoop(*source.path, *source.path)) return std::nullopt;

  // A node is one draft of one source.
  using Node = std::pair<SourceEntry*, std::size_t>;
  const auto draft_of = [&](const Node& node) -> const AssetDraft& {
    return lookup(*node.first).import.assets[node.second];
  };
  std::unordered_map<const SourceEntry*, std::unordered_map<AssetId, std::size_t>> drafts_by_id;
  const auto find_by_id = [&](SourceEntry& owner, AssetId id) -> std::optional<std::size_t> {
    const auto [drafts, is_new] = drafts_by_id.try_emplace(&owner);
    if (is_new) drafts->second = DraftsById(lookup(owner).import, owner.id, owner.Choices());
    const auto found = drafts->second.find(id);
    return found != drafts->second.end() ? std::optional(found->second) : std::nullopt;
  };
  const auto target_of = [&](const Node& node, const Reference& reference) -> std::optional<Node> {
    SourceEntry* owner = nullptr;
    if (!reference.id.IsNil()) {
      owner = project.sub_assets.FindOwner(project.registry, reference.id);
    } else if (reference.path.empty()) {
      owner = node.first;
    } else if (const auto path =
                   ResolvePath(project.files, *node.first->path, reference.path, reference.search)) {
      owner = project.registry.FindSource(path->path);
    }
    if (owner == nullptr || !project.graph.AreInOneLoop(*source.path, *owner->path)) return std::nullopt;
    const std::optional<std::size_t> index = reference.id.IsNil()
                                                 ? lookup(*owner).drafts.Find(reference.kind, reference.name)
                                                 : find_by_id(*owner, reference.id);
    return index ? std::optional(Node(owner, *index)) : std::nullopt;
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
      cycle.chain += FullName(node->first->path->Text(), {.kind = draft.kind, .origin = draft.name});
      if (node + 1 == chain.end()) break;
      const std::uint32_t line = std::ranges::find_if(draft.references, [&](const Reference& each) {
                                   return target_of(*node, each) == node[1];
                                 })->line;
      if (cycle.line == 0 && node->first == &source) cycle.line = line;
      cycle.chain += (line > 0 ? ':' + std::to_string(line) : "") + " -> ";
    }
    return cycle;
  };

  for (Node start(&source, 0); start.second < lookup(source).import.assets.size(); ++start.second) {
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
  const DraftIndex drafts(import);
  std::vector<std::vector<std::size_t>> targets(import.assets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    for (const Reference& reference : import.assets[i].references) {
      if (const std::optional<std::size_t> target = drafts.FindWithinSource(reference))
        targets[i].push_back(*target);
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
