// bench-encoders FOLDER [FORMAT | FORMAT:LIBRARY:SETTING]...
//
// Measures block encoders on the PNG and HDR files below FOLDER, on one core, and prints a line of JSON for
// each encoder, setting and image. "png" and "mips" count as formats. With none named, it measures them all.
//
// A peer is a shared library with this function. `pixels` are RGBA: bytes, or for BC6H halves.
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
#include "kinds/texture/image_readers.h"
#include "samples.h"
#include "steps/setting_text.h"

namespace galley::bench {
namespace {

struct Codec {
  std::string_view name;
  BlockFormat format;
  int channels;
};

constexpr std::array<Codec, 5> kCodecs = {{{"bc7", BlockFormat::kBc7, 4},
                                           {"bc1", BlockFormat::kBc1, 3},
                                           {"bc4", BlockFormat::kBc4, 1},
                                           {"bc5", BlockFormat::kBc5, 2},
                                           {"etc2", BlockFormat::kEtc2Rgb, 3}}};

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

void MeasureBlocks(const Entrant& entrant, const Codec& codec, const Sample<Pixel>& sample) {
  const Image& image = sample.image;
  Bytes blocks(image.Size().InBlocks().Area() * BlockSize(codec.format));
  const double seconds = Encode(entrant, image, blocks, [&] {
    EncodeBlocks(codec.format, entrant.quality, {&image, 1}, 0, blocks);
  });
  // galley's decoders for these know only the modes that it writes.
  if (entrant.peer != nullptr && (codec.format == BlockFormat::kBc1 || codec.format == BlockFormat::kEtc2Rgb))
    return Report(entrant, sample, seconds);
  const Image decoded = DecodeBlocks(codec.format, blocks, image.Size());
  nlohmann::json errors = {{"db", Psnr(image, decoded, codec.channels)}};
  if (codec.channels == 4 && IsOpaque(image.Pixels())) errors["opaque_db"] = Psnr(image, decoded, 3);
  Report(entrant, sample, seconds, errors);
}

void MeasureBc6h(const Entrant& entrant, const Sample<HalfPixel>& sample) {
  const HalfImage& image = sample.image;
  Bytes blocks(image.Size().Area());
  const double seconds = Encode(entrant, image, blocks, [&] {
    EncodeBc6h(entrant.quality, {&image, 1}, 0, blocks);
  });
  Report(entrant, sample, seconds, {{"db", Psnr(image, DecodeBc6h(blocks, image.Size()), 3)}});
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
    for (const Entrant& entrant : entrants) {
      const auto* codec = std::ranges::find(kCodecs, entrant.format, &Codec::name);
      if (codec == kCodecs.end() && entrant.format != "bc6h")
        return Invalid("no format is called " + entrant.format);
      if (codec != kCodecs.end()) MeasureBlocks(entrant, *codec, sample);
    }
  }
  for (const Sample<HalfPixel>& sample : samples.hdrs) {
    for (const Entrant& entrant : entrants) {
      if (entrant.format == "bc6h") MeasureBc6h(entrant, sample);
    }
  }
  return {};
}

}  // namespace
}  // namespace galley::bench

int main(int argc, char** argv) {
  if (argc < 2) {
    fmt::print(stderr, "usage: bench-encoders FOLDER [FORMAT | FORMAT:LIBRARY:SETTING]...\n");
    return 2;
  }
  const std::vector<std::string> all = {"bc7", "bc1", "bc4", "bc5", "etc2", "bc6h", "png", "mips"};
  const galley::Status done =
      galley::bench::Run(argv[1], argc > 2 ? std::vector<std::string>(argv + 2, argv + argc) : all);
  if (!done) fmt::print(stderr, "error: {}\n", done.GetError().message);
  return done ? 0 : 1;
}
