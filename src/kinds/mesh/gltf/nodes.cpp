#include "kinds/mesh/gltf/nodes.h"

#include <fmt/core.h>

#include "base/try.h"

namespace galley::mesh::gltf {
namespace {

std::vector<std::size_t> Roots(const std::vector<Node>& nodes) {
  std::vector<std::size_t> roots;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].parent && !nodes[i].is_coarser) roots.push_back(i);
  }
  return roots;
}

/// Each node once. It keeps its own stack, since a file can nest nodes deeper than a thread's allows.
std::vector<std::size_t> DepthFirst(const std::vector<Node>& nodes, const std::vector<std::size_t>& roots) {
  std::vector<std::size_t> order;
  std::vector<bool> seen(nodes.size());
  std::vector<std::size_t> stack(roots.rbegin(), roots.rend());
  while (!stack.empty()) {
    const std::size_t index = stack.back();
    stack.pop_back();
    if (seen[index]) continue;
    seen[index] = true;
    order.push_back(index);
    stack.insert(stack.end(), nodes[index].coarser.rbegin(), nodes[index].coarser.rend());
    stack.insert(stack.end(), nodes[index].children.rbegin(), nodes[index].children.rend());
  }
  return order;
}

/// With one parent each, a node that no root reaches is in a cycle or hangs from one.
Error CycleError(const std::vector<Node>& nodes, const std::vector<std::size_t>& reached) {
  std::vector<bool> is_reached(nodes.size());
  for (const std::size_t index : reached) is_reached[index] = true;
  std::size_t index = 0;
  while (is_reached[index]) ++index;
  for (std::size_t step = 0; step < nodes.size(); ++step) index = nodes[index].parent.value_or(index);
  return nodes[index].json.Reject("is its own ancestor: the nodes form a cycle");
}

/// A node can be a coarser level only once, and only if it is a root with no levels of its own.
void ReadCoarserLevels(std::vector<Node>& nodes) {
  const auto levels_of = [&](std::size_t node) { return nodes[node].json["extensions"]["MSFT_lod"]["ids"]; };
  std::vector<std::size_t> root_of(nodes.size());
  for (const std::size_t i : DepthFirst(nodes, Roots(nodes)))
    root_of[i] = nodes[i].parent ? root_of[*nodes[i].parent] : i;
  std::vector<bool> holds_levels(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    holds_levels[root_of[i]] = holds_levels[root_of[i]] || levels_of(i);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Json& item : levels_of(i).Items()) {
      const std::optional<std::size_t> level = item.IndexInto("nodes", nodes.size());
      if (!level) continue;
      if (root_of[*level] != *level || nodes[*level].is_coarser || holds_levels[*level]) {
        nodes[i].has_unusable_levels = true;
        continue;
      }
      nodes[*level].is_coarser = true;
      nodes[*level].parent = nodes[i].parent;
      nodes[i].coarser.push_back(*level);
    }
  }
}

}  // namespace

Result<std::vector<Node>> ReadNodes(const Json& root) {
  std::vector<Node> nodes;
  for (const Json& json : root["nodes"].Items()) nodes.push_back({json});
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Json& item : nodes[i].json["children"].Items()) {
      const std::optional<std::size_t> child = item.IndexInto("nodes", nodes.size());
      if (!child) return item.Reject("is missing");
      std::optional<std::size_t>& parent = nodes[*child].parent;
      if (parent) {
        return nodes[*child].json.Reject(fmt::format(
            "is a child of both nodes[{}] and nodes[{}]: nodes must form a tree, with no cycle", *parent, i));
      }
      parent = i;
      nodes[i].children.push_back(*child);
    }
  }
  const std::vector<std::size_t> order = DepthFirst(nodes, Roots(nodes));
  if (order.size() < nodes.size()) return CycleError(nodes, order);
  ReadCoarserLevels(nodes);
  GALLEY_TRY(root.Check());
  return nodes;
}

std::optional<Json> DefaultScene(const Json& root) {
  const std::vector<Json> scenes = root["scenes"].Items();
  if (scenes.empty()) return std::nullopt;
  return scenes[root["scene"].IndexInto("scenes", scenes.size()).value_or(0)];
}

Result<std::vector<std::size_t>> SceneNodes(const Json& root, const std::vector<Node>& nodes) {
  const std::optional<Json> scene = DefaultScene(root);
  if (!scene) return DepthFirst(nodes, Roots(nodes));
  std::vector<std::size_t> roots;
  for (const Json& item : (*scene)["nodes"].Items()) {
    if (const auto index = item.IndexInto("nodes", nodes.size()); index && !nodes[*index].is_coarser)
      roots.push_back(*index);
  }
  GALLEY_TRY(root.Check());
  return DepthFirst(nodes, roots);
}

std::vector<std::size_t> WithAncestors(const std::vector<Node>& nodes, std::vector<bool> wanted) {
  std::vector<std::size_t> order = DepthFirst(nodes, Roots(nodes));
  for (std::size_t i = order.size(); i-- > 0;) {
    if (const auto parent = nodes[order[i]].parent; parent && wanted[order[i]]) wanted[*parent] = true;
  }
  std::erase_if(order, [&](std::size_t index) { return !wanted[index]; });
  return order;
}

}  // namespace galley::mesh::gltf
