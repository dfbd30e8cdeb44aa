// Leaves out of a model what its artist has hidden.
#pragma once

#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {

/// Removes the surfaces of the hidden nodes, and sets `is_left_out` on each hidden part that has no visible
/// part below it. Joints and morph targets stay, so that the skeleton is the same whatever is hidden: a file
/// of clips reads its character's skeleton without knowing the character's `include_hidden`.
void LeaveOutHidden(SourceModel& model, const Rig& rig, Omissions& omissions);

}  // namespace galley::mesh
