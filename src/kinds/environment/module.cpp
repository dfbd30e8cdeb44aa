#include <nlohmann/json.hpp>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "galley/module.h"
#include "kinds/environment/lighting.h"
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

class EnvironmentCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(EnvironmentView::kKind),
            .version = 1,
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
    GALLEY_ASSIGN(FloatImage light, DecodeFloatImage(context.Product(), context));
    MendFloats(light, FloatMeaning::kLight, context);
    HalfImage panorama = ToHalfImage(light);
    const std::uint32_t largest = std::min(settings.max_size, kLargestFace);
    const std::uint32_t side = std::bit_floor(std::max(std::min(panorama.Size().width / 4, largest), 4U));
    environment::Cube cube = environment::ToCube(std::move(panorama), side, context);
    const environment::LightTree lights(cube, context);
    context.SetProgress(0.2F);

    const std::vector<HalfImage> faces =
        environment::PrefilterSpecular(std::move(cube), lights, settings.quality, context);
    if (context.IsCancelled()) return Cancelled();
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
