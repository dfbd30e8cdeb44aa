#include "kinds/texture/composition.h"

#include "base/try.h"

namespace galley {

Status PaintRows(Extent size, const RowPainter& paint, PlainImageWriter& writer, JobContext& context) {
  constexpr std::uint32_t kRowsAtOnce = 64;
  FloatImage band({size.width, std::min(kRowsAtOnce, size.height)});
  for (std::uint32_t top = 0; top < size.height; top += kRowsAtOnce) {
    const std::size_t rows = std::min(kRowsAtOnce, size.height - top);
    context.ParallelFor(rows,
                        [&](std::size_t y) { paint(top + static_cast<std::uint32_t>(y), band.Row(y)); });
    if (context.IsCancelled()) return Cancelled();
    writer.Add(band.Pixels().first(rows * size.width));
  }
  return {};
}

Result<Bytes> MixChannels(const ChannelMix& mix, JobContext& context) {
  PlainDescription result{.size = mix.terms.empty() ? Extent{4, 4} : Extent{}, .usage = mix.usage};
  for (const ChannelTerm& term : mix.terms) {
    result.size = Covering(result.size, term.picture.Size());
    // Floats in a colour's alpha are no reason to make its colour linear light.
    const SampleType most = mix.is_color && term.to == 3 ? SampleType::k16Bits : SampleType::kFloat;
    result.samples = std::max(result.samples, std::min(term.picture.Samples(), most));
  }
  GALLEY_TRY(CheckImageLimits(result.size, context));

  const Transfer stored = StoredTransfer(mix.is_color, result.samples);
  const auto paint = [&](std::uint32_t y, std::span<Light> row) {
    std::ranges::fill(row, mix.constants);
    std::vector<Light> input(row.size());
    const ChannelTerm* last_read = nullptr;
    for (const ChannelTerm& term : mix.terms) {
      // An alpha that is taken from a picture's alpha is the same under any transfer.
      const bool is_read = last_read != nullptr && term.picture.SharesPixelsWith(last_read->picture) &&
                           term.magnification == last_read->magnification &&
                           ((term.to < 3) == (last_read->to < 3) || term.from == 3);
      if (!is_read) {
        term.picture.ReadRow(y, result.size, term.magnification, term.to < 3 ? stored : Transfer::kLinear,
                             input);
        last_read = &term;
      }
      for (std::size_t x = 0; x < row.size(); ++x)
        row[x][term.to] *= term.inverts ? 1 - input[x][term.from] : input[x][term.from];
    }
  };
  PlainImageWriter writer(result);
  GALLEY_TRY(PaintRows(result.size, paint, writer, context));
  return writer.Take();
}

}  // namespace galley
