#include "kinds/texture/convert.h"

#include "base/text.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/export.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plan.h"
#include "kinds/texture/settings.h"

namespace galley {
namespace {

Result<CookPlan> PlanLoneImage(Settings settings, std::string_view base_name) {
  // With a format, the command is an encoder, whose result people compare with its input texel by texel.
  if (settings.values.contains("format")) settings.Set("bleed", false);
  // Whoever names a format and no usage wants these pixels in it, so no guess may change them.
  if (settings.values.contains("format") && !settings.values.contains("usage")) {
    settings.Set(kKeepsPixelsSetting, true);
    settings.Set("color_profile", false);
  }
  GALLEY_ASSIGN(std::vector<CookPlan> plans,
                PlanTexture({.source = base_name, .chosen = std::move(settings)}));
  return std::move(plans.front());
}

/// Makes a cook of a job that has no project.
class LoneCook final : public CookContext {
 public:
  LoneCook(JobContext& job, ByteSpan image_file, CookPlan plan)
      : job_(job), image_file_(image_file), plan_(std::move(plan)) {}

  ByteSpan Product() const override { return image_file_; }
  Platform GetPlatform() const override { return Platform::kDesktop; }
  const Settings& GetSettings() const override { return plan_.settings; }
  Settings GetSpareSettings() const override { return plan_.spare_settings; }
  Status CheckLimit(Limit limit, std::uint64_t amount) override { return job_.CheckLimit(limit, amount); }
  void Warn(std::string message, std::string help) override {
    job_.Warn(std::move(message), std::move(help));
  }
  void Note(std::string message, std::string help) override {
    job_.Note(std::move(message), std::move(help));
  }
  void SetProgress(float fraction) override { job_.SetProgress(fraction); }
  void Log(std::string_view line) override { job_.Log(line); }
  bool IsCancelled() const override { return job_.IsCancelled(); }
  void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& chunk) override {
    job_.ParallelFor(count, chunk);
  }

 private:
  JobContext& job_;
  ByteSpan image_file_;
  CookPlan plan_;
};

}  // namespace

Result<ConvertedImage> ConvertImage(ByteSpan image_file, std::string_view file_name,
                                    std::string_view output_extension, JobContext& context) {
  if (output_extension != "dds" && output_extension != "ktx2") {
    return Unsupported("a texture cannot be written as ." + std::string(output_extension),
                       "use .dds or .ktx2");
  }
  const std::string_view base_name = file_name.substr(file_name.find_last_of("/\\") + 1);
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  if (header.format != "plain")
    WarnIfMisnamed(header, AsciiLower(base_name.substr(base_name.rfind('.') + 1)), context);

  GALLEY_ASSIGN(CookPlan plan, PlanLoneImage(context.GetSettings(), base_name));
  LoneCook job(context, image_file, std::move(plan));
  GALLEY_ASSIGN(CookedTexture cooked, CookTexture(job));
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(cooked.ktx2));
  if (context.GetSettings().values.contains("rdo") && !HasRdo(texture.Format()))
    context.Warn("rdo does not apply to " + std::string(InfoOf(texture.Format()).name),
                 "it applies to bc1, bc3, bc4, bc5, bc7 and the ASTC formats that are not HDR");
  GALLEY_ASSIGN(Bytes file,
                output_extension == "dds" ? WriteDds(texture, 0) : Result<Bytes>(std::move(cooked.ktx2)));
  return ConvertedImage{std::move(file), texture.Width(), texture.Height(),
                        std::string(InfoOf(texture.Format()).name), cooked.encode_time};
}

}  // namespace galley
