// bench-encoders FOLDER [FORMAT | FORMAT:LIBRARY:SETTING]...
//
// Measures block encoders on the PNG and HDR files below FOLDER, on one core, and prints a line of JSON for
// each encoder, setting and image. "png" and "mips" count as formats.
//
// A peer is a shared library with this function. `pixels` are RGBA: bytes, or for a format of floats halves.
//
//   extern "C" int galley_peer_encode(const char* setting, const void* pixels, int width, int height, void*
//   blocks);
#include <dlfcn.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "codecs/alpha.h"
#include "codecs/block_codec.h"
#include "codecs/resample.h"
#include "codecs/simd.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/encode.h"
#include "kinds/texture/image_readers.h"
#include "samples.h"
#include "steps/setting_text.h"

namespace galley::bench {
namespace {

using PeerFunction = int (*)(const char* setting, const void* pixels, int width, int height, void* blocks);

struct Entrant {
  std::string format;
  std::string encoder = "galley";
  std::string setting;
  Quality quality = Quality::kNormal;
  PeerFunction peer = nullptr;
};

void Report(const Entrant& entrant, const auto& sample, double seconds,
            nlohmann::json more = nlohmann::json::object()) {
  more.update({{"format", entrant.format},
               {"encoder", entrant.encoder},
               {"setting", entrant.setting},
               {"image", sample.name},
               {"pixels", sample.image.Size().Area()},
               {"seconds", seconds},
               {"simd", ActiveSimdName()}});
  fmt::print("{}\n", more.dump());
}

/// Fills `blocks`, and gives the time that took.
double Encode(const Entrant& entrant, const auto& image, Bytes& blocks, const auto& ours) {
  return BestSeconds([&] {
    if (entrant.peer == nullptr) return ours();
    entrant.peer(entrant.setting.c_str(), image.Pixels().data(), static_cast<int>(image.Size().width),
                 static_cast<int>(image.Size().height), blocks.data());
  });
}

Bytes BlocksFor(const TextureFormatInfo& info, Extent size) {
  return Bytes(static_cast<std::size_t>(info.SizeOf(size.width, size.height)));
}

Status Measure(const Entrant& entrant, const TextureFormatInfo& info, const Sample<Pixel>& sample) {
  const Image& image = sample.image;
  Bytes blocks = BlocksFor(info, image.Size());
  const double seconds = Encode(entrant, image, blocks, [&] {
    const std::optional<BlockFormat> format = BlockFormatOf(info.format);
    format ? EncodeBlocks(*format, entrant.quality, {&image, 1}, 0, blocks)
           : EncodeAstc({info.block_side, entrant.quality}, {&image, 1}, 0, blocks);
  });
  GALLEY_ASSIGN(const Image decoded, DecodeTexels(info.format, false, blocks, image.Size()));
  const auto channels = static_cast<int>(info.ChannelCount());
  nlohmann::json errors = {{"db", Psnr(image, decoded, channels)}};
  if (channels == 4 && IsOpaque(image.Pixels())) errors["opaque_db"] = Psnr(image, decoded, 3);
  Report(entrant, sample, seconds, errors);
  return {};
}

Status Measure(const Entrant& entrant, const TextureFormatInfo& info, const Sample<HalfPixel>& sample) {
  const HalfImage& image = sample.image;
  Bytes blocks = BlocksFor(info, image.Size());
  const double seconds = Encode(entrant, image, blocks, [&] {
    info.IsAstc() ? EncodeAstcHdr({info.block_side, entrant.quality}, {&image, 1}, 0, blocks)
                  : EncodeBc6h(entrant.quality, {&image, 1}, 0, blocks);
  });
  GALLEY_ASSIGN(const FloatImage decoded, DecodeWideTexels(info.format, false, blocks, image.Size()));
  Report(entrant, sample, seconds, {{"db", Psnr(image, ToHalfImage(decoded), 3)}});
  return {};
}

/// Measures each entrant whose format is for this kind of picture.
template <typename P>
Status MeasureAll(std::span<const Entrant> entrants, const Sample<P>& sample) {
  for (const Entrant& entrant : entrants) {
    const auto place = std::ranges::find(kTextureFormats, entrant.format, &TextureFormatInfo::name) -
                       kTextureFormats.begin();
    if (place == std::ssize(kTextureFormats) || InfoOf(static_cast<TextureFormat>(place)).block_side == 1)
      return Invalid("no format of blocks is called " + entrant.format);
    const TextureFormatInfo& format = InfoOf(static_cast<TextureFormat>(place));
    if (format.is_float == std::is_same_v<P, HalfPixel>) GALLEY_TRY(Measure(entrant, format, sample));
  }
  return {};
}

void MeasureMips(const Sample<Pixel>& sample) {
  const FilterOptions filter = {PixelContent::kSrgb, !IsOpaque(sample.image.Pixels()), {true, true}};
  std::vector<Image> mips;
  for (Extent size = sample.image.Size(); size.Area() > 1;) mips.emplace_back(size = size.NextMip());
  Report({"mips"}, sample, BestSeconds([&] {
           const Image* source = &sample.image;
           for (Image& mip : mips) {
             for (std::size_t tile = 0; tile < ResampleTiles(mip.Size()).Area(); ++tile)
               ResampleTile(*source, filter, tile, mip);
             source = &mip;
           }
         }));
}

Status MeasurePng(const Sample<Pixel>& sample) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(sample.file));
  if (header.samples != SampleType::k8Bits) return {};
  Image image(header.size);
  Status decoded;
  Report({"png"}, sample, BestSeconds([&] { decoded = DecodePng(sample.file, image); }));
  Report({"png", "libpng"}, sample, BestSeconds([&] { decoded = DecodeWithLibpng(sample.file, image); }));
  return decoded;
}

