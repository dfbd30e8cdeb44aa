#pragma once

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley::mesh {

/// A PNG of 128 pixels a side: the mesh from the front, its left and above, on nothing. It has a tint for
/// each material slot, and any vertex colours.
Result<Bytes> RenderPreview(ByteSpan cooked);

}  // namespace galley::mesh
