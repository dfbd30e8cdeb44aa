#include "kinds/texture/evidence.h"

#include "base/try.h"
#include "kinds/texture/plain_image.h"
#include "kinds/texture/settings.h"

namespace galley {
namespace {

/// EffectiveSettings adds `format_from` along with any format that it fills in.
bool HasChosenFormat(const Settings& settings) {
  return settings.values.contains("format") && !settings.values.contains("format_from");
}

/// Returns the usage of a picture in which the pixels show no kind of map.
TextureUsage UsageOfPicture(const ImageHeader& header, const Settings& planned) {
  if (ReadSettings<ImageRole>(planned).usage == TextureUsage::kUi) return TextureUsage::kUi;
  if (ChoosesDataFormat(planned) || header.layout == TextureLayout::kVolume) return TextureUsage::kData;
  return header.samples == SampleType::kFloat ? TextureUsage::kHdr : TextureUsage::kColor;
}

/// Gives a reason for each setting of the verdict that differs from the plan's.
void ExplainChanges(const Settings& planned, TextureUsage usage, Verdict& verdict) {
  // A cook can settle a value but cannot remove one, so a flag that no longer applies is switched off.
  for (const char* flag : {"flip_green", "is_shading"}) {
    if (planned.values.contains(flag)) verdict.settings.values.emplace(flag, false);
  }
  const std::string reason = verdict.settings.Get<bool>("lut") == true
                                 ? "it is a look-up table"
                                 : "its usage is " + std::string(ToString(usage));
  for (const auto& [name, value] : verdict.settings.values) {
    const auto before = planned.values.find(name);
    if (name == "usage" || (before != planned.values.end() && before->second == value)) continue;
    verdict.origins.push_back({name, name == "exact" ? "it is noise in which each pixel counts" : reason});
  }
}

}  // namespace

PixelEvidence::PixelEvidence(const ImageHeader& header, const Settings& settings)
    : header_(header), hint_(UsageHint::In(settings)), has_chosen_format_(HasChosenFormat(settings)) {
  const Result<TextureSettings> parsed = ParseTextureSettings(settings);
  swizzle_ = parsed ? parsed->swizzle : kNoSwizzle;
}

std::optional<UsageFinding> PixelEvidence::Judge() const {
  if (!hint_ || counts_.samples == 0) return std::nullopt;
  // The top of a baked map is often blank or leans to one side, and a name that says what it is seldom lies.
  const bool trusts_name =
      hint_->LikelyUsage() && (hint_->kind == MapKind::kNormal || hint_->strength != HintStrength::kWeak);
  if (rows_ < header_.size.height && trusts_name) return std::nullopt;
  return JudgePixels(counts_, *hint_, header_, has_chosen_format_);
}

Result<Verdict> WeighEvidence(const PixelEvidence& evidence, const CookContext& context) {
  const Settings& planned = context.GetSettings();
  std::optional<UsageFinding> finding = evidence.Judge();
  if (const auto stated = finding ? UsageStatedIn(context.Product()) : std::nullopt)
    finding = {stated, "its .texture file makes it so"};
  if (!finding) return Verdict{planned};
  if (planned.Get<bool>(kKeepsPixelsSetting) == true && finding->usage)
    finding = {TextureUsage::kData, finding->reason};
  const TextureUsage usage = finding->usage.value_or(UsageOfPicture(evidence.Header(), planned));

  Verdict verdict{planned};
  const bool is_as_planned = usage == ReadSettings<ImageRole>(planned).usage;
  if (finding->usage || usage != TextureUsage::kData) {
    const bool is_light = usage == TextureUsage::kHdr && !is_as_planned;
    verdict.origins.push_back(
        {"usage", std::string(is_light ? "its pixels are floats that look like light" : finding->reason)});
  } else if (!is_as_planned) {
    verdict.origins.push_back({"usage", "its format or layout is one for data"});
  }
  if (is_as_planned && !finding->is_lut && !finding->is_exact) return verdict;

  Settings settings = context.GetSpareSettings();
  settings.Set("usage", std::string(ToString(usage)));
  if (finding->is_lut) settings.values.emplace("lut", true);
  if (finding->is_exact) settings.values.emplace("exact", true);
  GALLEY_ASSIGN(verdict.settings, EffectiveSettings(std::move(settings), context.GetPlatform()));
  ExplainChanges(planned, usage, verdict);
  return verdict;
}

bool ChoosesDataFormat(const Settings& settings) {
  if (!HasChosenFormat(settings)) return false;
  const TextureFormatInfo& info = InfoOf(ReadSettings<TextureSettings>(settings).format);
  return info.vulkan_srgb == 0 && (!info.is_float || info.ChannelCount() == 1);
}

}  // namespace galley
