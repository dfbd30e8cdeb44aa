#include "kinds/texture/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/try.h"
#include "kinds/texture/evidence.h"
#include "kinds/texture/requests.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/usage_hint.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

/// Files of these formats hold no floats, so they are never panoramas, and a rename need not import them
/// again.
constexpr auto kIntegerExtensions =
    std::to_array<std::string_view>({"png", "jpg", "jpeg", "tga", "bmp", "webp", "gif"});

/// The indices of the requests for each usage, less those for a DataChannel. The map's order is the order in
/// which usages claim the main asset.
using RequestsByUsage = std::map<TextureUsage, std::vector<std::size_t>>;

RequestsByUsage SortRequests(std::span<const Settings> requests) {
  RequestsByUsage sorted;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (requests[i].values.contains("channel")) continue;
    if (const auto usage = ParseUsage(requests[i].Get<std::string>("usage").value_or("")))
      sorted[*usage].push_back(i);
  }
  return sorted;
}

struct InferredUsage {
  TextureUsage usage = TextureUsage::kColor;
  std::string reason;
  std::optional<UsageHint> hint;  ///< With a hint, the usage is a guess that the pixels may overrule.
};

std::string_view OwnNameOf(const PlanInput& input) {
  return input.name.empty() ? StemOfPath(input.source) : input.name;
}

bool IsRecipe(const PlanInput& input) {
  return AsciiLower(input.source).ends_with(".texture");
}

/// Returns the first folder of `path` that is named "ui" or "sprites", or nothing.
std::string_view UiFolderOf(std::string_view path) {
  for (std::size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    const std::string folder = AsciiLower(path.substr(0, slash));
    if (folder == "ui" || folder == "sprites") return path.substr(0, slash + 1);
    path.remove_prefix(slash + 1);
  }
  return {};
}

/// The sprites of a 2D game may have normal maps and other maps beside them. Anything doubtful stays as it
/// is.
InferredUsage UsageOfSprite(std::string_view folder, const ExplainedHint& named) {
  InferredUsage inferred = {TextureUsage::kUi, fmt::format("it is under {}", folder)};
  const UsageHint hint = named.hint;
  const bool is_firm = hint.LikelyUsage() && hint.strength != HintStrength::kWeak;
  if (is_firm || hint.kind == MapKind::kNormal)
    return {TextureUsage::kUi, fmt::format("{}, {}", inferred.reason, named.reason), hint};
  return inferred;
}

/// For a picture whose usage neither a setting nor a material gives.
InferredUsage GuessUsage(const PlanInput& input) {
  using enum TextureUsage;
  if (input.chosen.Get<bool>("lut") == true) return {kData, "its settings make it a look-up table"};
  const bool is_file = input.name.empty();
  ExplainedHint named = is_file ? HintOfPath(input.source, input.set) : HintOfName(input.name, {});
  const UsageHint hint = named.hint;
  const bool is_color = hint.kind == MapKind::kColor && hint.strength != HintStrength::kWeak;
  if (!is_color && input.chosen.Get<std::string>("layout") == "volume")
    return {kData, "its settings make it a volume"};

  const std::string extension = is_file ? AsciiLower(input.source.substr(input.source.rfind('.') + 1)) : "";
  const bool is_float = extension == "hdr" || extension == "exr";
  if (const std::string_view folder = is_file && !is_float ? UiFolderOf(input.source) : ""; !folder.empty())
    return UsageOfSprite(folder, named);
  if (is_color) return {is_float ? kHdr : kColor, std::move(named.reason)};
  if (const std::optional<TextureUsage> likely = hint.LikelyUsage()) {
    const bool keeps_pixels = input.chosen.values.contains(kKeepsPixelsSetting);
    return {keeps_pixels ? kData : *likely, std::move(named.reason), hint};
  }
  if (ChoosesDataFormat(input.chosen)) return {kData, "its format has no sRGB form", hint};
  if (is_float) return {kHdr, "it is an HDR image", hint};
  return {kColor, std::move(named.reason), hint};
}

