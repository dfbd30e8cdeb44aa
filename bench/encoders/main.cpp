// bench-encoders FOLDER [--each]: the speed and error of each block encoder on a folder's PNGs, on one core.
//
// Top level only, equal channel weights. Speed is all pixels over all CPU time, the best of three runs.
// PSNR is taken for each image, then averaged.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>

#include "base/try.h"
#include "codecs/alpha.h"
#include "codecs/block_codec.h"
#include "codecs/resample.h"
#include "codecs/simd.h"
#include "kinds/texture/image_readers.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

struct Sample {
  std::string name;
  Image image;
};

Result<std::vector<Sample>> LoadSamples(const std::filesystem::path& folder) {
  std::vector<Sample> samples;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::ifstream stream(entry.path(), std::ios::binary);
    if (!entry.is_regular_file() || entry.path().extension() != ".png") continue;
    const Bytes file(std::istreambuf_iterator<char>(stream), {});
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(file));
    samples.push_back({entry.path().filename().string(), Image(header.size)});
    GALLEY_TRY(DecodePng(file, samples.back().image));
  }
  if (samples.empty()) return NotFound(folder.string() + " has no PNG files");
  std::ranges::sort(samples, {}, &Sample::name);
  return samples;
}

template <typename Work>
double BestSeconds(const Work& work) {
  double best = std::numeric_limits<double>::max();
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

/// An exact copy counts as one wrong step in one pixel, so that a mean stays finite.
double Psnr(const Image& a, const Image& b, int channels) {
  double sum = 0;
  for (std::size_t i = 0; i < a.Pixels().size(); ++i) {
    for (int c = 0; c < channels; ++c) {
      const int miss = ChannelOf(a.Pixels()[i], c) - ChannelOf(b.Pixels()[i], c);
      sum += miss * miss;
    }
  }
  return 10 *
         std::log10(255.0 * 255 * channels * static_cast<double>(a.Pixels().size()) / std::max(sum, 1.0));
}

struct Encoder {
  std::string_view name;
  BlockFormat format;
  int channels;
};

void MeasureEncoder(std::span<const Sample> samples, const Encoder& encoder, Quality quality, bool each) {
  double megapixels = 0;
  double seconds = 0;
  double decibels = 0;
  double opaque_decibels = 0;
  int opaque_count = 0;
  for (const Sample& sample : samples) {
    const Image& image = sample.image;
    Bytes blocks(image.Size().InBlocks().Area() * BlockSize(encoder.format));
    const double time = BestSeconds([&] { EncodeBlocks(encoder.format, quality, {&image, 1}, 0, blocks); });
    const Image decoded = DecodeBlocks(encoder.format, blocks, image.Size());
    const double size = static_cast<double>(image.Size().Area()) / 1e6;
    const double psnr = Psnr(image, decoded, encoder.channels);
    if (each) fmt::print("  {:<32}{:>9.1f} Mpixel/s{:>8.2f} dB\n", sample.name, size / time, psnr);
    megapixels += size;
    seconds += time;
    decibels += psnr / static_cast<double>(samples.size());
    if (encoder.channels == 4 && IsOpaque(image.Pixels())) {
      opaque_decibels += Psnr(image, decoded, 3);
      ++opaque_count;
    }
  }
  fmt::print("{} {:<7}{:>9.1f} Mpixel/s{:>8.2f} dB", encoder.name, ToString(quality), megapixels / seconds,
             decibels);
  if (opaque_count > 0)
    fmt::print("{:>8.2f} dB RGB on the {} opaque", opaque_decibels / opaque_count, opaque_count);
  fmt::print("\n");
}

void MeasureMips(std::span<const Sample> samples) {
  double megapixels = 0;
  double seconds = 0;
  for (const Sample& sample : samples) {
    const FilterOptions filter = {PixelContent::kSrgb, !IsOpaque(sample.image.Pixels()), true};
    std::vector<Image> mips;
    for (Extent size = sample.image.Size(); size.Area() > 1;) mips.emplace_back(size = size.NextMip());
    megapixels += static_cast<double>(sample.image.Size().Area()) / 1e6;
    seconds += BestSeconds([&] {
      const Image* source = &sample.image;
      for (Image& mip : mips) {
        for (std::size_t tile = 0; tile < ResampleTileCount(mip.Size()); ++tile)
          ResampleTile(*source, filter, tile, mip);
        source = &mip;
      }
    });
  }
  fmt::print("mip chain  {:>9.1f} Mpixel/s\n", megapixels / seconds);
}

}  // namespace
}  // namespace galley

int main(int argc, char** argv) {
  using namespace galley;
  const bool each = argc == 3 && std::string_view(argv[2]) == "--each";
  if (argc != 2 && !each) {
    fmt::print(stderr, "usage: bench-encoders FOLDER [--each]\n");
    return 2;
  }
  const auto samples = LoadSamples(argv[1]);
  if (!samples) {
    fmt::print(stderr, "error: {}\n", samples.GetError().message);
    return 1;
  }
  fmt::print("{} images, one core, {}\n", samples->size(), ActiveSimdName());
  for (const Encoder& encoder : {Encoder{"bc7", BlockFormat::kBc7, 4}, Encoder{"bc5", BlockFormat::kBc5, 2},
                                 Encoder{"bc4", BlockFormat::kBc4, 1}}) {
    for (const Quality quality : {Quality::kFast, Quality::kNormal, Quality::kBest})
      MeasureEncoder(*samples, encoder, quality, each);
  }
  MeasureMips(*samples);
}
