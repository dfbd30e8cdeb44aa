#include "kinds/texture/module.h"

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/astc.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/placeholder.h"
#include "kinds/texture/plan.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

class ImageImporter final : public Importer {
 public:
  StepInfo Info() const override {
    return {.name = "image",
            .version = 3,
            .libraries = "OpenEXR " GALLEY_OPENEXR_VERSION,
            .settings = ImageImporterSpecs()};
  }

  bool CanImport(std::string_view extension) const override { return IsImageExtension(extension); }

  bool IsQuick(std::string_view extension, ByteSize /*size*/) const override { return extension != "exr"; }

  Status Import(ImportContext& context) const override {
    if (LooksLikeExr(context.Source())) {
      WarnIfMisnamed({"EXR"}, context.Extension(), context);
      return context.ImportInWorker(kExrImporter);
    }
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(context.Source()));
    GALLEY_TRY(CheckImageLimits(header.size, context));
    WarnIfMisnamed(header, context.Extension(), context);
    AddMainImage(context, header, {});
    return {};
  }
};

class TextureCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kTextureKind),
            .version = 2,
            .libraries = ImageLibraryVersions() + ", " + AstcLibraryVersion(),
            .settings = TextureSettingSpecs(),
            .uses_requests = true};
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override { return PlanTexture(input); }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(const TextureSettings settings,
                  ParseTextureSettings(context.GetSettings(), context.GetPlatform()));
    GALLEY_ASSIGN(CookedTexture cooked, CookTexture(context.Product(), settings, context));
    return std::move(cooked.ktx2);
  }

  std::vector<SliceInfo> Slices(ByteSpan cooked) const override { return Ktx2Slices(cooked); }
  bool HasPreviews() const override { return true; }
  Result<Bytes> MakePreview(ByteSpan cooked) const override { return MakeThumbnail(cooked); }

  std::optional<Placeholder> MakePlaceholder(const Settings& request) const override {
    return MakePlaceholderTexture(
        ParseUsage(request.Get<std::string>("usage").value_or("")).value_or(TextureUsage::kColor));
  }
};

class TextureExporter final : public Exporter {
 public:
  Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const TextureView texture, TextureView::Open(asset.bytes));
    const std::optional<TextureUsage> usage = ParseUsage(Ktx2Usage(asset.bytes));
    if (!usage) return Invalid("the texture does not record its usage", "cook it again");
    return nlohmann::ordered_json{{"format", InfoOf(texture.Format()).name},
                                  {"width", texture.Width()},
                                  {"height", texture.Height()},
                                  {"mips", texture.MipCount()},
                                  {"srgb", texture.IsSrgb()},
                                  {"usage", ToString(*usage)},
                                  {"vulkan_format", texture.VulkanFormat()},
                                  {"faces", texture.IsCube() ? 6 : 1},
                                  {"layers", texture.LayerCount()},
                                  {"premultiplied", texture.IsPremultiplied()}};
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    return ExportTexture(asset.bytes, options.extension, options.mip);
  }
};

}  // namespace

KindModule MakeTextureModule() {
  KindModule module = {.cooker = std::make_unique<TextureCooker>(),
                       .exporter = std::make_unique<TextureExporter>()};
  module.importers.push_back(std::make_unique<ImageImporter>());
  return module;
}

}  // namespace galley
