#include "kinds/mesh/import/hidden.h"

#include "kinds/mesh/import/instancing.h"

namespace galley::mesh {
namespace {

constexpr Omission kHiddenNodes{Omission::Weight::kNote,
                                "hidden nodes are left out, since include_hidden is off",
                                "to cook them, show them and export again, or set include_hidden = true"};

}  // namespace

void LeaveOutHidden(SourceModel& model, const Rig& rig, Omissions& omissions) {
  const std::vector<bool> has_surfaces = NodesWithSurfaces(model);
  std::vector<bool> leads_to_visible_part(model.nodes.size());
  for (std::size_t i = model.nodes.size(); i-- > 0;) {
    SourceNode& node = model.nodes[i];
    const bool is_part = node.role == NodeRole::kObject || has_surfaces[i];
    if (is_part && !node.is_hidden) leads_to_visible_part[i] = true;
    if (node.parent && leads_to_visible_part[i]) leads_to_visible_part[IndexOf(*node.parent)] = true;
    if (!is_part || !node.is_hidden) continue;

    // It still takes part in the naming of parts, so that hiding one node renames no other.
    node.role = NodeRole::kObject;
    node.is_left_out = !leads_to_visible_part[i];
    if (has_surfaces[i] || (node.is_left_out && !rig.joint_of_node[i]))
      omissions.Add(kHiddenNodes, LabelOf(node));
  }
  KeepUses(model.surfaces, [&](NodeIndex node) { return !model.nodes[IndexOf(node)].is_hidden; });
  for (SourceNode& node : model.nodes) {
    if (node.is_hidden) node.collider.reset();
  }
}

}  // namespace galley::mesh
