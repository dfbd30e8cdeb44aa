// Ordinary PNGs: 8 or 16 bits, not interlaced, and valid. Anything else is left to libpng, which also words
// the errors.
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <memory>
#include <vector>

#include "base/byte_io.h"
#include "codecs/png_filters.h"
#include "codecs/samples.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

enum PngColor : std::uint8_t { kPngGray = 0, kPngRgb = 2, kPngPalette = 3, kPngGrayAlpha = 4, kPngRgba = 6 };

/// About this many bytes are inflated at a time, so that they are still in the cache when they are
/// unfiltered.
constexpr std::size_t kInflatedAtOnce = std::size_t{256} << 10U;

struct PngChunks {
  std::vector<ByteSpan> data;
  ByteSpan palette;
  ByteSpan transparency;
};

std::optional<PngChunks> FindChunks(ByteSpan file) {
  PngChunks chunks;
  for (std::size_t at = 8; InBounds(at, 12, file.size());) {
    const std::size_t size = BigEndianAt(file, at, 4);
    if (!InBounds(at + 12, size, file.size()) ||
        libdeflate_crc32(0, &file[at + 4], size + 4) != BigEndianAt(file, at + 8 + size, 4))
      break;
    const std::string_view type = AsText(file.subspan(at + 4, 4));
    const ByteSpan content = file.subspan(at + 8, size);
    if (type == "IEND") return chunks;
    if (type == "IDAT") {
      chunks.data.push_back(content);
    } else if (type == "PLTE" || type == "tRNS") {
      if (!chunks.data.empty()) break;
      (type == "PLTE" ? chunks.palette : chunks.transparency) = content;
    } else if (at > 8 && type[0] < 'a') {
      break;
    }
    at += 12 + size;
  }
  return std::nullopt;
}

/// Inflates the zlib stream that a PNG's data chunks hold, a part at a time.
class PngInflater {
 public:
  explicit PngInflater(std::vector<ByteSpan> pieces) : pieces_(std::move(pieces)) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  /// Returns false unless it can fill all of `out`.
  bool Read(std::span<std::uint8_t> out) { return Inflate(out) && state_->avail_out == 0; }

  /// Returns true if the stream ends here, with the right checksum.
  bool Finish() {
    std::array<std::uint8_t, 1> extra{};
    return Inflate(extra) && state_->avail_out == extra.size();
  }

 private:
  bool Inflate(std::span<std::uint8_t> out) {
    state_->next_out = out.data();
    state_->avail_out = static_cast<std::uint32_t>(out.size());
    while (state_->block_state != ISAL_BLOCK_FINISH) {
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) return false;
      if (state_->avail_out == 0 || state_->block_state == ISAL_BLOCK_FINISH) break;
      if (state_->avail_in > 0 || next_piece_ == pieces_.size()) return false;
      state_->next_in = const_cast<std::uint8_t*>(pieces_[next_piece_].data());
      state_->avail_in = static_cast<std::uint32_t>(pieces_[next_piece_++].size());
    }
    return true;
  }

  std::vector<ByteSpan> pieces_;
  std::size_t next_piece_ = 0;
  std::unique_ptr<inflate_state> state_ = std::make_unique_for_overwrite<inflate_state>();
};

std::array<Pixel, 256> ColorsOf(std::uint8_t color, const PngChunks& chunks) {
  std::array<Pixel, 256> colors{};
  for (std::uint32_t i = 0; i < colors.size(); ++i) {
    const auto entry = [&](std::size_t c) {
      return 3 * i + 2 < chunks.palette.size() ? std::uint32_t{chunks.palette[3 * i + c]} : 0;
    };
    colors[i] = color != kPngPalette
                    ? MakePixel(i, i, i)
                    : MakePixel(entry(0), entry(1), entry(2),
                                i < chunks.transparency.size() ? chunks.transparency[i] : 255);
  }
  return colors;
}

template <typename P>
class OrdinaryPng final : public RowDecoder<P> {
 public:
  OrdinaryPng(Extent size, std::uint8_t color, std::size_t channels, const PngChunks& chunks)
      : inflater_(chunks.data),
        colors_(ColorsOf(color, chunks)),
        channels_(channels),
        stride_(1 + channels * kSampleSize * size.width),
        rows_at_once_(std::min<std::size_t>(size.height, (kInflatedAtOnce / stride_ / 4 + 1) * 4)),
        rows_(stride_ * rows_at_once_ + 1),
        row_above_(std::max(stride_ - 1, sizeof(Pixel) * size.width)) {}

