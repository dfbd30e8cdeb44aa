#include "galley/module.h"
#include "base/try.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/astc_decoder.h"
#include "kinds/texture/block_grids.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/export.h"
#include "kinds/texture/exporter.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/placeholder.h"
#include "kinds/texture/plan.h"
#include "kinds/texture/recipe_importer.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/stored_texture.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

class ImageImporter : public Importer {
 public:
  StepInfo Info() const override {
    return {.name = "image",
            .version = kExrTask.version,
            .libraries = "OpenEXR " GALLEY_OPENEXR_VERSION,
            .settings = SpecsOf<ImageRole>()};
  }

  bool CanImport(std::string_view extension) const override { return IsImageExtension(extension); }

  bool IsQuick(std::string_view extension, ByteSize /*size*/) const override {
    return extension != "exr" && extension != "hdr";
  }

  Settings SettingsFromPath(std::string_view path) const override { return ImportSettingsOfPath(path); }

  Status Import(ImportContext& context) const override {
    if (LooksLikeExr(context.Source())) {
      WarnIfMisnamed({"EXR"}, context.Extension(), context);
      GALLEY_TRY(context.RunInWorker(kExrTask, {}, &context));
      return {};
    }
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(context.Source()));
    GALLEY_TRY(CheckImageLimits(header.LayerSize(), context, header.layers));
    WarnIfMisnamed(header, context.Extension(), context);
    AddMainImage(context, header, {});
    return {};
  }
};

/// glTF models come with KTX2 files of Basis data. Those are skipped, so that they do not fail the cook. That
/// takes a look into each file as it is found, which other images are spared.
class Ktx2Importer final : public ImageImporter {
 public:
  StepInfo Info() const override {
    StepInfo info = ImageImporter::Info();
    info.name = "ktx2";
    return info;
  }

  bool CanImport(std::string_view extension) const override { return extension == "ktx2"; }

  IncludeTest GetIncludeTest() const override {
    return [](std::string_view /*file_name*/, ByteSpan content,
              const Settings& /*settings*/) -> std::optional<Include> {
      const std::optional<Error> refusal = RefuseBasis(content);
      if (!refusal) return std::nullopt;
      return Include{refusal->message + ", so it is skipped", refusal->help};
    };
  }
};

class TextureCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(kTextureKind),
            .version = 5,
            .libraries = ImageLibraryVersions() + ", " + AstcLibraryVersion(),
            .settings = SpecsOf<TextureSettings, NormalConventionSetting, UsageFormats>(),
            .uses_requests = true};
  }

  Result<std::vector<CookPlan>> Plan(const PlanInput& input) const override { return PlanTexture(input); }
  std::string SetOf(std::string_view source) const override { return TextureSetOf(source); }

  Result<Bytes> Cook(CookContext& context) const override {
    GALLEY_ASSIGN(CookedTexture cooked, CookTexture(context));
    return std::move(cooked.ktx2);
  }

  std::vector<SliceInfo> Slices(ByteSpan cooked) const override { return Ktx2Slices(cooked); }
  std::vector<BlockGrid> Blocks(ByteSpan cooked) const override { return FindBlockGrids(cooked); }
  bool HasPreviews() const override { return true; }
  Result<Bytes> MakePreview(ByteSpan cooked) const override { return MakeThumbnail(cooked); }

  std::optional<Placeholder> MakePlaceholder(const Settings& request) const override {
    return MakePlaceholderTexture(
        ParseUsage(request.Get<std::string>("usage").value_or("")).value_or(TextureUsage::kColor));
  }
};

}  // namespace

Module MakeTextureModule() {
  return {.importers = {std::make_shared<Ktx2Importer>(), std::make_shared<ImageImporter>(),
                        texture_file::MakeImporter()},
          .cooker = std::make_shared<TextureCooker>(),
          .exporter = std::make_shared<TextureExporter>(),
          .look = {0x4a9bdc, "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.5"}};
}

}  // namespace galley
