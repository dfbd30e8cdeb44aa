#include "kinds/mesh/worker/assimp/fbx/nodes.h"

#include <set>

#include "base/try.h"
#include "geometry/euler.h"

namespace galley::fbx {
namespace {

std::string_view AxesInOrder(std::int64_t order) {
  constexpr std::array<std::string_view, 6> kOrders = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
  return kOrders[order > 0 && order < std::ssize(kOrders) ? static_cast<std::size_t>(order) : 0];
}

Affine Stretch(Vector scale) {
  return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
}

Affine Turn(const Quaternion& rotation) {
  const auto turn = [&](Vector v) {
    return v + Cross(rotation.axis, Cross(rotation.axis, v) + v * rotation.w) * 2;
  };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

bool IsEven(Vector scale) {
  return std::abs(scale.x - scale.y) + std::abs(scale.x - scale.z) <= 1e-5 * std::abs(scale.x);
}

bool Shears(const Affine& transform) {
  const auto lean = [](Vector a, Vector b) { return std::abs(Dot(Normalized(a), Normalized(b))); };
  return lean(transform.x, transform.y) + lean(transform.y, transform.z) + lean(transform.z, transform.x) >
         1e-3;
}

Node ReadNode(const Object& object, std::optional<std::size_t> parent) {
  const Properties& given = object.properties;
  Node node{.object = &object,
            .parent = parent,
            .rest = {given.Triple(kPoseProperties[0]), given.Triple(kPoseProperties[1]),
                     given.Triple(kPoseProperties[2], {1, 1, 1})},
            .parent_scale =
                static_cast<ParentScale>(std::clamp<std::int64_t>(given.Integer("InheritType", 1), 0, 2)),
            .rotation_offset = given.Triple("RotationOffset"),
            .rotation_pivot = given.Triple("RotationPivot"),
            .scaling_offset = given.Triple("ScalingOffset"),
            .scaling_pivot = given.Triple("ScalingPivot")};
  if (given.Integer("RotationActive", 1) == 0) return node;
  const Quaternion post = FromEuler(given.Triple("PostRotation"));
  node.rotation_order = given.Integer("RotationOrder", 0);
  node.pre_rotation = FromEuler(given.Triple("PreRotation"));
  node.post_rotation = {post.axis * -1, post.w};
  return node;
}

Error InCycle(const Object& object) {
  return Invalid(object.Place() + " is in a cycle of nodes, or has two parents",
                 "parent it again, then export");
}

/// A cycle with no way in from the scene would otherwise just be missing from the model.
Status CheckUnreached(const Document& document, std::set<const Object*> checked) {
  for (const Object* model : document.All("Model")) {
    std::set<const Object*> chain;
    while (model != nullptr && !checked.contains(model)) {
      if (!chain.insert(model).second) return InCycle(*model);
      const auto parent = std::ranges::find_if(model->destinations, [](const Object::Link& link) {
        return link.object->type == "Model" && link.property.empty();
      });
      model = parent != model->destinations.end() ? parent->object : nullptr;
    }
    checked.merge(chain);
  }
  return {};
}

}  // namespace

Affine Node::Geometric() const {
  const Properties& given = object->properties;
  return Affine{.origin = given.Triple("GeometricTranslation")} *
         Turn(FromEuler(given.Triple("GeometricRotation"))) *
         Stretch(given.Triple("GeometricScaling", {1, 1, 1}));
}

std::vector<const Object*> ChildrenOf(const Object& object) {
  std::vector<const Object*> children = object.Sources("Model");
  std::erase_if(children, [](const Object* child) {
    return child->subtype == "IKEffector" || child->subtype == "FKEffector";
  });
  return children;
}

Result<std::vector<Node>> ReadNodes(const Document& document) {
  std::vector<Node> nodes;
  std::set<const Object*> seen;
  std::vector<std::pair<const Object*, std::optional<std::size_t>>> stack = {
      {&document.Scene(), std::nullopt}};
  while (!stack.empty()) {
    auto [object, parent] = stack.back();
    stack.pop_back();
    if (!seen.insert(object).second) return InCycle(*object);
    if (object != &document.Scene()) {
      nodes.push_back(ReadNode(*object, parent));
      parent = nodes.size() - 1;
    }
    const std::vector<const Object*> children = ChildrenOf(*object);
    for (std::size_t i = children.size(); i-- > 0;) stack.emplace_back(children[i], parent);
  }
  GALLEY_TRY(CheckUnreached(document, std::move(seen)));
  return nodes;
}

std::vector<std::size_t> ScaleSources(std::span<const Node> nodes, std::size_t index) {
  std::vector<std::size_t> sources;
  const ParentScale rule = nodes[index].parent_scale;
  for (auto above = nodes[index].parent; above && rule != ParentScale::kInherited;
       above = nodes[*above].parent) {
    sources.push_back(*above);
    if (rule == ParentScale::kCancelled || nodes[*above].parent_scale != ParentScale::kAlongOwnAxes) break;
  }
  return sources;
}

LocalTransform Evaluate(std::span<const Node> nodes, std::size_t index,
                        const std::function<Pose(std::size_t)>& pose_of) {
  const Node& node = nodes[index];
  const Pose pose = pose_of(index);
  const Quaternion rotation =
      node.pre_rotation * FromEuler(pose.degrees, AxesInOrder(node.rotation_order)) * node.post_rotation;
  const Vector slide = node.scaling_pivot - node.rotation_pivot;
  const Vector origin = pose.translation + node.rotation_offset + node.rotation_pivot +
                        Turn(rotation).Direction(node.scaling_offset + slide - Times(pose.scale, slide)) -
                        (node.parent ? nodes[*node.parent].rotation_pivot : Vector());

  Vector above{1, 1, 1};
  for (const std::size_t source : ScaleSources(nodes, index)) above = Times(above, pose_of(source).scale);
  const std::optional<Affine> undo = Stretch(above).Inverse();
  const bool is_cancelled = undo && node.parent_scale == ParentScale::kCancelled;
  if (!undo || IsEven(above))
    return {
        {Narrow(origin), Narrow(rotation), Narrow(is_cancelled ? pose.scale * (1 / above.x) : pose.scale)}};
  const Affine exact = Affine{.origin = origin} * *undo * Turn(rotation) *
                       Stretch(is_cancelled ? pose.scale : Times(above, pose.scale));
  return {Decompose(exact), Shears(exact) ? std::optional(exact) : std::nullopt};
}

}  // namespace galley::fbx