  bool DecodeUpTo(std::uint32_t end_row, BasicImage<P>& image) override {
    while (next_row_ < end_row) {
      const std::size_t count = std::min(rows_at_once_, end_row - next_row_);
      const std::span rows = std::span(rows_).first(stride_ * count + 1);
      if (!inflater_.Read(rows.first(stride_ * count))) return false;
      for (std::size_t y = 0; y < count; ++y) {
        if (rows[y * stride_] > 4) return false;
      }
      Unfilter(rows, count, image);
      next_row_ += count;
    }
    return end_row < image.Size().height || inflater_.Finish();
  }

 private:
  static constexpr std::size_t kSampleSize = std::is_same_v<P, Pixel> ? 1 : 2;

  void Unfilter(std::span<std::uint8_t> rows, std::size_t count, BasicImage<P>& image) {
    if constexpr (kSampleSize == 1) {
      if (channels_ >= 3) {
        const std::size_t width = image.Size().width;
        UnfilterToPixels(rows, channels_, row_above_,
                         image.Pixels().subspan(next_row_ * width, count * width));
        std::memcpy(row_above_.data(), image.Row(next_row_ + count - 1).data(), row_above_.size());
        return;
      }
    }
    UnfilterBytes(rows, ByteSpan(row_above_).first(stride_ - 1), channels_ * kSampleSize);
    std::ranges::copy(rows.subspan((count - 1) * stride_ + 1, stride_ - 1), row_above_.begin());
    for (std::size_t y = 0; y < count; ++y) {
      if constexpr (kSampleSize == 2) {
        LoadWidePngRow(rows.subspan(y * stride_ + 1), channels_, image.Row(next_row_ + y));
      } else {
        const std::uint8_t* stored = &rows[y * stride_ + 1];
        for (P& pixel : image.Row(next_row_ + y)) {
          pixel = channels_ == 1 ? colors_[stored[0]] : MakePixel(stored[0], stored[0], stored[0], stored[1]);
          stored += channels_;
        }
      }
    }
  }

  PngInflater inflater_;
  std::array<Pixel, 256> colors_;
  std::size_t channels_;
  std::size_t stride_;  ///< The size of a stored row, with its filter type.
  std::size_t rows_at_once_;
  Bytes rows_;
  Bytes row_above_;  ///< The last row that was unfiltered, in the form that the next unfiltering takes.
  std::size_t next_row_ = 0;
};

}  // namespace

void LoadWidePngRow(ByteSpan samples, std::size_t channels, std::span<Light> row) {
  using enum StoredChannels;
  LoadSamples({SampleCoding::kBigEndianUnorm16, std::array{kGray, kGrayAlpha, kRgb, kRgba}.at(channels - 1)},
              samples, row);
}

template <typename P>
std::unique_ptr<RowDecoder<P>> OpenOrdinaryPng(ByteSpan file) {
  constexpr std::array<std::size_t, 7> kChannels = {1, 0, 3, 1, 2, 0, 4};
  constexpr std::uint8_t kBits = std::is_same_v<P, Pixel> ? 8 : 16;
  const std::uint8_t color = file[25];
  if (BigEndianAt(file, 8, 4) != 13 || file[24] != kBits || color > kPngRgba || kChannels[color] == 0 ||
      BigEndianAt(file, 26, 3) != 0)
    return nullptr;
  const std::optional<PngChunks> chunks = FindChunks(file);
  if (!chunks || chunks->data.empty()) return nullptr;
  const bool has_palette = kBits == 8 && !chunks->palette.empty() && chunks->palette.size() % 3 == 0 &&
                           chunks->transparency.size() <= chunks->palette.size() / 3;
  if (color == kPngPalette ? !has_palette : !chunks->transparency.empty()) return nullptr;
  return std::make_unique<OrdinaryPng<P>>(Extent{BigEndianAt(file, 16, 4), BigEndianAt(file, 20, 4)}, color,
                                          kChannels[color], *chunks);
}

template std::unique_ptr<RowDecoder<Pixel>> OpenOrdinaryPng(ByteSpan);
template std::unique_ptr<RowDecoder<Light>> OpenOrdinaryPng(ByteSpan);

}  // namespace galley
