// Each walk opens a cooked asset and calls all that its view has, as far as the view's contract allows. It
// returns whether the asset opened and decoded.
#pragma once

#include "galley/config_view.h"
#include "galley/sliced_bytes.h"
#include "galley/texture_view.h"

namespace galley::fuzz {

bool WalkTexture(const SlicedBytes& bytes);  ///< As an environment too.
bool WalkAtlas(ByteSpan bytes);
bool WalkMaterial(ByteSpan bytes);
bool WalkShader(ByteSpan bytes);
bool WalkPipeline(ByteSpan bytes);

bool WalkMesh(const SlicedBytes& bytes);
bool WalkCollision(ByteSpan bytes);
bool WalkSkeleton(ByteSpan bytes);
bool WalkClip(ByteSpan bytes);

bool WalkConfig(ByteSpan bytes);
bool WalkLevel(ByteSpan bytes);
bool WalkNavMesh(ByteSpan bytes);
bool WalkBvh(ByteSpan bytes);
bool WalkLightmap(ByteSpan bytes);
bool WalkTileGrid(ByteSpan bytes);

bool WalkSound(ByteSpan bytes);

void WalkMips(const TextureView& texture);
void WalkVariants(ByteSpan summary);

/// Nothing for a kind that has no view.
std::optional<bool> WalkCooked(std::string_view kind, const SlicedBytes& bytes);

}  // namespace galley::fuzz
