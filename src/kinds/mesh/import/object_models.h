// Cuts one object out of a model, as a model of its own whose origin is the object's.
#pragma once

#include "kinds/mesh/import/object_graph.h"

namespace galley::mesh {

/// Returns an object that is not rigged. Its root, which takes the name `name`, has the transform `shear` in
/// the actor's space. It has no custom properties, since each actor that places it has its own.
SourceModel StillObject(const SourceModel& model, const ObjectGraph& graph, NodeIndex root,
                        const std::string& name, const Affine& shear);

/// The tracks of each clip, by the root of the object that they move.
using TracksByObject = std::map<NodeIndex, std::map<std::size_t, std::vector<const Track*>>>;
TracksByObject SortTracks(const SourceModel& model, const ObjectGraph& graph);

/// Returns a rigged object, with its skins, morph targets and clips, in the space of an actor at `actor`.
SourceModel RiggedObject(const SourceModel& model, const ObjectGraph& graph, NodeIndex root,
                         const Affine& actor, const TracksByObject& tracks);

}  // namespace galley::mesh
