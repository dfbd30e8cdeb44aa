#include "kinds/mesh/worker/collada/nodes.h"

#include <fmt/core.h>

#include "base/try.h"
#include "geometry/euler.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kOtherScenes{Omission::Weight::kWarning,
                                "only the file's main scene is read, and not these",
                                "export each scene as a file of its own"};

/// The element of each kind of step and the numbers that it takes, in the order of `TransformStep::Kind`.
constexpr std::array<std::pair<std::string_view, std::size_t>, 6> kStepForms = {
    {{"translate", 3}, {"scale", 3}, {"rotate", 4}, {"skew", 7}, {"lookat", 9}, {"matrix", 16}}};

Affine Turn(Vector axis, double degrees) {
  const Quaternion about_x = FromEuler({degrees, 0, 0});
  const Vector half = Normalized(axis) * about_x.axis.x;
  const auto turn = [&](Vector v) { return v + Cross(half, v * about_x.w + Cross(half, v)) * 2; };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), {}};
}

/// Shifts points along `along`, as far as makes `turned` turn by the angle. This is RenderMan's skew.
Affine Skew(double degrees, Vector turned, Vector along) {
  along = Normalized(along);
  const Vector across = AlongPlane(turned, along);
  const Vector after = Turn(Cross(across, along), degrees).Direction(turned);
  const double shear = Dot(after, along) / Dot(after, across) - Dot(turned, along) / Dot(turned, across);
  if (!std::isfinite(shear)) return {};
  const auto skew = [&](Vector v) { return v + along * (shear * Dot(v, across)); };
  return {skew({1, 0, 0}), skew({0, 1, 0}), skew({0, 0, 1}), {}};
}

Affine LookAt(Vector eye, Vector target, Vector up) {
  const Vector back = Normalized(eye - target);
  const Vector right = Normalized(Cross(up, back));
  return {right, Cross(back, right), back, eye};
}

Affine TransformOf(const TransformStep& step) {
  const std::vector<double>& n = step.numbers;
  const auto vector = [&](std::size_t at) { return Vector{n[at], n[at + 1], n[at + 2]}; };
  switch (step.kind) {
    case TransformStep::Kind::kTranslate:
      return {.origin = vector(0)};
    case TransformStep::Kind::kScale:
      return {{n[0], 0, 0}, {0, n[1], 0}, {0, 0, n[2]}, {}};
    case TransformStep::Kind::kRotate:
      return Turn(vector(0), n[3]);
    case TransformStep::Kind::kSkew:
      return Skew(n[0], vector(1), vector(4));
    case TransformStep::Kind::kLookAt:
      return LookAt(vector(0), vector(3), vector(6));
    case TransformStep::Kind::kMatrix:
      break;
  }
  return {{n[0], n[4], n[8]}, {n[1], n[5], n[9]}, {n[2], n[6], n[10]}, {n[3], n[7], n[11]}};
}

Result<std::vector<TransformStep>> ReadSteps(Document& document, Element node) {
  std::vector<TransformStep> steps;
  for (const Element child : node.children()) {
    for (std::size_t kind = 0; kind < kStepForms.size(); ++kind) {
      const auto [name, size] = kStepForms[kind];
      if (!IsCalled(child, name)) continue;
      GALLEY_ASSIGN(std::vector<double> numbers, document.Numbers(document.Use(child)));
      if (numbers.size() != size)
        return document.Damaged(child,
                                fmt::format("<{}> has {} numbers, and takes {}", name, numbers.size(), size));
      steps.push_back({static_cast<TransformStep::Kind>(kind), child, std::move(numbers)});
    }
  }
  // Blender writes a decomposed transform with its scale and its location in each other's places.
  if (document.IsWrittenBy("Blender") && steps.size() == 5 &&
      steps.front().kind == TransformStep::Kind::kScale &&
      AttributeOf(steps.back().element, "sid") == "location")
    std::swap(steps.front(), steps.back());
  return steps;
}

