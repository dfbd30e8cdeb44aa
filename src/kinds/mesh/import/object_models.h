// Cuts one object out of a model, as a model of its own whose origin is the object's.
#pragma once

#include "kinds/mesh/import/object_graph.h"

namespace galley::mesh {

/// One place where an object that is not rigged stands.
struct MeshUse {
  NodeIndex root{};
  std::optional<Affine> shear;  ///< What its actor cannot hold of its transform, and so its mesh must.

  /// The roots of the copies whose coarse levels and whose colliders it takes, if it has none of its own.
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
