// A model as its file has it: in the file's own units and axes, with nothing baked.
#pragma once

#include <map>
#include <variant>

#include "geometry/trs.h"
#include "kinds/animation/canonical.h"
#include "kinds/collision/canonical.h"
#include "kinds/material/canonical.h"
#include "kinds/mesh/canonical.h"
#include "kinds/placements/canonical.h"

namespace galley::mesh {

/// Each counts the items of its sort, in the order in which they were added.
enum class NodeIndex : std::uint32_t {};
enum class SkinIndex : std::uint32_t {};
enum class SurfaceIndex : std::uint32_t {};

enum class NodeRole : std::uint8_t {
  kObject,  ///< Becomes a part, as does any node that has surfaces.
  kJoint,   ///< A bone, whether or not a skin uses it.
  kOther,   ///< A camera, a light, or a format's own helper.
};

/// Says that a node, with all below it, is one level of detail of an object.
struct NodeDetail {
  NodeIndex finest{};  ///< The node of level 0.
  std::uint32_t level = 0;
};

/// Says that a node's surfaces, or else `points`, give a collision shape.
struct NodeCollider {
  collision::Fit fit = collision::Fit::kHull;
  bool is_drawn = false;  ///< The surfaces are drawn as well.
  bool is_exact = true;   ///< The artist modelled the shape itself, and not just something for it to wrap.
  bool is_trigger = false;
  std::vector<Float3> points;      ///< In the node's space.
  std::optional<NodeIndex> owner;  ///< The node whose shape it is, if that is another.
};

/// What a node is to a level, besides a mesh.
struct NodeObject {
  std::string mesh_name;     ///< The name of the mesh that the node places. It may be empty.
  bool alters_mesh = false;  ///< The node has modifiers or materials of its own, so it shows another mesh.
  std::optional<placements::Light> light;
  std::optional<placements::Camera> camera;
  Affine aim;  ///< From the light's or the camera's space, in which it points along -Z, to the node's.
  bool casts_shadow = true;
  bool is_static = true;

  std::string collection;     ///< The name of the collection that the node is an instance of, if it is one.
  bool is_instanced = false;  ///< The node is in the collection that its parent is an instance of.
};

struct SourceNode {
  std::string name;                            ///< May be empty or shared.
  std::optional<NodeIndex> parent;             ///< Always an earlier node.
  std::variant<JointTransform, Affine> local;  ///< A node that has tracks needs the first form.
  NodeRole role = NodeRole::kObject;
  std::string place;  ///< Where it is in the file, for an error.

  /// The artist has hidden the node, so its surfaces are left out unless the setting `include_hidden` is on.
  /// A reader sets this on each descendant too, if its format hides them with their parent.
  bool is_hidden = false;

  /// The artist's custom properties, under the names that the artist gave them.
  std::vector<CanonicalParameter> properties;

  bool is_left_out = false;  ///< It is hidden, and gets no part. Readers leave this to `LeaveOutHidden`.

  /// A reader sets these only where its format says so. `FindLevelsOfDetail` and `FindColliders` add what
  /// the names say.
  std::optional<NodeDetail> detail;
  std::optional<NodeCollider> collider;

  /// If there are any, the node's surfaces stand once at each of these, within the node.
  std::vector<Affine> instances;
  NodeObject object;

  bool IsCoarse() const { return detail && detail->level > 0; }
  bool IsOnlyCollider() const { return collider && !collider->is_drawn; }
};

/// Returns what a message calls the node.
inline std::string_view LabelOf(const SourceNode& node) {
  return node.name.empty() ? node.place : node.name;
}

struct SourceSkin {
  std::vector<NodeIndex> joints;
  std::vector<Affine> inverse_binds;  ///< For each joint, from the surface's space to the joint's.
};

struct Influence {
  std::uint32_t vertex = 0;
  std::uint32_t joint = 0;  ///< Of the skin.
  float weight = 0;         ///< Those of a vertex need not add up to one.
};

/// One use of a surface by a node.
struct SurfaceUse {
  NodeIndex node{};
  Affine offset;  ///< From the surface's space to the node's.
};

struct SourceSurface {
  Surface surface;  ///< With no part, material slot, joints or weights.
  NodeIndex node{};
  std::size_t material = 0;
  Affine offset;  ///< From the surface's space to the node's.

  /// Skinned vertices go where their joints put them, whatever the node does. Those with no influence follow
  /// the node.
  std::optional<SkinIndex> skin;
  std::vector<Influence> influences;
  std::string place;

  /// The material that it has in some of `SourceModel::variants`, by the index of the variant.
  std::map<std::size_t, std::size_t> variant_materials;

  /// Further nodes that have the same surface, with the same material. They save a copy for each of them.
  std::vector<SurfaceUse> copies;

  bool IsDeformed() const { return skin || !surface.morphs.empty(); }

  /// Calls `visit` with the surface's own node and offset, and then with those of each copy.
  void ForEachUse(const auto& visit) const {
    visit(SurfaceUse{node, offset});
    for (const SurfaceUse& copy : copies) visit(copy);
  }
};

struct SourceMorphTarget {
  std::string name;  ///< May be empty or shared.
  NodeIndex node{};
  float weight = 0;  ///< When no clip plays.
};

struct SourceClip {
  std::string name;  ///< May be empty or shared.
  float duration = 0;
  std::vector<Track> tracks;  ///< Each target is a node, or for a weight a morph target.
};

struct SourceModel {
  /// To canonical space. It may only swap and negate axes, and scale evenly.
  Affine space;

  /// The same for the meshes of a file whose root nodes undo `space`. It keeps that turn and scale out of
  /// actors.
  std::optional<Affine> mesh_space;
  std::vector<SourceNode> nodes;
  std::vector<SourceSkin> skins;
  std::vector<SourceSurface> surfaces;

  /// The surfaces of the nodes that have a `collider`. The `material` of each is an index of the names of
  /// collision surfaces. Readers leave this to `SetCollidersApart`.
  std::vector<SourceSurface> collider_surfaces;
  std::vector<SourceMorphTarget> morph_targets;
  std::vector<SourceClip> clips;
  std::vector<std::string> variants;  ///< The names of the material variants, which may be empty or shared.
  std::vector<CanonicalParameter> properties;  ///< The custom properties of the model as a whole.
};

inline std::size_t IndexOf(NodeIndex node) {
  return static_cast<std::size_t>(node);
}

}  // namespace galley::mesh