/// Returns the nodes in `parent`, and then those that it instances.
std::vector<Element> ChildNodesOf(Document& document, Element parent) {
  std::vector<Element> children = document.Children(parent, "node");
  for (const Element instance : document.Children(parent, "instance_node")) {
    if (const Element node = document.Follow(AttributeOf(instance, "url"), "node")) children.push_back(node);
  }
  return children;
}

Element ChooseScene(Document& document) {
  const Element instance = document.Child(document.Child(document.Root(), "scene"), "instance_visual_scene");
  Element chosen = document.Find(AttributeOf(instance, "url"), "visual_scene");
  for (const Element library : document.Root().children("library_visual_scenes")) {
    for (const Element scene : library.children("visual_scene")) {
      if (!chosen) chosen = document.Use(scene);
      if (scene != chosen && scene.child("node")) document.Model().Report(kOtherScenes, NameOf(scene));
    }
  }
  return chosen;
}

Status CheckGrowth(Document& document, const Scene& scene, Element node,
                   std::optional<std::uint32_t> parent) {
  // Nodes that instance each other twice over let a small file describe billions.
  constexpr std::size_t kMostNodes = 1 << 20;
  if (scene.nodes.size() == kMostNodes)
    return Unsupported(fmt::format("the model has more than {} nodes, counting every instance", kMostNodes),
                       "export it as several models");
  std::size_t depth = 1;
  for (; parent; parent = scene.nodes[*parent].parent, ++depth) {
    if (scene.nodes[*parent].element == node)
      return document.Damaged(node, fmt::format("the node \"{}\" contains itself", NameOf(node)));
  }
  return document.Context().CheckLimit(Limit::kNesting, depth);
}

}  // namespace

Affine Compose(std::span<const TransformStep> steps) {
  Affine transform;
  for (const TransformStep& step : steps) transform = transform * TransformOf(step);
  return transform;
}

Result<Scene> ReadScene(Document& document) {
  Scene scene;
  std::vector<SceneNode> pending;
  const auto push_children = [&](Element element, std::optional<std::uint32_t> index) {
    const std::vector<Element> children = ChildNodesOf(document, element);
    for (auto child = children.rbegin(); child != children.rend(); ++child)
      pending.push_back({*child, index});
  };
  push_children(ChooseScene(document), std::nullopt);
  while (!pending.empty()) {
    SceneNode node = std::move(pending.back());
    pending.pop_back();
    GALLEY_TRY(CheckGrowth(document, scene, node.element, node.parent));
    GALLEY_ASSIGN(node.steps, ReadSteps(document, node.element));
    const auto index = static_cast<std::uint32_t>(scene.nodes.size());
    node.end = index + 1;
    scene.nodes_of_element[node.element].push_back(index);
    push_children(node.element, index);
    scene.nodes.push_back(std::move(node));
  }
  for (auto node = scene.nodes.rbegin(); node != scene.nodes.rend(); ++node) {
    if (const auto parent = node->parent)
      scene.nodes[*parent].end = std::max(scene.nodes[*parent].end, node->end);
  }
  return scene;
}

std::string_view NameOfNode(Element node) {
  // A node with neither an id nor a sid stays unnamed, since the ids of split parts in existing projects were
  // made so.
  const std::string_view sid = AttributeOf(node, "sid");
  if (AttributeOf(node, "id").empty() && sid.empty()) return {};
  return NameOf(node).empty() ? sid : NameOf(node);
}

Result<Affine> ReadSpace(const Document& document) {
  const Element asset = document.Root().child("asset");
  const double metres =
      classic::ParseNumber(classic::Trimmed(asset.child("unit").attribute("meter").as_string("1")))
          .value_or(0);
  if (!(metres > 1e-30 && metres < 1e30))
    return Invalid("the file's unit of length is not a positive number",
                   "set the scene's unit, then export again");
  const std::string_view up = TextOf(asset.child("up_axis"));
  const Affine turn = up == "X_UP"   ? Affine{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}
                      : up == "Z_UP" ? Affine{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}
                                     : Affine();
  return turn * Affine::Scaling(metres);
}

}  // namespace galley::mesh::collada
