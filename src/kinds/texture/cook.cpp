#include "kinds/texture/cook.h"

#include "base/try.h"
#include "kinds/texture/banded_cook.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/damage_trial.h"
#include "kinds/texture/evidence.h"
#include "kinds/texture/pass_through.h"
#include "platform/large_pages.h"

namespace galley {
namespace {

/// A large picture is decoded and cooked in bands of this many rows.
constexpr std::uint32_t kRowsInBand = 192;

/// Tells the pipeline what the cook decided, and the user what that loses.
void ReportDecisions(const Verdict& verdict, const Treatment& treatment, const FormatChoice& choice,
                     const ChannelSurvey& survey, CookContext& context) {
  for (const SettingOrigin& origin : verdict.origins) {
    if (const auto value = verdict.settings.values.find(origin.setting);
        value != verdict.settings.values.end())
      context.Settle(origin.setting, value->second, origin.reason);
  }
  if (!choice.reason.empty())
    context.Settle("format", std::string(InfoOf(choice.format).name), choice.reason);
  if (treatment.settings.rdo > 0 && !HasRdo(choice.format))
    context.Settle("rdo", std::int64_t{0}, "it does not apply to " + std::string(InfoOf(choice.format).name));
  if (choice.is_stored && treatment.settings.bleed && treatment.settings.rdo > 0 && HasRdo(choice.format) &&
      treatment.settings.AlphaIsOpacity())
    context.Settle("bleed", false, "it keeps the format of its file's blocks");
  const PictureFacts facts = treatment.FactsOf(survey);
  if (!treatment.settings.max_size && facts.size != treatment.layers.size) {
    context.Note("the image is halved until it fits the " + std::to_string(kMaxTextureSide) +
                     " pixels a side that GPUs take",
                 "to choose its size, set max_size");
  }
  TextureSettings settings = treatment.settings;
  if (choice.is_stored) settings.exact = true;
  ReportLosses(choice.format, settings, facts, context);
}

template <typename P>
Result<FormatChoice> ChooseByTrial(std::span<const BasicImage<P>> layers, const Treatment& treatment,
                                   const ChannelSurvey& survey, const CookContext& context) {
  const PictureFacts facts = treatment.FactsOf(survey);
  const FormatChoice choice = ChooseFormat(treatment.settings, facts, context);
  const bool is_solid = !survey.Varies(0) && !survey.Varies(1) && !survey.Varies(2) && !survey.Varies(3);
  // Whoever has a picture shrunk has given up its exact pixels already.
  if (!choice.needs_trial || is_solid || facts.size != treatment.layers.size) return choice;
  for (const BasicImage<P>& layer : layers) {
    GALLEY_ASSIGN(const bool is_damaged,
                  WouldBeDamaged(layer, treatment.EncodingOf(choice), treatment.settings));
    if (is_damaged)
      return FormatChoice{ExactFormat(treatment.settings, facts),
                          "block compression would visibly damage it"};
  }
  return choice;
}

template <typename P>
Result<CookedTexture> CookLayers(std::vector<BasicImage<P>> layers, const Treatment& treatment,
                                 const FormatChoice& choice, const MipRecipe& recipe, JobContext& context) {
  std::vector<std::vector<BasicImage<P>>> chains;
  for (BasicImage<P>& layer : layers) {
    const double coverage = CoverageOf(layer, recipe, context);
    GALLEY_ASSIGN(chains.emplace_back(), BuildMipChain(std::move(layer), recipe, coverage, context));
  }
  std::vector<BasicImage<P>> mips;
  for (std::size_t level = 0; level < recipe.mip_count; ++level) {
    for (auto& chain : chains) mips.push_back(std::move(chain[level]));
  }
  context.SetProgress(0.4F);

  const Encoding encoding = treatment.EncodingOf(choice);
  Ktx2File file(treatment.Describe(encoding, recipe));
  file.Mip(0);
  const auto start = std::chrono::steady_clock::now();
  GALLEY_TRY(EncodeMips<P>(encoding, mips, chains.size(), 0, file, context));
  return CookedTexture{file.Take(), std::chrono::steady_clock::now() - start};
}

template <typename P>
Result<CookedTexture> CookInBands(BasicImage<P>& picture, const Treatment& treatment,
                                  const FormatChoice& choice, const MipRecipe& recipe, JobContext& context) {
  const double coverage = CoverageOf(picture, recipe, context);
  const std::uint32_t height = picture.Size().height;
  BandedCook<P> cook(picture, treatment, choice, recipe);
  for (std::uint32_t ready = 0; ready < height;) {
    ready = std::min(ready + kRowsInBand, height);
    GALLEY_TRY(cook.Advance(
        ready, [] {}, context));
  }
  return cook.Finish(coverage, context);
}

template <typename P>
Result<CookedTexture> CookAfterDecoding(const ImageHeader& header, CookContext& context) {
  GALLEY_ASSIGN(BasicImage<P> picture, DecodePicture<P>(context.Product(), context));
  context.SetProgress(0.3F);
  PixelEvidence evidence(header, context.GetSettings());
  evidence.Add(picture, 0, header.size.height);
  GALLEY_ASSIGN(Verdict verdict, WeighEvidence(evidence, context));
  GALLEY_TRY(HeedStoredFormat(verdict, context));
  GALLEY_ASSIGN(const Treatment treatment, Treatment::Of(context.Product(), header, verdict.settings));

  const ChannelSurvey survey = treatment.preparation.PrepareWhole(picture, context);
  std::vector<BasicImage<P>> layers = treatment.LayersOf(std::move(picture), survey, context);
  if (context.IsCancelled()) return Cancelled();
  GALLEY_ASSIGN(const std::optional<KeptMips> kept, FindKeptMips(treatment, survey, context));
  GALLEY_ASSIGN(const FormatChoice choice,
                kept && kept->format ? *kept->format : ChooseByTrial<P>(layers, treatment, survey, context));
  ReportDecisions(verdict, treatment, choice, survey, context);
  if (kept) {
    layers.clear();
    return CookKeptMips<P>(*kept, treatment, choice, survey, context);
  }

  const MipRecipe recipe = treatment.RecipeOf(choice.format, survey);
  if (BandedCook<P>::Suits(treatment, recipe))
    return CookInBands(layers.front(), treatment, choice, recipe, context);
  return CookLayers(std::move(layers), treatment, choice, recipe, context);
}

/// True if something must see the whole picture before any of it is encoded.
bool NeedsWholePicture(const TextureSettings& settings, const ChannelSurvey& survey,
                       const FormatChoice& choice) {
  const bool alpha_matters = settings.AlphaIsOpacity() || settings.alpha_cutoff > 0 || settings.premultiply;
  return (alpha_matters && !survey.IsOpaque()) ||
         (choice.needs_trial && settings.role.usage == TextureUsage::kUi);
}

/// Cooks a large picture while it is decoded, on the guess that its first band is like the rest in all that
/// decides how it is cooked. It returns nothing, and has reported nothing, if that proves wrong or the file
/// is damaged.
template <typename P>
Result<std::optional<CookedTexture>> CookWhileDecoding(const ImageHeader& header, RowDecoder<P>& decoder,
                                                       CookContext& context) {
  const std::optional<CookedTexture> given_up;
  const std::uint32_t height = header.size.height;
  BasicImage<P> picture(header.size);
  PreferLargePages(picture.View().data(), picture.View().size());
  PixelEvidence evidence(header, context.GetSettings());
  std::uint32_t decoded = 0;
  std::span<P> band;
  const auto decode_band = [&] {
    const std::uint32_t first = std::exchange(decoded, std::min(decoded + kRowsInBand, height));
    if (!decoder.DecodeUpTo(decoded, picture)) return false;
    evidence.Add(picture, first, decoded);
    band = picture.Pixels().subspan(std::size_t{first} * header.size.width,
                                    std::size_t{decoded - first} * header.size.width);
    return true;
  };

  if (!decode_band()) return given_up;
  GALLEY_ASSIGN(const Verdict guess, WeighEvidence(evidence, context));
  GALLEY_ASSIGN(const Treatment treatment, Treatment::Of(context.Product(), header, guess.settings));
  ChannelSurvey survey;
  treatment.preparation.PrepareRun(band, survey);
  const FormatChoice first = ChooseFormat(treatment.settings, treatment.FactsOf(survey), context);
  const MipRecipe recipe = treatment.RecipeOf(first.format, survey);
  if (!BandedCook<P>::Suits(treatment, recipe)) return given_up;

  BandedCook<P> cook(picture, treatment, first, recipe);
  FormatChoice choice;
  for (std::uint32_t ready = 0; ready < height;) {
    choice = ChooseFormat(treatment.settings, treatment.FactsOf(survey), context);
    if (choice.format != first.format || choice.astc_channels != first.astc_channels ||
        NeedsWholePicture(treatment.settings, survey, choice))
      return given_up;
    ready = decoded;
    bool is_valid = true;
    const auto prepare_next_band = [&] {
      if (ready == height) return;
      is_valid = decode_band();
      if (is_valid) treatment.preparation.PrepareRun(band, survey);
    };
    GALLEY_TRY(cook.Advance(ready, prepare_next_band, context));
    if (!is_valid) return given_up;
    context.SetProgress(0.75F * static_cast<float>(ready) / static_cast<float>(height));
  }
  GALLEY_ASSIGN(const Verdict verdict, WeighEvidence(evidence, context));
  if (verdict.settings != guess.settings) return given_up;

  ReportImageHeader(header, context);
  treatment.preparation.ReportProfile(context);
  ReportDecisions(verdict, treatment, choice, survey, context);
  GALLEY_ASSIGN(CookedTexture cooked, cook.Finish(1, context));
  return std::optional(std::move(cooked));
}

template <typename P>
Result<CookedTexture> CookPicture(const ImageHeader& header,
                                  std::unique_ptr<RowDecoder<P>> (*open_rows)(ByteSpan),
                                  CookContext& context) {
  if (const auto decoder = header.size.Area() > kLargePicture ? open_rows(context.Product()) : nullptr) {
    GALLEY_ASSIGN(std::optional<CookedTexture> cooked, CookWhileDecoding(header, *decoder, context));
    if (cooked) return *std::move(cooked);
  }
  return CookAfterDecoding<P>(header, context);
}

}  // namespace

Result<CookedTexture> CookTexture(CookContext& context) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(context.Product()));
  GALLEY_TRY(CheckImageLimits(header.LayerSize(), context, header.layers));
  return header.samples == SampleType::k8Bits ? CookPicture(header, OpenRowDecoder, context)
                                              : CookPicture(header, OpenFloatRowDecoder, context);
}

}  // namespace galley
