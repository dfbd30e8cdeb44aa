#include <nlohmann/json.hpp>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "galley/module.h"
#include "kinds/environment/lighting.h"
#include "kinds/environment/overflow.h"
#include "kinds/texture/block_grids.h"
#include "kinds/texture/encode.h"
#include "kinds/texture/encoding_settings.h"
#include "kinds/texture/export.h"
#include "kinds/texture/exporter.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/preparation.h"

namespace galley {
namespace {

constexpr std::uint32_t kLargestFace = 2048;

struct EnvironmentSettings : SettingFields {
  std::optional<HdrFormat> format = Choice<HdrFormat>("format", Unset{"`hdr_format`"}, kHdrFormatNames,
                                                      "The environment's format. It wins over `hdr_format`.");
  Quality quality = Group<QualitySetting>().quality;
  std::uint32_t max_size = Integer<std::uint32_t>("max_size", kLargestFace, {1, kMaxTextureSide},
                                                  "The most pixels along a side of a face, up to 2048.");
};

/// Sums and squares of light up to this stay within the range of a float. The sun is about 1e9 cd/m^2.
constexpr float kBrightestLight = 1e15F;

/// Returns the picture as finite light with sRGB's primaries.
Result<FloatImage> ReadPanorama(CookContext& context) {
  GALLEY_ASSIGN(FloatImage panorama, DecodeFloatImage(context.Product(), context));
  // An environment has no alpha, so premultiplied colour is already the light that arrives.
  for (Light& pixel : panorama.Pixels()) pixel[3] = 1;
  MendFloats(panorama, FloatMeaning::kLight, context);
  const Result<std::unique_ptr<ColorConversion>> conversion = FindColorConversion(context.Product());
  if (!conversion) context.Warn(conversion.GetError().message, conversion.GetError().help);
  const ColorConversion* to_srgb = conversion ? conversion->get() : nullptr;
  context.ParallelFor(panorama.Size().height, [&](std::size_t y) {
    if (to_srgb != nullptr) to_srgb->Apply(panorama.Row(y));
    for (Light& pixel : panorama.Row(y)) {
      const float scale = kBrightestLight / std::max({pixel[0], pixel[1], pixel[2], kBrightestLight});
      pixel = {pixel[0] * scale, pixel[1] * scale, pixel[2] * scale, 1};
    }
  });
  return panorama;
}

/// Returns the faces of every mip in turn, as halves.
std::vector<HalfImage> ToStoredFaces(std::vector<environment::Cube> mips, JobContext& context) {
  std::vector<HalfImage> faces;
  bool fits = true;
  for (environment::Cube& cube : mips) {
    fits = environment::SpreadOverflow(cube) && fits;
    for (environment::Face& held : cube) {
      const environment::Face face = std::move(held);
      std::ranges::transform(face.Pixels(), faces.emplace_back(face.Size()).Pixels().begin(),
                             [](const environment::Rgb& light) {
                               return ToHalves({light[0], light[1], light[2], 1});
                             });
    }
  }
  if (!fits) {
    context.Warn("so much of the panorama is brighter than 65504 that its reflections lose light",
                 "lower its exposure, and raise the light's intensity in the game");
  }
  return faces;
}

class EnvironmentCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(EnvironmentView::kKind),
            .version = 3,
            .settings = SpecsOf<EnvironmentSettings, HdrFormatSetting>()};
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    CookPlan plan{.settings = input.chosen, .reason = "it is an HDR picture, twice as wide as it is tall"};
    plan.settings.values.emplace("format",
                                 ToString(ReadSettings<HdrFormatSetting>(input.chosen).On(input.platform)));
    plan.settings.values.erase("hdr_format");
    QualitySetting::AddTo(plan, input);
    if (input.wants_origins) plan.origins.push_back(OriginOfFormat("format", "hdr", input));
    return std::vector{std::move(plan)};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    const auto settings = ReadSettings<EnvironmentSettings>(context.GetSettings());
    GALLEY_ASSIGN(FloatImage panorama, ReadPanorama(context));
    const std::uint32_t largest = std::min(settings.max_size, kLargestFace);
    const std::uint32_t side = std::bit_floor(std::max(std::min(panorama.Size().width / 4, largest), 4U));
    environment::Cube cube = environment::ToCube(std::move(panorama), side, context);
    if (context.IsCancelled()) return Cancelled();
    const environment::LightTree lights(cube, context);
    context.SetProgress(0.2F);

    std::vector<environment::Cube> mips =
        environment::PrefilterSpecular(std::move(cube), lights, settings.quality, context);
    if (context.IsCancelled()) return Cancelled();
    const std::vector<HalfImage> faces = ToStoredFaces(std::move(mips), context);
    const EnvironmentView::Harmonics harmonics = environment::ProjectIrradiance(lights);
    const Ktx2Description description{
        .format = ToTextureFormat(settings.format.value_or(HdrFormat::kBc6h)),
        .width = side,
        .height = side,
        .mip_count = static_cast<std::uint32_t>(faces.size() / environment::kFaceCount),
        .usage = "hdr",
        .is_cube = true,
        .irradiance = BytesOf(std::span(&harmonics, 1))};
    GALLEY_ASSIGN(CookedTexture cooked, EncodeTexture(description, faces, settings.quality, context));
    return std::move(cooked.ktx2);
  }

  Result<Bytes> MakePreview(ByteSpan cooked) const override { return MakeThumbnail(cooked); }
  std::vector<SliceInfo> Slices(ByteSpan cooked) const override { return Ktx2Slices(cooked); }
  std::vector<BlockGrid> Blocks(ByteSpan cooked) const override { return FindBlockGrids(cooked); }
  bool HasPreviews() const override { return true; }
};

class EnvironmentExporter final : public TextureExporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const EnvironmentView view, EnvironmentView::Open(asset.bytes));
    GALLEY_ASSIGN(nlohmann::ordered_json keys, TextureExporter::Describe(asset));
    keys["irradiance"] = view.IrradianceHarmonics();
    return keys;
  }

  bool CanCompare() const override { return false; }
};

}  // namespace

/// The module has no importer: the image importer gives this kind to an HDR picture that is twice as wide as
/// it is tall.
Module MakeEnvironmentModule() {
  return {
      .cooker = std::make_shared<EnvironmentCooker>(),
      .exporter = std::make_shared<EnvironmentExporter>(),
      .look = {0x3db4bd, "M12 3a9 9 0 100 18 9 9 0 000-18zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18"}};
}

}  // namespace galley
