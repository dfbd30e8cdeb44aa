#include "kinds/texture/plain_formats.h"

#include <cassert>

#include "codecs/samples.h"

namespace galley {
namespace {

SampleFormat SampleFormatOf(const TextureFormatInfo& format) {
  assert(format.samples == 1 || format.samples == 2 || format.samples == 4);
  const SampleCoding coding = format.TypeSize() == 4   ? SampleCoding::kFloat
                              : format.is_float        ? SampleCoding::kHalf
                              : format.TypeSize() == 2 ? SampleCoding::kUnorm16
                                                       : SampleCoding::kUnorm8;
  return {coding, format.samples == 1   ? StoredChannels::kRed
                  : format.samples == 2 ? StoredChannels::kRedGreen
                                        : StoredChannels::kRgba};
}

}  // namespace

void StorePlainPixels(const TextureFormatInfo& format, std::span<const Light> pixels,
                      std::span<std::uint8_t> out) {
  assert(format.block_side == 1 && out.size() == pixels.size() * format.block_size);
  if (format.format == TextureFormat::kRgb9e5) return StoreRgb9e5(pixels, out);
  StoreSamples(SampleFormatOf(format), pixels, out);
}

void LoadPlainPixels(const TextureFormatInfo& format, ByteSpan stored, std::span<Light> out) {
  assert(format.block_side == 1);
  if (format.format == TextureFormat::kRgb9e5) return LoadRgb9e5(stored, out);
  LoadSamples(SampleFormatOf(format), stored, out);
}

}  // namespace galley
