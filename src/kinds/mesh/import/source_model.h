// A model as its file has it: in the file's own units and axes, with nothing baked.
#pragma once

#include <map>
#include <variant>

#include "geometry/trs.h"
#include "kinds/animation/canonical.h"
#include "kinds/material/canonical.h"
#include "kinds/mesh/canonical.h"

namespace galley::mesh {

/// Each counts the items of its sort, in the order in which they were added.
enum class NodeIndex : std::uint32_t {};
enum class SkinIndex : std::uint32_t {};

enum class NodeRole : std::uint8_t {
  kObject,  ///< Becomes a part, as does any node that has surfaces.
  kJoint,   ///< A bone, whether or not a skin uses it.
  kOther,   ///< A camera, a light, or a format's own helper.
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

struct SourceSurface {
  Surface surface;  ///< With no part, material slot, joints or weights.
  NodeIndex node{};
  std::size_t material = 0;
  Affine offset;  ///< From the surface's space to the node's: an instance's transform.

  /// Skinned vertices go where their joints put them, whatever the node does. Those with no influence follow
  /// the node.
  std::optional<SkinIndex> skin;
  std::vector<Influence> influences;
  std::string place;

  /// The material that it has in some of `SourceModel::variants`, by the index of the variant.
  std::map<std::size_t, std::size_t> variant_materials;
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
  std::vector<SourceNode> nodes;
  std::vector<SourceSkin> skins;
  std::vector<SourceSurface> surfaces;
  std::vector<SourceMorphTarget> morph_targets;
  std::vector<SourceClip> clips;
  std::vector<std::string> variants;  ///< The names of the material variants, which may be empty or shared.
  std::vector<CanonicalParameter> properties;  ///< The custom properties of the model as a whole.
};

inline std::size_t IndexOf(NodeIndex node) {
  return static_cast<std::size_t>(node);
}

}  // namespace galley::mesh
