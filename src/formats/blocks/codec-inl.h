// The vector code that the decoder, the encoder and the rate-distortion search share. Each file builds on
// those before it. See each_target.h.

// clang-format off
#include "formats/blocks/lanes-inl.h"
#include "formats/blocks/line_blocks-inl.h"
#include "formats/blocks/block_fields-inl.h"
#include "formats/blocks/odds-inl.h"
#include "formats/blocks/neighbors-inl.h"
#include "formats/blocks/endpoint_model-inl.h"
#include "formats/blocks/weight_model-inl.h"
#include "formats/blocks/wavefront-inl.h"
// clang-format on
