// Cooks a large picture from the top down, so that the work can overlap its decoding, and so that its rows
// are given back to the system as they are finished.
#pragma once

#include <functional>

#include "kinds/texture/treatment.h"

namespace galley {

/// Each row of the picture is used twice: it is encoded into the largest mip, unless `max_size` leaves that
/// out, and it is filtered into a picture of half the size. The other mips are made from that one in the
/// ordinary way. The bytes are those that the ordinary way would give for the whole.
template <typename P>
class BandedCook {
 public:
  /// Returns true if a texture can be cooked in bands, and is large enough to gain by it.
  static bool Suits(const Treatment& treatment, const MipRecipe& recipe);

  /// `picture` must outlive this object.
  BandedCook(BasicImage<P>& picture, const Treatment& treatment, const FormatChoice& choice,
             const MipRecipe& recipe);

  /// Does the work that the prepared rows above `ready` allow, and `beside` as one more chunk of it. Rows
  /// above `ready` may be gone afterwards.
  Status Advance(std::uint32_t ready, const std::function<void()>& beside, JobContext& context);

  /// Does the rest, once the last row has been given to Advance.
  Result<CookedTexture> Finish(double coverage, JobContext& context);

 private:
  /// Returns the tiles of the half-size picture that have become possible.
  std::vector<std::size_t> TakeTiles(std::uint32_t ready);
  void DiscardUsedRows();

  BasicImage<P>& picture_;
  Encoding encoding_;
  MipRecipe recipe_;
  Ktx2File file_;
  bool encodes_picture_;
  std::optional<BasicImage<P>> half_;

  /// Where the picture wraps, its first row of tiles needs its last rows, and is filled last.
  std::uint32_t first_tile_row_;
  std::uint32_t next_tile_row_;
  std::uint32_t encoded_rows_ = 0;
  std::uint32_t discarded_rows_ = 0;
  std::chrono::duration<double> encode_time_{};
};

}  // namespace galley
