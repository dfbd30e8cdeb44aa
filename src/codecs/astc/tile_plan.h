// Decides how a tile of ASTC blocks stores each block.
#pragma once

#include "formats/blocks/astc_model.h"

namespace galley {

/// Returns the plan for the block that `model` has come to. `distance` is how many blocks back the same bytes
/// are, or zero.
AstcBlockPlan PlanAstcBlock(AstcTileModel& model, const AstcBlockBytes& bytes, std::size_t distance);

/// Returns the plan that copies the block from `distance` blocks back.
AstcBlockPlan PlanAstcCopy(const AstcTileModel& model, std::size_t distance);

/// Returns the plan that codes all of a block's fields, with no coarseness.
AstcBlockPlan PlanAstcFields(const AstcBlock& fields);

}  // namespace galley
