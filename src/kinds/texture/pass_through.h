// Keeps what a DDS or KTX2 source has ready: its blocks where they fit the platform and the settings, and its
// mips in any format.
#pragma once

#include "kinds/texture/evidence.h"
#include "kinds/texture/stored_texture.h"
#include "kinds/texture/treatment.h"

namespace galley {

/// Makes data of a picture that was taken for a colour only for want of evidence, if its file's format is not
/// one for colours: BC4, BC5 and their like, and any that is signed.
Status HeedStoredFormat(Verdict& verdict, const CookContext& context);

struct KeptMips {
  StoredTexture texture;
  std::uint32_t first = 0;  ///< The mip that `max_size` leaves as the largest.
  std::uint32_t count = 1;
  std::optional<FormatChoice> format;  ///< It is set if the texture keeps the format of the file's blocks.
  bool copies_blocks = false;  ///< They then pass through untouched, unless `rdo` has them encoded again.
};

/// Returns nothing if the context's product is to be cooked like any picture. `survey` is that of the
/// prepared picture. It notes what the texture will not have as its file has it.
Result<std::optional<KeptMips>> FindKeptMips(const Treatment& treatment, const ChannelSurvey& survey,
                                             CookContext& context);

/// Returns true if `blocks` are the first image of one of the mips that a DDS or KTX2 file stores.
bool HasBlocksOf(ByteSpan image_file, ByteSpan blocks);

/// Copies the blocks that pass through, and encodes every other mip in `format`.
template <typename P>
Result<CookedTexture> CookKeptMips(const KeptMips& kept, const Treatment& treatment,
                                   const FormatChoice& choice, const ChannelSurvey& survey,
                                   JobContext& context);

}  // namespace galley