Result<std::vector<Entrant>> ParseEntrants(const std::string& text) {
  const std::size_t first = text.find(':');
  const std::size_t last = text.rfind(':');
  std::vector<Entrant> entrants;
  if (first == last) {
    for (const Quality quality : {Quality::kFast, Quality::kNormal, Quality::kBest})
      entrants.push_back({text, "galley", std::string(ToString(quality)), quality});
    return entrants;
  }
  const std::filesystem::path library = text.substr(first + 1, last - first - 1);
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  void* function = handle != nullptr ? dlsym(handle, "galley_peer_encode") : nullptr;
  if (function == nullptr) return NotFound(dlerror());
  return std::vector<Entrant>{{text.substr(0, first),
                               library.stem().string(),
                               text.substr(last + 1),
                               {},
                               reinterpret_cast<PeerFunction>(function)}};
}

Status Run(const char* folder, const std::vector<std::string>& arguments) {
  GALLEY_ASSIGN(const Samples samples, LoadSamples(folder));
  std::vector<Entrant> entrants;
  for (const std::string& argument : arguments) {
    GALLEY_ASSIGN(const std::vector<Entrant> more, ParseEntrants(argument));
    if (argument != "png" && argument != "mips") entrants.insert(entrants.end(), more.begin(), more.end());
  }
  // Image by image, so that a change in the machine's speed falls on every entrant alike.
  for (const Sample<Pixel>& sample : samples.pngs) {
    if (std::ranges::count(arguments, "png") > 0) GALLEY_TRY(MeasurePng(sample));
    if (std::ranges::count(arguments, "mips") > 0) MeasureMips(sample);
    GALLEY_TRY(MeasureAll(entrants, sample));
  }
  for (const Sample<HalfPixel>& sample : samples.hdrs) GALLEY_TRY(MeasureAll(entrants, sample));
  return {};
}

}  // namespace
}  // namespace galley::bench

int main(int argc, char** argv) {
  if (argc < 3) {
    fmt::print(stderr, "usage: bench-encoders FOLDER [FORMAT | FORMAT:LIBRARY:SETTING]...\n");
    return 2;
  }
  const galley::Status done = galley::bench::Run(argv[1], {argv + 2, argv + argc});
  if (!done) fmt::print(stderr, "error: {}\n", done.GetError().message);
  return done ? 0 : 1;
}