InferredUsage MainUsage(const PlanInput& input, const RequestsByUsage& requested) {
  if (const auto chosen = ParseUsage(input.chosen.Get<std::string>("usage").value_or(""))) {
    return {*chosen, "its settings say so"};
  }
  if (!requested.empty())
    return {requested.begin()->first, requested.begin()->first == TextureUsage::kUi
                                          ? "it is a page of an atlas"
                                          : "a material uses it so"};
  InferredUsage guess = GuessUsage(input);
  // Only the cook can see what a .texture file says, so the question stays open for it.
  if (!guess.hint && guess.usage != TextureUsage::kData && IsRecipe(input))
    guess.hint = UsageHint{MapKind::kColor, HintStrength::kFirm};
  return guess;
}

/// Rounding to 8 bits cannot be undone, so the name must leave no doubt. "terrain_R16" holds no roughness.
bool MayRoundTo8Bits(const PlanInput& input, UsageHint hint) {
  const std::string path = AsciiLower(input.name.empty() ? input.source : input.name);
  return hint.IsShading() && hint.strength != HintStrength::kWeak &&
         !ReadMapName(OwnNameOf(input)).IsLetter() && path.find("height") == std::string::npos;
}

/// True for a name such as "AlbedoSmoothness", whose last word says what the alpha of a colour holds.
bool NamesDataInAlpha(const PlanInput& input) {
  const std::vector<std::string_view> words = WordsOfName(ReadMapName(OwnNameOf(input)).words);
  constexpr auto kData =
      std::to_array<std::string_view>({"smoothness", "roughness", "glossiness", "gloss", "height"});
  return words.size() > 1 && std::ranges::count(kData, AsciiLower(words.back())) > 0;
}

/// Replaces `normal_convention` with `flip_green`, for a map that is known to follow the other convention.
void ApplyNormalConvention(const PlanInput& input, CookPlan& plan) {
  const NormalConvention wanted = ReadSettings<NormalConventionSetting>(input.chosen).convention;
  plan.settings.values.erase("normal_convention");
  // The import of a .texture file has turned each of its pictures the right way already.
  if (IsRecipe(input)) return;
  const std::optional<NormalConvention> named = ReadMapName(OwnNameOf(input)).convention;
  const bool is_of_gltf = std::ranges::any_of(
      plan.serves, [&](std::size_t i) { return input.requests[i].Get<bool>("is_opengl") == true; });
  const NormalConvention made_for = named.value_or(is_of_gltf ? NormalConvention::kOpenGl : wanted);
  if (made_for == wanted || !plan.settings.values.emplace("flip_green", true).second || !input.wants_origins)
    return;
  const bool wants_opengl = wanted == NormalConvention::kOpenGl;
  plan.origins.push_back(
      {"flip_green",
       fmt::format("{} says {}, and normal_convention is {}", named ? "its name" : "its model's format",
                   wants_opengl ? "DirectX" : "OpenGL", wants_opengl ? "opengl" : "directx")});
  if (input.chosen.values.contains("normal_convention"))
    plan.origins.push_back({"flip_green", {}, "normal_convention"});
}

/// Says where each setting came from that the plan has and `input.chosen` lacks.
void AddOrigins(const PlanInput& input, const InferredUsage& inferred, CookPlan& plan) {
  plan.origins.push_back({"usage", inferred.reason});
  plan.origins.push_back(OriginOfFormat("format", ToString(inferred.usage), input));
  plan.origins.push_back({"mips", "its usage"});
  plan.origins.push_back({"format_from", "no `format` setting"});
  if (plan.serves.empty()) plan.origins.push_back({"wrap", "its usage"});
  plan.origins.push_back({"alpha_is_data", "its name"});
  if (!inferred.hint) return;
  plan.origins.push_back({std::string(kUsageHintSetting), "its path and its set"});
  plan.origins.push_back({"is_shading", "its name"});
}

Result<CookPlan> PlanUsage(const PlanInput& input, const InferredUsage& inferred,
                           std::vector<std::size_t> served) {
  const std::string usage(ToString(inferred.usage));
  CookPlan plan{.settings = input.chosen,
                .serves = std::move(served),
                .reason = "usage is " + usage + ": " + inferred.reason};
  plan.settings.Set("usage", usage);
  QualitySetting::AddTo(plan, input);
  AddRequests(input, inferred.usage, plan);
  ApplyNormalConvention(input, plan);
  if (plan.serves.empty() && NamesDataInAlpha(input)) plan.settings.Set("alpha_is_data", true);
  if (inferred.hint) {
    if (MayRoundTo8Bits(input, *inferred.hint)) plan.settings.Set("is_shading", true);
    plan.spare_settings = plan.settings;
    plan.spare_settings.values.erase("usage");
    inferred.hint->AddTo(plan.settings);
  }
  GALLEY_ASSIGN(plan.settings, EffectiveSettings(std::move(plan.settings), input.platform));
  if (input.wants_origins) AddOrigins(input, inferred, plan);
  return plan;
}

