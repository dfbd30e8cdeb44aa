#include "kinds/mesh/fbx/nodes.h"

#include <fmt/core.h>

#include <set>

#include "base/try.h"
#include "geometry/euler.h"

namespace galley::mesh::fbx {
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
            .rest = {given.Triple(kTranslationProperty), given.Triple(kRotationProperty),
                     given.Triple(kScaleProperty, {1, 1, 1})},
            .parent_scale =
                static_cast<ParentScale>(std::clamp<std::int64_t>(given.Integer("InheritType", 1), 0, 2)),
            .rotation_offset = given.Triple("RotationOffset"),
            .rotation_pivot = given.Triple("RotationPivot"),
            .scaling_offset = given.Triple("ScalingOffset"),
            .scaling_pivot = given.Triple("ScalingPivot"),
            .geometric = Affine{.origin = given.Triple("GeometricTranslation")} *
                         Turn(FromEuler(given.Triple("GeometricRotation"))) *
                         Stretch(given.Triple("GeometricScaling", {1, 1, 1}))};
  const std::string_view order = AxesInOrder(given.Integer("RotationOrder", 0));
  const Quaternion pre = FromEuler(given.Triple("PreRotation"));
  const Quaternion post = FromEuler(given.Triple("PostRotation"));
  const bool is_only_for_limits = given.Integer("RotationSpaceForLimitOnly", 0) != 0;
  if (given.Integer("RotationActive", 1) == 0 || is_only_for_limits) return node;
  node.rotation_order = order;
  node.pre_rotation = pre;
  node.post_rotation = {post.axis * -1, post.w};
  return node;
}

Error InCycle(const Object& object) {
  return Invalid(object.Place() + " is in a cycle of nodes", "parent it again, then export");
}

/// Returns the scene's children, and then the meshes and bones that a careless exporter has given no parent.
std::vector<const Object*> RootsOf(const Document& document) {
  std::vector<const Object*> roots = document.Scene().Sources("Model");
  for (const Object* model : document.All("Model")) {
    const bool has_parent = std::ranges::any_of(model->destinations, [&](const Object::Link& link) {
      return link.property.empty() && (link.object->type == "Model" || link.object == &document.Scene());
    });
    if (!has_parent && !model->subtype.starts_with("Camera")) roots.push_back(model);
  }
  return roots;
}

}  // namespace

Result<std::vector<Node>> ReadNodes(const Document& document, JobContext& context) {
  // Instances of instances multiply, so a small file could ask for any number of nodes.
  constexpr std::size_t kMostInstances = 500'000;
  std::vector<Node> nodes;
  std::vector<std::size_t> ancestors;
  std::vector<std::pair<const Object*, std::optional<std::size_t>>> stack;
  const auto push = [&](const std::vector<const Object*>& children, std::optional<std::size_t> parent) {
    std::set<const Object*> pushed;
    for (std::size_t i = children.size(); i-- > 0;) {
      if (pushed.insert(children[i]).second) stack.emplace_back(children[i], parent);
    }
  };
  for (push(RootsOf(document), std::nullopt); !stack.empty();) {
    const auto [model, parent] = stack.back();
    stack.pop_back();
    while (!ancestors.empty() && ancestors.back() != parent) ancestors.pop_back();
    for (const std::size_t ancestor : ancestors) {
      if (nodes[ancestor].object == model) return InCycle(*model);
    }
    if (nodes.size() == document.Objects().size() + kMostInstances)
      return Unsupported(fmt::format("its nodes have more than {} instances", kMostInstances),
                         "export it as several models");
    ancestors.push_back(nodes.size());
    GALLEY_TRY(context.CheckLimit(Limit::kNesting, ancestors.size()));
    nodes.push_back(ReadNode(*model, parent));
    push(model->Sources("Model"), ancestors.back());
  }
  // A model that has a parent and was not reached hangs from a cycle, and would just be missing.
  std::set<const Object*> reached;
  for (const Node& node : nodes) reached.insert(node.object);
  for (const Object* model : document.All("Model")) {
    if (!reached.contains(model) && !model->subtype.starts_with("Camera")) return InCycle(*model);
  }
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
      node.pre_rotation * FromEuler(pose.degrees, node.rotation_order) * node.post_rotation;
  const Vector slide = node.scaling_pivot - node.rotation_pivot;
  const Vector origin = pose.translation + node.rotation_offset + node.rotation_pivot +
                        Turn(rotation).Direction(node.scaling_offset + slide - Times(pose.scale, slide)) -
                        (node.parent ? nodes[*node.parent].rotation_pivot : Vector());

  Vector above{1, 1, 1};
  for (const std::size_t source : ScaleSources(nodes, index)) above = Times(above, pose_of(source).scale);
  const std::optional<Affine> undo = Stretch(above).Inverse();
  const JointTransform plain{Narrow(origin), Narrow(rotation), Narrow(pose.scale)};
  if (!undo) return {plain, std::nullopt, {}, plain};

  const bool is_cancelled = node.parent_scale == ParentScale::kCancelled;
  const Vector scale = is_cancelled ? pose.scale : Times(above, pose.scale);
  LocalTransform local{
      .parts = plain,
      .outer = {.translation = plain.translation, .scale = Narrow(undo->Direction({1, 1, 1}))},
      .inner = {.rotation = plain.rotation, .scale = Narrow(scale)}};
  if (IsEven(above)) {
    if (is_cancelled) local.parts.scale = Narrow(pose.scale * (1 / above.x));
    return local;
  }
  const Affine exact = Affine{.origin = origin} * *undo * Turn(rotation) * Stretch(scale);
  local.parts = Decompose(exact);
  if (Shears(exact)) local.sheared = exact;
  return local;
}

}  // namespace galley::mesh::fbx
