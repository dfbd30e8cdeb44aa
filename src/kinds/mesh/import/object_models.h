// Cuts one object out of a model, as a model of its own whose origin is the object's.
#pragma once

#include "kinds/mesh/import/object_graph.h"

namespace galley::mesh {

/// A use of a mesh by one actor, whose object has no skin, morph targets or clips.
struct MeshUse {
  NodeIndex root{};             ///< The root node of the object.
  std::optional<Affine> shear;  ///< The part of the object's transform that must be baked into the mesh.

  /// An object with no coarse levels or no colliders of its own takes them from the copies with these roots.
  std::optional<NodeIndex> lender_of_levels;
  std::optional<NodeIndex> lender_of_colliders;
};

/// Returns the object of `use`, whose root takes the name `name`. It has no custom properties, since each
/// actor that places it has its own.
SourceModel StillObject(const SourceModel& model, const ObjectGraph& graph, const MeshUse& use,
                        const std::string& name);

/// The tracks of each clip, by the root of the object that they move.
using TracksByObject = std::map<NodeIndex, std::map<std::size_t, std::vector<const Track*>>>;
TracksByObject SortTracks(const SourceModel& model, const ObjectGraph& graph);

/// Returns a rigged object, with its skins, morph targets and clips, in the space of an actor at `actor`.
SourceModel RiggedObject(const SourceModel& model, const ObjectGraph& graph, NodeIndex root,
                         const Affine& actor, const TracksByObject& tracks);

}  // namespace galley::mesh
