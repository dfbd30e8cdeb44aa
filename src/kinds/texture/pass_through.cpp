#include "kinds/texture/pass_through.h"

#include <fmt/core.h>

#include <cmath>

#include "base/byte_io.h"
#include "base/try.h"
#include "codecs/alpha.h"
#include "codecs/tile_encoder.h"
#include "kinds/texture/bleed.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/picture_runs.h"

namespace galley {
namespace pass_through {
namespace {

/// True if the cook has made the picture opaque because its alpha was zero everywhere. One texel tells that.
Result<bool> WasMadeOpaque(const StoredTexture& texture, const TextureSettings& settings,
                           const ChannelSurvey& survey) {
  if (!survey.IsOpaque() || settings.swizzle[3] != ChannelSource::kAlpha ||
      texture.swizzle[3] != ChannelSource::kAlpha)
    return false;
  GALLEY_ASSIGN(const StoredMip mip, OpenStoredMip(texture, 0));
  Pixel corner = 0;
  GALLEY_TRY(DecodeStoredTexels(texture.format, false, mip.bytes, {1, 1}, {&corner, 1}));
  if (!texture.palette.empty()) return texture.palette[sizeof(Pixel) * ChannelOf(corner, 0) + 3] == 0;
  return ChannelOf(corner, 3) == 0;
}

/// Returns why the file's mips are of no use, or else nothing.
Result<std::string_view> WhyUnusable(const KeptMips& kept, const Treatment& treatment,
                                     const ChannelSurvey& survey) {
  const TextureSettings& settings = treatment.settings;
  if (treatment.layers.size != kept.texture.size) return "the image is cut into layers";
  if (kept.first >= kept.texture.mips.size() ||
      (kept.first > 0 && kept.texture.layout == TextureLayout::kVolume))
    return "none of them is small enough";
  const MipRecipe recipe = treatment.RecipeOf(TextureFormat::kBc7, survey);
  if (recipe.top != recipe.shrunk) return "align changes its size";
  if (treatment.samples == SampleType::kFloat && settings.role.usage == TextureUsage::kNormal)
    return "it is a normal map of floats";
  GALLEY_ASSIGN(const bool was_made_opaque, WasMadeOpaque(kept.texture, settings, survey));
  return was_made_opaque ? "its alpha is replaced" : "";
}

/// True if the file holds two channels in ASTC as a cooked normal map does.
bool HasGreenInAlpha(const StoredTexture& texture) {
  using enum ChannelSource;
  return texture.format.coding == TexelCoding::kAstc && texture.swizzle == Swizzle{kRed, kAlpha, kZero, kOne};
}

/// True if the texture must have other values than the file holds.
bool ChangesTexels(const StoredTexture& texture, const TextureSettings& settings,
                   const ChannelSurvey& survey) {
  const bool is_converted = settings.IsColor() && settings.color_profile && texture.primaries > 1;
  const bool is_swizzled = texture.swizzle != kNoSwizzle && (settings.IsColor() || !HasGreenInAlpha(texture));
  return texture.is_mirrored || texture.is_upside_down || is_swizzled || is_converted ||
         settings.swizzle != kNoSwizzle || settings.inverts || settings.flip_green ||
         (settings.premultiply != texture.is_premultiplied && !survey.IsOpaque());
}

/// Cooked BC1 has no alpha, so it stands in for BC1 with alpha only where that is never seen.
Result<std::optional<TextureFormat>> FormatOfBlocks(const KeptMips& kept, const TextureSettings& settings) {
  const StoredTexture& texture = kept.texture;
  const TexelFormat& format = texture.format;
  if (format.coding == TexelCoding::kPlain) return std::optional<TextureFormat>();
  if (format.blocks != BlockFormat::kBc1 || format.variant != BlockVariant::kOneBitAlpha)
    return CookedFormatOf(format);
  for (std::uint32_t level = kept.first; level < kept.first + kept.count && !settings.ignores_alpha;
       ++level) {
    GALLEY_ASSIGN(const StoredMip mip, OpenStoredMip(texture, level));
    // Encoders may leave any index in the part of a block that lies outside a small mip.
    const Extent size = texture.SizeOfMip(level);
    for (std::uint32_t layer = 0; layer < texture.layers; ++layer) {
      const ByteSpan blocks = texture.ImageIn(mip, level, layer);
      if (HasTransparentBc1Texel(blocks) &&
          !IsOpaque(DecodeBlocks(format.blocks, format.variant, blocks, size).Pixels()))
        return std::optional<TextureFormat>();
    }
  }
  return std::optional(TextureFormat::kBc1);
}

bool SuitsUsage(const TextureFormatInfo& info, const TextureSettings& settings) {
  if (settings.role.usage == TextureUsage::kHdr) return info.is_float;
  if (settings.role.usage == TextureUsage::kNormal) return info.ChannelCount() > 1;
  return !settings.IsColor() || info.ChannelCount() >= 3;
}

bool Fits(TextureFormat format, const Treatment& treatment, const ChannelSurvey& survey,
          const CookContext& context) {
  const TextureFormatInfo& info = InfoOf(format);
  const TextureSettings& settings = treatment.settings;
  const PictureFacts facts = treatment.FactsOf(survey);
  const bool is_for_desktop = info.dxgi_format != 0;
  if (is_for_desktop && settings.align == BlockAlignment::kUncompressed &&
      (facts.size.width % kAlignedSide != 0 || facts.size.height % kAlignedSide != 0))
    return false;
  if (settings.single_channel && info.ChannelCount() > 1 &&
      InfoOf(ChooseFormat(settings, facts, context).format).ChannelCount() == 1)
    return false;
  if (settings.format_from != FormatOrigin::kDefault) return info.name == InfoOf(settings.format).name;
  // Many phones have no ASTC HDR, so a platform gets it only by naming it.
  if (info.IsAstc() && info.is_float) return false;
  // Few GPUs sample a 3D texture in one of the mobile formats.
  if (!is_for_desktop && treatment.layers.layout == TextureLayout::kVolume) return false;
  return SuitsUsage(info, settings) && is_for_desktop == (context.GetPlatform() == Platform::kDesktop);
}

template <typename P>
Result<std::vector<BasicImage<P>>> DecodeLayersOf(const StoredTexture& texture, std::uint32_t level,
                                                  const Treatment& treatment, const auto& prepare,
                                                  bool may_bleed, JobContext& context) {
  LayerPlan plan = treatment.layers;
  plan.size = texture.SizeOfMip(level);
  BasicImage<P> picture({plan.size.width, plan.size.height * texture.layers});
  GALLEY_TRY(DecodeStoredMip(texture, level, picture, context));
  ForEachRun(picture.Pixels(), context, prepare);
  std::vector<BasicImage<P>> layers = CutLayers(std::move(picture), plan);
  const TextureSettings& settings = treatment.settings;
  for (BasicImage<P>& layer : layers) {
    if (may_bleed && settings.bleed && settings.AlphaIsOpacity() && !settings.lut &&
        !IsOpaque(layer.Pixels()))
      BleedColor(layer, settings.wrap, context);
  }
  return layers;
}

/// Does for any mip what MendFloats has done, and reported, for the largest.
void MendMip(std::span<Light> pixels, bool is_color, const ChannelSurvey& survey) {
  for (Light& pixel : pixels) {
    for (float& value : pixel) {
      if (std::isinf(value)) value = value > 0 ? survey.MostColor() : survey.LeastColor();
      if (std::isnan(value) || (is_color && value < 0)) value = 0;
    }
  }
}

template <typename P>
Status EncodeOwnMips(const KeptMips& kept, const Treatment& treatment, const Encoding& encoding,
                     const ChannelSurvey& survey, Ktx2File& file, JobContext& context) {
  const auto prepare = [&](std::span<P> pixels) {
    if constexpr (std::is_same_v<P, Light>) MendMip(pixels, treatment.settings.IsColor(), survey);
    ChannelSurvey unused;
    treatment.preparation.PrepareRun(pixels, unused);
  };
  std::vector<BasicImage<P>> images;
  for (std::uint32_t level = kept.first + kept.count; level-- > kept.first;) {
    // Blocks that only `rdo` keeps from passing through keep the colours of their invisible texels.
    GALLEY_ASSIGN(std::vector<BasicImage<P>> layers,
                  DecodeLayersOf<P>(kept.texture, level, treatment, prepare, !kept.format, context));
    for (BasicImage<P>& layer : layers) {
      if (treatment.settings.premultiply) Premultiply(encoding.held, layer.Pixels());
      images.push_back(std::move(layer));
    }
  }
  return EncodeMips<P>(encoding, images, kept.texture.layers, 0, file, context);
}

/// Makes every mip but the largest.
template <typename P>
Status EncodeMissingMips(const KeptMips& kept, const Treatment& treatment, const Encoding& encoding,
                         const MipRecipe& recipe, Ktx2File& file, JobContext& context) {
  const auto prepare = [&](std::span<P> pixels) {
    if (treatment.settings.role.usage == TextureUsage::kNormal) Renormalize(pixels);
  };
  GALLEY_ASSIGN(std::vector<BasicImage<P>> layers,
                DecodeLayersOf<P>(kept.texture, kept.first, treatment, prepare, true, context));
  std::vector<std::vector<BasicImage<P>>> chains;
  for (BasicImage<P>& layer : layers) {
    const double coverage = CoverageOf(layer, recipe, context);
    GALLEY_ASSIGN(chains.emplace_back(), BuildMipChain(std::move(layer), recipe, coverage, context));
  }
  std::vector<BasicImage<P>> images;
  for (std::size_t level = 0; level + 1 < recipe.mip_count; ++level) {
    for (auto& chain : chains) images.push_back(std::move(chain[level]));
  }
  return EncodeMips<P>(encoding, images, chains.size(), 1, file, context);
}

/// Puts back the file's own blocks in each tile of one image that `rdo` has not made clearly smaller.
void RestoreTilesWithNoGain(const Encoding& encoding, Extent size, ByteSpan stored,
                            std::span<std::uint8_t> out, JobContext& context) {
  const std::vector<ImagePiece> pieces = PiecesOf(encoding, size, 0, size.height, out);
  context.ParallelFor(pieces.size(), [&](std::size_t i) {
    const ImagePiece& piece = pieces[i];
    const TileLayout tile = TileLayoutOf(encoding.format, piece.size);
    const std::size_t row_size = tile.columns * tile.BlockSize();
    Bytes rows(tile.Size());
    const auto shipped_size = [&](ByteSpan blocks) {
      CopyRows(blocks, piece.pitch, row_size, rows, row_size);
      return EncodeTile(tile, rows).value_or(rows).size();
    };
    const std::size_t with_rdo = shipped_size(piece.out);
    const std::size_t as_stored = shipped_size(
        stored.subspan(static_cast<std::size_t>(piece.out.data() - out.data()), piece.out.size()));
    if (with_rdo > as_stored - as_stored / 20) CopyRows(rows, row_size, row_size, piece.out, piece.pitch);
  });
}

/// If the blocks are not to pass through, `file` must already have them as `rdo` encodes them.
Status CopyBlocks(const KeptMips& kept, const Encoding& encoding, Ktx2File& file, JobContext& context) {
  for (std::uint32_t level = 0; level < kept.count; ++level) {
    GALLEY_ASSIGN(const StoredMip mip, OpenStoredMip(kept.texture, kept.first + level));
    assert(file.Mip(level).size() == kept.texture.ImageSize(kept.first + level) * kept.texture.layers);
    for (std::uint32_t layer = 0; layer < kept.texture.layers; ++layer) {
      const ByteSpan stored = kept.texture.ImageIn(mip, kept.first + level, layer);
      const std::span out = file.Mip(level).subspan(layer * stored.size(), stored.size());
      if (kept.copies_blocks) {
        std::ranges::copy(stored, out.begin());
      } else {
        RestoreTilesWithNoGain(encoding, kept.texture.SizeOfMip(kept.first + level), stored, out, context);
      }
    }
  }
  return {};
}

}  // namespace
}  // namespace pass_through

bool HasBlocksOf(ByteSpan image_file, ByteSpan blocks) {
  if (!LooksLikeDds(image_file) && !LooksLikeKtx2(image_file)) return false;
  const Result<StoredTexture> texture = ParseStoredTexture(image_file);
  for (std::uint32_t level = 0; texture && level < texture->mips.size(); ++level) {
    if (texture->ImageSize(level) != blocks.size()) continue;
    const Result<StoredMip> mip = OpenStoredMip(*texture, level);
    if (mip && std::ranges::equal(texture->ImageIn(*mip, level, 0), blocks)) return true;
  }
  return false;
}

Status HeedStoredFormat(Verdict& verdict, const CookContext& context) {
  if (!LooksLikeDds(context.Product()) && !LooksLikeKtx2(context.Product())) return {};
  const std::optional<UsageHint> hint = UsageHint::In(context.GetSettings());
  if (!hint || hint->kind == MapKind::kColor ||
      ReadSettings<ImageRole>(verdict.settings).usage != TextureUsage::kColor)
    return {};
  GALLEY_ASSIGN(const StoredTexture texture, ParseStoredTexture(context.Product()));
  const TexelFormat& format = texture.format;
  // One plain channel is how a DDS holds any gray picture, and two may be gray and alpha under a swizzle.
  const bool has_few_channels = format.Colors() < 3 &&
                                (format.Colors() == 2 || format.coding != TexelCoding::kPlain) &&
                                texture.swizzle == kNoSwizzle;
  const bool lacks_colors =
      (has_few_channels || pass_through::HasGreenInAlpha(texture)) && texture.transfer != Transfer::kSrgb;
  if (!lacks_colors && !format.IsSignedInteger()) return {};

  Settings settings = context.GetSpareSettings();
  settings.Set("usage", std::string(ToString(TextureUsage::kData)));
  GALLEY_ASSIGN(settings, EffectiveSettings(std::move(settings), context.GetPlatform()));
  verdict.origins.clear();
  for (const auto& [name, value] : settings.values) {
    const auto before = verdict.settings.values.find(name);
    if (before == verdict.settings.values.end() || before->second != value)
      verdict.origins.push_back(
          {name, name == "usage" ? "its file's format is not one for colours" : "its usage is data"});
  }
  verdict.settings = std::move(settings);
  return {};
}

Result<std::optional<KeptMips>> FindKeptMips(const Treatment& treatment, const ChannelSurvey& survey,
                                             CookContext& context) {
  const std::optional<KeptMips> none;
  if (!LooksLikeDds(context.Product()) && !LooksLikeKtx2(context.Product())) return none;
  const TextureSettings& settings = treatment.settings;
  KeptMips kept;
  GALLEY_ASSIGN(kept.texture, ParseStoredTexture(context.Product()));
  const StoredTexture& texture = kept.texture;
  if (texture.format.IsSignedInteger() && settings.role.usage != TextureUsage::kNormal)
    context.Note("the image's values are from -1 to 1, and the texture holds them from 0 to 1",
                 "in a shader, double them and subtract 1");
  if (texture.layout == TextureLayout::kVolume && texture.mips.size() > 1)
    context.Note("a 3D texture has one mip, so the image's smaller mips are left out", "");

  const Extent shrunk = ShrunkSize(texture.size, settings);
  while (texture.SizeOfMip(kept.first) != shrunk) ++kept.first;
  GALLEY_ASSIGN(const std::string_view why, pass_through::WhyUnusable(kept, treatment, survey));
  if (!why.empty()) {
    if (texture.mips.size() > 1 && settings.mips)
      context.Note(fmt::format("the image's own mips are replaced, because {}", why), "");
    return none;
  }
  if (settings.mips) kept.count = static_cast<std::uint32_t>(texture.mips.size()) - kept.first;

  GALLEY_ASSIGN(const std::optional<TextureFormat> format, pass_through::FormatOfBlocks(kept, settings));
  if (format && !pass_through::ChangesTexels(texture, settings, survey) &&
      pass_through::Fits(*format, treatment, survey, context)) {
    // Encoding a linear colour again would make it sRGB, and its tiles could then not be mixed with the
    // file's own.
    const bool is_linear_color =
        settings.IsColor() && texture.transfer == Transfer::kLinear && settings.color_profile;
    kept.copies_blocks = settings.rdo == 0 || !HasRdo(*format) || is_linear_color;
    kept.format =
        FormatChoice{.format = *format,
                     .reason = kept.copies_blocks ? "its file's blocks pass through untouched"
                                                  : "it is the format of its file's blocks",
                     .is_stored = true,
                     .astc_channels = pass_through::HasGreenInAlpha(texture) ? AstcChannels::kRedGreen
                                                                             : AstcChannels::kRgba};
  }
  return kept.format || kept.count > 1 ? std::optional(std::move(kept)) : none;
}

template <typename P>
Result<CookedTexture> CookKeptMips(const KeptMips& kept, const Treatment& treatment,
                                   const FormatChoice& choice, const ChannelSurvey& survey,
                                   JobContext& context) {
  Encoding encoding = treatment.EncodingOf(choice);
  // A colour that its file says is linear stays so in its own blocks.
  if (kept.copies_blocks && kept.texture.transfer == Transfer::kLinear && treatment.settings.color_profile)
    encoding.held = encoding.stored = Transfer::kLinear;
  MipRecipe recipe(kept.texture.SizeOfMip(kept.first), treatment.settings, choice.format, treatment.samples,
                   encoding.held, survey.IsOpaque());
  // A chain that stops before 1x1 is meant so, as in a sprite sheet or a prefiltered cube map.
  if (kept.count > 1) recipe.mip_count = kept.count;

  Ktx2File file(treatment.Describe(encoding, recipe));
  file.Mip(0);
  const auto start = std::chrono::steady_clock::now();
  if (!kept.copies_blocks)
    GALLEY_TRY(pass_through::EncodeOwnMips<P>(kept, treatment, encoding, survey, file, context));
  if (kept.format) GALLEY_TRY(pass_through::CopyBlocks(kept, encoding, file, context));
  if (recipe.mip_count > kept.count)
    GALLEY_TRY(pass_through::EncodeMissingMips<P>(kept, treatment, encoding, recipe, file, context));
  return CookedTexture{file.Take(), std::chrono::steady_clock::now() - start};
}

template Result<CookedTexture> CookKeptMips<Pixel>(const KeptMips&, const Treatment&, const FormatChoice&,
                                                   const ChannelSurvey&, JobContext&);
template Result<CookedTexture> CookKeptMips<Light>(const KeptMips&, const Treatment&, const FormatChoice&,
                                                   const ChannelSurvey&, JobContext&);

}  // namespace galley