/// A format or swizzle that was chosen for the whole texture is meant for its main usage, so a variant has
/// only those that were chosen for that variant itself.
PlanInput InputOfVariant(PlanInput input, std::string_view variant, TextureUsage usage) {
  input.chosen.values.erase("format");
  input.chosen.values.erase("swizzle");
  if (usage != TextureUsage::kColor) input.chosen.values.erase("alpha_cutoff");
  if (const auto own = input.chosen_for_variants.find(variant); own != input.chosen_for_variants.end()) {
    for (const auto& [name, value] : own->second.values) input.chosen.Set(name, value);
  }
  return input;
}

/// Adds the variant that holds `channel` in its red, if any material asks for that.
Status PlanChannel(const PlanInput& input, DataChannel channel, std::vector<CookPlan>& plans) {
  const std::string_view name = kDataChannelNames.at(static_cast<std::size_t>(channel));
  std::vector<std::size_t> served;
  for (std::size_t i = 0; i < input.requests.size(); ++i) {
    if (input.requests[i].Get<std::string>("channel") == name) served.push_back(i);
  }
  if (served.empty()) return {};
  const bool is_alpha = channel == DataChannel::kAlpha;
  PlanInput own = InputOfVariant(input, name, TextureUsage::kData);
  if (is_alpha) {
    own.chosen.values.emplace("swizzle", std::string("aaa1"));
  } else {
    own.chosen.Set("inverts", true);
  }
  const char* reason = is_alpha ? "a material takes its alpha as opacity"
                                : "a material takes its inverse as roughness or opacity";
  GALLEY_ASSIGN(CookPlan plan, PlanUsage(own, {TextureUsage::kData, reason}, std::move(served)));
  if (input.wants_origins) plan.origins.push_back({is_alpha ? "swizzle" : "inverts", reason});
  plan.variant = name;
  plans.push_back(std::move(plan));
  return {};
}

}  // namespace

Result<std::vector<CookPlan>> PlanTexture(const PlanInput& input) {
  RequestsByUsage requested = SortRequests(input.requests);
  const InferredUsage main = MainUsage(input, requested);
  auto served = requested.extract(main.usage);
  std::vector<CookPlan> plans(1);
  GALLEY_ASSIGN(plans[0],
                PlanUsage(input, main, served ? std::move(served.mapped()) : std::vector<std::size_t>()));
  for (auto& [usage, places] : requested) {
    GALLEY_ASSIGN(CookPlan plan, PlanUsage(InputOfVariant(input, ToString(usage), usage),
                                           {usage, "a material uses it so"}, std::move(places)));
    plan.variant = ToString(usage);
    plans.push_back(std::move(plan));
  }
  for (const DataChannel channel : {DataChannel::kInverted, DataChannel::kAlpha})
    GALLEY_TRY(PlanChannel(input, channel, plans));
  return plans;
}

std::string TextureSetOf(std::string_view source) {
  if (!IsImageExtension(AsciiLower(source.substr(source.rfind('.') + 1)))) return {};
  // Files such as "albedo.png" and "ao.png" form a set whose name would be empty.
  return SetNameOf(StemOfPath(source)) + '_';
}

Settings ImportSettingsOfPath(std::string_view source) {
  const std::string extension = AsciiLower(source.substr(source.rfind('.') + 1));
  Settings settings;
  if (std::ranges::count(kIntegerExtensions, extension) > 0) return settings;
  const MapName name = ReadMapName(StemOfPath(source));
  // Libraries of panoramas have names such as "scrap_metal_4k" and "lut_desert".
  const bool is_telling =
      (name.is_firm && !name.is_firm_by_spelling) || AsciiLower(name.words).starts_with("nor");
  if (name.is_at_end && is_telling && UsageHint{name.kind}.LikelyUsage())
    settings.Set(kNamedAsDataSetting, true);
  return settings;
}

}  // namespace galley
