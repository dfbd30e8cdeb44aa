#include "kinds/environment/module.h"

#include <nlohmann/json.hpp>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/environment/lighting.h"
#include "kinds/texture/encode.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/module.h"
#include "kinds/texture/settings.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr std::uint32_t kLargestFace = 2048;

class EnvironmentCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    std::vector<SettingSpec> specs = TextureSettingSpecs();
    std::erase_if(specs,
                  [](const SettingSpec& spec) { return spec.name != "quality" && spec.name != "max_size"; });
    specs.push_back({"format", SettingType::kText, {"bc6h", "rgba16f"}});
    return {.name = std::string(EnvironmentView::kKind), .version = 1, .settings = std::move(specs)};
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override {
    Settings settings = input.chosen;
    settings.Set("usage", std::string("hdr"));
    settings.values.emplace("quality", std::string(ToString(input.quality)));
    return std::vector<CookPlan>{
        {.settings = std::move(settings), .reason = "it is an HDR picture, twice as wide as it is tall"}};
  }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const TextureSettings settings,
                  ParseTextureSettings(context.GetSettings(), context.GetPlatform()));
    GALLEY_ASSIGN(HalfImage panorama, DecodeHalfImage(context.Product(), context));
    const std::uint32_t largest =
        settings.max_size == 0 ? kLargestFace : std::min(settings.max_size, kLargestFace);
    const std::uint32_t side = std::bit_floor(std::max(std::min(panorama.Size().width / 4, largest), 4U));
    environment::Cube cube = environment::ToCube(std::move(panorama), side, context);
    const environment::LightTree lights(cube, context);
    context.SetProgress(0.2F);

    const std::vector<HalfImage> faces =
        environment::PrefilterSpecular(std::move(cube), lights, settings.quality, context);
    if (context.IsCancelled()) return Cancelled();
    const EnvironmentView::Harmonics harmonics = environment::ProjectIrradiance(lights);
    const Ktx2Description description{
        .format = settings.format,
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

class EnvironmentExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const EnvironmentView view, EnvironmentView::Open(asset.bytes));
    GALLEY_ASSIGN(nlohmann::ordered_json keys, texture_->Describe(asset));
    keys["irradiance"] = view.IrradianceHarmonics();
    return keys;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    return texture_->Export(asset, options);
  }

 private:
  std::unique_ptr<Exporter> texture_ = MakeTextureModule().exporter;
};

}  // namespace

KindModule MakeEnvironmentModule() {
  return {.cooker = std::make_unique<EnvironmentCooker>(),
          .exporter = std::make_unique<EnvironmentExporter>()};
}

}  // namespace galley
