#include "kinds/texture/banded_cook.h"

#include <numeric>

#include "base/try.h"
#include "platform/large_pages.h"

namespace galley {
namespace {

using BandClock = std::chrono::steady_clock;

/// The rows of a picture that one row of the half-size picture's tiles covers.
constexpr std::uint32_t kRowsUnderTile = 2 * kResampleTile.height;

}  // namespace

template <typename P>
bool BandedCook<P>::Suits(const Treatment& treatment, const MipRecipe& recipe) {
  const Extent size = treatment.layers.size;
  return treatment.layers.cells.size() == 1 && size.Area() > kLargePicture &&
         (recipe.shrunk != size || recipe.top == size);
}

template <typename P>
BandedCook<P>::BandedCook(BasicImage<P>& picture, const Treatment& treatment, const FormatChoice& choice,
                          const MipRecipe& recipe)
    : picture_(picture),
      encoding_(treatment.EncodingOf(choice)),
      recipe_(recipe),
      file_(treatment.Describe(encoding_, recipe)),
      encodes_picture_(recipe.shrunk == picture.Size()),
      first_tile_row_(recipe.filter.wraps.v ? 1 : 0),
      next_tile_row_(first_tile_row_) {
  assert(Suits(treatment, recipe));
  if (encodes_picture_ && recipe.mip_count == 1) return;
  half_.emplace(picture.Size().NextMip());
  PreferLargePages(half_->View().data(), half_->View().size());
}

template <typename P>
std::vector<std::size_t> BandedCook<P>::TakeTiles(std::uint32_t ready) {
  if (!half_) return {};
  const Extent tiles = ResampleTiles(half_->Size());
  const bool is_whole = ready == picture_.Size().height;
  const std::uint32_t end =
      is_whole ? tiles.height : (std::max(ready, kResampleReach) - kResampleReach) / kRowsUnderTile;
  std::vector<std::size_t> taken;
  const auto take_row = [&](std::size_t row) {
    taken.resize(taken.size() + tiles.width);
    std::iota(taken.end() - tiles.width, taken.end(), row * tiles.width);
  };
  for (; next_tile_row_ < end; ++next_tile_row_) take_row(next_tile_row_);
  if (is_whole && first_tile_row_ > 0) take_row(0);
  return taken;
}

template <typename P>
void BandedCook<P>::DiscardUsedRows() {
  std::uint32_t end = encodes_picture_ ? encoded_rows_ : picture_.Size().height;
  if (half_) {
    end = std::min(end, std::max(next_tile_row_ * kRowsUnderTile, kResampleReach) - kResampleReach);
    discarded_rows_ = std::max(discarded_rows_, first_tile_row_ * (kRowsUnderTile + kResampleReach));
  }
  if (end <= discarded_rows_) return;
  DiscardPages(picture_.Row(discarded_rows_).data(), (end - discarded_rows_) * picture_.Row(0).size_bytes());
  discarded_rows_ = end;
}

template <typename P>
Status BandedCook<P>::Advance(std::uint32_t ready, const std::function<void()>& beside, JobContext& context) {
  const Extent size = picture_.Size();
  const std::vector<std::size_t> tiles = TakeTiles(ready);
  std::vector<ImagePiece> pieces;
  if (encodes_picture_) {
    const TextureFormatInfo& info = InfoOf(encoding_.format);
    const std::uint32_t end = ready == size.height ? ready : ready - ready % encoding_.RowsInPiece();
    pieces = PiecesOf(encoding_, size, encoded_rows_, end,
                      file_.Mip(0, static_cast<std::size_t>(info.SizeOf(size.width, end))));
    encoded_rows_ = end;
  }

  // The longest chunks come first, so that the threads end together.
  const std::size_t first_piece = 1 + tiles.size();
  std::vector<Status> outcomes(pieces.size());
  std::vector<BandClock::duration> times(first_piece + pieces.size());
  const auto run = [&](std::size_t chunk) {
    if (chunk == 0) return beside();
    if (chunk < first_piece) return ResampleTile(picture_, recipe_.filter, tiles[chunk - 1], *half_);
    const ImagePiece& piece = pieces[chunk - first_piece];
    BasicImage<P> part = picture_.Cut(piece.left, piece.top, piece.size);
    if (recipe_.premultiply) Premultiply(*recipe_.premultiply, part.Pixels());
    outcomes[chunk - first_piece] = EncodePiece(encoding_, std::move(part), piece);
  };
  const BandClock::time_point start = BandClock::now();
  context.ParallelFor(times.size(), [&](std::size_t chunk) {
    const BandClock::time_point begun = BandClock::now();
    run(chunk);
    times[chunk] = BandClock::now() - begun;
  });
  if (context.IsCancelled()) return Cancelled();
  for (const Status& outcome : outcomes) GALLEY_TRY(outcome);

  // The encoder's time is its share of the time that all the chunks took together.
  const auto time_from = [&](std::size_t chunk) {
    return std::chrono::duration<double>(std::accumulate(times.begin() + static_cast<std::ptrdiff_t>(chunk),
                                                         times.end(), BandClock::duration(1)));
  };
  encode_time_ += (BandClock::now() - start) * (time_from(first_piece) / time_from(0));
  DiscardUsedRows();
  return {};
}

template <typename P>
Result<CookedTexture> BandedCook<P>::Finish(double coverage, JobContext& context) {
  picture_ = BasicImage<P>({});
  if (half_) {
    MipRecipe rest = recipe_;
    if (encodes_picture_) {
      rest.shrunk = rest.top = half_->Size();
      --rest.mip_count;
    }
    GALLEY_ASSIGN(const std::vector<BasicImage<P>> mips,
                  BuildMipChain(*std::move(half_), rest, coverage, context));
    const BandClock::time_point start = BandClock::now();
    GALLEY_TRY(EncodeMips(encoding_, std::span(mips), 1, encodes_picture_ ? 1 : 0, file_, context));
    encode_time_ += BandClock::now() - start;
  }
  return CookedTexture{file_.Take(), encode_time_};
}

template class BandedCook<Pixel>;
template class BandedCook<Light>;

}  // namespace galley
