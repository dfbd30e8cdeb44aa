// Makes a texture's mips from its prepared picture.
#pragma once

#include <vector>

#include "codecs/alpha.h"
#include "galley/job.h"
#include "kinds/texture/settings.h"

namespace galley {

/// Returns what `max_size` leaves of a layer's size.
Extent ShrunkSize(Extent source, const TextureSettings& settings);

struct MipRecipe {
  /// `format` is the texture's, and `held` is how the picture holds colour.
  MipRecipe(Extent source, const TextureSettings& settings, TextureFormat format, SampleType samples,
            Transfer held, bool is_opaque);

  std::size_t source_area;
  Extent shrunk;  ///< The source is halved until it has this size.
  Extent top;     ///< It is then padded or resized to this, the size of the largest mip.
  bool pads;
  std::uint32_t mip_count;
  FilterOptions filter;
  double alpha_cutoff;  ///< It is zero if there is no coverage to keep.
  std::optional<Transfer>
      premultiply;  ///< If it is set, the pixels hold colour so, and are to be premultiplied.
};

/// Returns the share of texels that pass the recipe's alpha test.
template <typename P>
double CoverageOf(const BasicImage<P>& source, const MipRecipe& recipe, JobContext& context);

/// Returns the pixels of every mip, smallest first as KTX2 stores them. `source` may have been halved
/// already, and `coverage` is from before that.
template <typename P>
Result<std::vector<BasicImage<P>>> BuildMipChain(BasicImage<P> source, const MipRecipe& recipe,
                                                 double coverage, JobContext& context);

}  // namespace galley
