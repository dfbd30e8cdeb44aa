#pragma once

#include "formats/layer_stack.h"
#include "pack/build_contents.h"

namespace galley {

/// Describes the one build that `stack` holds, with its patches applied. Fails unless all of that build is
/// there. `build` in the result is the hash that its paks give it, whatever their version.
Result<BuildContents> DescribeMountedBuild(const LayerStack& stack);

}  // namespace galley
