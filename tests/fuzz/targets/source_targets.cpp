// The readers of artists' files that run inside the pipeline's own process.
#include <libdeflate.h>

#include <algorithm>

#include "base/byte_io.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/cooking.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/target.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/recipe_importer.h"
#include "steps/toml_depth.h"
#include "steps/toml_unflatten.h"
#include "support/fake_contexts.h"
#include "support/png_builder.h"
#include "support/toml_listing.h"

namespace galley::fuzz {
namespace {

bool RunGltf(ByteSpan input) {
  const Result<std::vector<ImportedAsset>> assets = ImportGltfInput(input);
  if (!assets) return false;
  for (const ImportedAsset& asset : *assets) {
    if (asset.kind.Name() != "texture") CookAndWalk(asset);
  }
  return true;
}

Bytes Deflated(ByteSpan plain) {
  static libdeflate_compressor* const compressor = libdeflate_alloc_compressor(0);
  Bytes stream(libdeflate_zlib_compress_bound(compressor, plain.size()));
  stream.resize(
      libdeflate_zlib_compress(compressor, plain.data(), plain.size(), stream.data(), stream.size()));
  return stream;
}

/// Puts each chunk's CRC right. A chunk "iRAW" stands for an IDAT, and holds its scanlines as they are.
Bytes SealedPng(ByteSpan input) {
  std::size_t at = std::min<std::size_t>(8, input.size());
  Bytes file(input.begin(), input.begin() + static_cast<std::ptrdiff_t>(at));
  while (InBounds(at, 12, input.size()) && InBounds(at + 12, BigEndianAt(input, at, 4), input.size())) {
    const ByteSpan stated = input.subspan(at + 8, BigEndianAt(input, at, 4));
    const bool is_raw = AsText(input.subspan(at + 4, 4)) == "iRAW";
    const ByteSpan type = is_raw ? AsBytes("IDAT") : input.subspan(at + 4, 4);
    const Bytes content = is_raw ? Deflated(stated) : Bytes(stated.begin(), stated.end());
    test::AppendBigEndian(content.size(), file);
    const std::size_t start = file.size();
    file.insert(file.end(), type.begin(), type.end());
    file.insert(file.end(), content.begin(), content.end());
    test::AppendBigEndian(libdeflate_crc32(0, &file[start], file.size() - start), file);
    at += 12 + stated.size();
  }
  file.insert(file.end(), input.begin() + static_cast<std::ptrdiff_t>(at), input.end());
  file.shrink_to_fit();
  return file;
}

template <typename P>
bool DecodeBothWays(ByteSpan png, Extent size) {
  BasicImage<P> quick(size);
  BasicImage<P> reference(size);
  const bool is_valid = static_cast<bool>(DecodeWithLibpng(png, reference));
  const auto rows = OpenOrdinaryPng<P>(png);
  if (!rows || !rows->DecodeUpTo(size.height / 2, quick) || !rows->DecodeUpTo(size.height, quick))
    return is_valid;
  Require(!is_valid || std::ranges::equal(quick.Pixels(), reference.Pixels()),
          "the fast path agrees with libpng");
  return true;
}

bool RunPng(ByteSpan input) {
  const Bytes file = SealedPng(input);
  test::FakeCookContext context;
  context.limits = TightLimits();
  if (!LooksLikePng(file)) return false;
  const Result<ImageHeader> header = ReadImageHeader(file);
  if (!header || !CheckImageLimits(header->size, context)) return false;
  return header->samples == SampleType::k8Bits ? DecodeBothWays<Pixel>(file, header->size)
                                               : DecodeBothWays<Light>(file, header->size);
}

/// `is_wanted` keeps the fuzzer out of other people's decoders.
bool RunImage(ByteSpan file, bool is_wanted) {
  test::FakeCookContext context;
  context.limits = TightLimits();
  return is_wanted && DecodeImage(file, context);
}

bool RunPlainImage(ByteSpan file) {
  return RunImage(file, !LooksLikePng(file) && !LooksLikeJpeg(file) && !LooksLikeWebp(file) &&
                            !LooksLikePsd(file) && !LooksLikeTiff(file) && !LooksLikeGif(file) &&
                            !LooksLikeDds(file) && !LooksLikeKtx2(file));
}

/// Cooks the file too, since only that reads its smaller mips.
bool RunStoredTexture(ByteSpan file) {
  test::FakeCookContext context;
  context.limits = TightLimits();
  context.product.assign(file.begin(), file.end());
  context.settings.Set("quality", std::string("fast"));
  if (!LooksLikeDds(file) && !LooksLikeKtx2(file)) return false;
  const Result<ImageHeader> header = ReadImageHeader(file);
  if (!header || header->size.Area() > 4096) return false;
  const Result<CookedTexture> cooked = CookTexture(context);
  Require(!cooked || TextureView::Open(cooked->ktx2), "a cooked texture opens");
  return static_cast<bool>(cooked);
}

/// Takes a picture of any format, for what it states of its colours, and applies that.
bool RunColorProfile(ByteSpan file) {
  const Result<ImageHeader> header = ReadImageHeader(file);
  const Result<std::unique_ptr<ColorConversion>> conversion = FindColorConversion(file);
  if (!header || !conversion) return false;
  std::array<Light, 3> lights = {{{0, 0, 0, 0}, {0.2F, 0.9F, 0.5F, 0.7F}, {1, 1, 1, 1}}};
  std::array<Pixel, 3> pixels = {0, MakePixel(50, 230, 128, 180), ~0U};
  if (*conversion) (*conversion)->Apply(lights);
  if (*conversion && header->samples != SampleType::kFloat) (*conversion)->Apply(pixels);
  FindInkConversion(file)->Apply(pixels);
  return true;
}

bool RunTextureFile(ByteSpan input) {
  test::FakeImportContext context;
  context.limits = TightLimits();
  context.source.assign(input.begin(), input.end());
  Image narrow({2, 2});
  std::ranges::copy(std::array{0xff102030U, 0x80ffffffU, 0U, 0xff00ff00U}, narrow.Pixels().begin());
  FloatImage wide({3, 3});
  std::ranges::fill(wide.Pixels(), Light{-2, 0.1F, 1e6F, 1});
  context.files = {{"a", ToImageFile(narrow)}, {"b", ToImageFile(wide)}, {"c", Bytes(3)}};
  if (!texture_file::MakeImporter()->Import(context)) return false;
  Require(context.assets.size() == 1 && CookAndWalk(context.assets.front()), "an imported texture cooks");
  return true;
}

bool RunToml(ByteSpan input) {
  constexpr std::size_t kDeepest = 32;
  const std::string_view text = AsText(input);
  if (TomlDepth(text) > kDeepest) return false;
  const std::optional<std::string> listing =
      test::TomlListing([&] { return ParseTomlInLinearTime(text, 0); });
  Require(listing == test::TomlListing([&] { return toml::parse(text); }),
          "flattened text gives what toml++ reads from the original");
  return listing.has_value();
}

}  // namespace

std::vector<Target> SourceTargets() {
  return {{"gltf", RunGltf, GltfSeeds},
          {"png", RunPng, [] { return FilesIn("seeds/png"); }},
          {"psd", [](ByteSpan file) { return RunImage(file, LooksLikePsd(file)); },
           [] { return FilesIn("seeds/psd"); }},
          {"tiff", [](ByteSpan file) { return RunImage(file, LooksLikeTiff(file)); },
           [] { return FilesIn("seeds/tiff"); }},
          {"gif", [](ByteSpan file) { return RunImage(file, LooksLikeGif(file)); },
           [] { return FilesIn("seeds/gif"); }},
          {"dds_ktx2", RunStoredTexture, [] { return FilesIn("seeds/dds_ktx2"); }},
          {"color_profile", RunColorProfile, [] { return FilesIn("seeds/color_profile"); }},
          {"texture_file", RunTextureFile, [] { return FilesIn("seeds/texture_file"); }},
          {"tga_bmp_hdr", RunPlainImage, [] { return FilesIn("seeds/tga_bmp_hdr"); }},
          {"toml", RunToml, [] { return FilesIn("seeds/toml"); }}};
}

}  // namespace galley::fuzz
