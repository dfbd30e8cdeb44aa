#include "kinds/texture/recipe_importer.h"

#include <fmt/format.h>

#include <map>

#include "base/try.h"
#include "kinds/texture/composition.h"
#include "kinds/texture/evidence_rules.h"
#include "kinds/texture/plan.h"
#include "kinds/texture/recipe.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/side_decoding.h"

namespace galley::texture_file {
namespace {

/// JPEG and dithering move a channel by up to this much.
constexpr float kGrayNoise = 10.0F / 255;

Error AtPicture(const PicturePath& picture, Error error) {
  error.line = picture.line;
  // The error for a missing file has its name already.
  return error.code == ErrorCode::kNotFound ? error : Within('"' + picture.path + '"', std::move(error));
}

bool HasUsefulAlpha(const ChannelSurvey& survey) {
  return !survey.IsOpaque() && !survey.IsAlways(3, 0);
}

/// Returns the channel that someone most likely means who gives a whole picture for the channel `to`.
std::size_t LikeliestChannel(const ChannelSurvey& survey, std::size_t to) {
  if (to == 3) return HasUsefulAlpha(survey) ? 3 : 0;
  if (survey.Varies(3) && !survey.Varies(0) && !survey.Varies(1) && !survey.Varies(2)) return 3;
  return survey.IsAlways(1, 0) && survey.IsAlways(2, 0) ? 0 : to;
}

/// Does the work of one import.
class Builder {
 public:
  Builder(const Recipe& recipe, ImportContext& context) : recipe_(recipe), context_(context) {}

  /// Returns the texture as a plain image.
  Result<Bytes> Build() {
    for (const PicturePath& picture : recipe_.layers) GALLEY_TRY(Open(picture));
    for (const ChannelRecipe& channel : recipe_.channels) {
      if (channel.picture) GALLEY_TRY(Open(*channel.picture));
    }
    GALLEY_TRY(CheckImageLimits(size_, context_, std::max<std::uint32_t>(LayerCount(), 1)));
    GALLEY_ASSIGN(usage_, DecideUsage());
    GALLEY_ASSIGN(Bytes plain, recipe_.layers.empty() ? MixPictures() : StackPictures());
    ReportEnlarged();
    return plain;
  }

 private:
  using PathKey = std::pair<std::string, PathSearch>;

  std::uint32_t LayerCount() const { return static_cast<std::uint32_t>(recipe_.layers.size()); }
  bool IsColor() const { return usage_ != TextureUsage::kData && usage_ != TextureUsage::kNormal; }
  const PictureFile& FileOf(const PicturePath& picture) const {
    return files_.at({picture.path, picture.search});
  }

  /// True if the picture is named for the other convention of normals than the project's. A setting of
  /// `flip_green` applies to the whole texture instead.
  bool NeedsGreenFlipped(const PicturePath& picture) const {
    const MapName name = ReadMapName(StemOfPath(picture.path));
    const Settings& settings = context_.GetSettings();
    return name.kind == MapKind::kNormal && name.convention && !settings.values.contains("flip_green") &&
           name.convention != ReadSettings<NormalConventionSetting>(settings).convention;
  }

  Status Open(const PicturePath& picture) {
    if (files_.contains({picture.path, picture.search})) return {};
    const Result<ByteSpan> bytes = context_.Read(picture.path, picture.search);
    Result<PictureFile> file = bytes ? PictureFile::Open(*bytes, picture.path, context_) : bytes.GetError();
    if (!file) return AtPicture(picture, file.GetError());
    held_bytes_ += file->View().size();
    GALLEY_TRY(context_.CheckLimit(Limit::kUnpackedBytes, held_bytes_));
    size_ = Covering(size_, file->Header().size);
    files_.emplace(PathKey(picture.path, picture.search), *std::move(file));
    return {};
  }

  /// Returns the picture that gives red, green and blue as they are, or the first of a list.
  const PicturePath* WholePicture() const {
    if (!recipe_.layers.empty()) return &recipe_.layers.front();
    const std::optional<PicturePath>& red = recipe_.channels[0].picture;
    for (std::size_t c = 0; c < 3; ++c) {
      const ChannelRecipe& channel = recipe_.channels[c];
      if (!red || !channel.picture || channel.picture->path != red->path || channel.channel != c)
        return nullptr;
    }
    return red ? &*red : nullptr;
  }

  /// Returns nothing for an ordinary picture, which the cook takes as colour, light or ui.
  Result<std::optional<TextureUsage>> DecideUsage() const {
    if (const auto chosen = ParseUsage(context_.GetSettings().Get<std::string>("usage").value_or("")))
      return chosen;
    if (recipe_.usage) return recipe_.usage;
    const PicturePath* whole = WholePicture();
    if (whole == nullptr || recipe_.layout == TextureLayout::kVolume)
      return std::optional(TextureUsage::kData);
    GALLEY_ASSIGN(const std::vector<CookPlan> plans, PlanTexture({.source = whole->path}));
    const std::optional<UsageHint> hint = UsageHint::In(plans.front().settings);
    if (!hint) {
      const bool is_ui = ReadSettings<ImageRole>(plans.front().settings).usage == TextureUsage::kUi;
      return is_ui ? std::optional(TextureUsage::kUi) : std::nullopt;
    }
    SideDecoding quiet(context_);
    const Result<InputPicture> picture = InputPicture::Decode(FileOf(*whole), {}, quiet);
    if (!picture) return AtPicture(*whole, picture.GetError());
    PixelCounts counts;
    picture->Visit(
        [&](const auto& image) { CountPixels(image, 0, image.Size().height, kNoSwizzle, counts); });
    return JudgePixels(counts, *hint, FileOf(*whole).Header(), false).usage;
  }

  Result<InputPicture> Decode(const PicturePath& picture, bool is_color, AlphaReading alpha) const {
    const bool applies_profile = context_.GetSettings().Get<bool>("color_profile").value_or(true);
    Result<InputPicture> decoded =
        InputPicture::Decode(FileOf(picture), {is_color, applies_profile, alpha}, context_);
    return decoded ? std::move(decoded) : AtPicture(picture, decoded.GetError());
  }

  /// Returns the channel of `picture` that fills the channel `to`, and warns if that can hardly be meant.
  std::size_t ChooseChannel(const PicturePath& path, const InputPicture& picture, std::size_t to) const {
    const std::optional<std::size_t> named = recipe_.channels[to].channel;
    if (named && *named < 3) return *named;
    const ChannelSurvey survey = picture.Survey();
    const std::size_t from = named.value_or(LikeliestChannel(survey, to));
    const bool is_colorful =
        survey.color_spread > kGrayNoise && !(survey.IsAlways(1, 0) && survey.IsAlways(2, 0));
    if (from == 3 && to < 3 && survey.IsOpaque()) {
      context_.Warn(
          fmt::format(R"(line {} takes the alpha of "{}", which is 1 everywhere)", path.line, path.path),
          R"(for the level of a gray picture, write channel = "r")");
    } else if (!named && to == 3 && from == 0 && is_colorful) {
      context_.Warn(
          fmt::format(R"(line {} takes the red of "{}" as alpha, because that colour picture has no alpha)",
                      path.line, path.path),
          R"(name the channel, as in a = { source = "mask.png", channel = "r" })");
    }
    return from;
  }

  Result<Bytes> MixPictures() const {
    ChannelMix mix{.is_color = IsColor(), .usage = usage_};
    std::map<std::pair<const PictureFile*, bool>, InputPicture> decoded;
    for (std::size_t to = 0; to < 4; ++to) {
      const ChannelRecipe& channel = recipe_.channels[to];
      if (!channel.picture) {
        mix.constants[to] = channel.constant;
        continue;
      }
      // A picture's alpha is the same however it is decoded.
      const std::pair key(&FileOf(*channel.picture), IsColor() && (to < 3 || channel.channel == 3U));
      if (!decoded.contains(key)) {
        GALLEY_ASSIGN(decoded[key], Decode(*channel.picture, key.second, AlphaReading::kStored));
      }
      const InputPicture& picture = decoded[key];
      const std::size_t from = ChooseChannel(*channel.picture, picture, to);
      const bool inverts = channel.inverts || (from == 1 && NeedsGreenFlipped(*channel.picture));
      mix.terms.push_back({picture, from, to, inverts, {{true, true}}});
    }
    return MixChannels(mix, context_);
  }

  Result<Bytes> StackPictures() const {
    PlainDescription result{.size = {size_.width, size_.height * LayerCount()},
                            .layout = recipe_.layout,
                            .layers = LayerCount(),
                            .usage = usage_};
    for (const PicturePath& layer : recipe_.layers) {
      const ImageHeader& header = FileOf(layer).Header();
      result.samples = std::max(result.samples, header.samples);
      if (recipe_.layout == TextureLayout::kCube && header.size.width != header.size.height) {
        return AtPicture(
            layer, Invalid(fmt::format("a cube's face must be square, and this is {}x{}", header.size.width,
                                       header.size.height),
                           R"(for six faces in one picture, set layout = "cube" on that picture)"));
      }
    }
    const bool wraps = recipe_.layout == TextureLayout::kArray;
    const Transfer stored = StoredTransfer(IsColor(), result.samples);
    const AlphaReading alpha = ReadSettings<TextureSettings>(context_.GetSettings()).alpha;
    PlainImageWriter writer(result);
    for (const PicturePath& layer : recipe_.layers) {
      GALLEY_ASSIGN(const InputPicture picture, Decode(layer, IsColor(), alpha));
      const bool flips = NeedsGreenFlipped(layer);
      const auto paint = [&](std::uint32_t y, std::span<Light> row) {
        picture.ReadRow(y, size_, {{wraps, wraps}}, stored, row);
        if (flips) FlipGreen(row);
      };
      GALLEY_TRY(PaintRows(size_, paint, writer, context_));
    }
    return writer.Take();
  }

  void ReportEnlarged() const {
    std::vector<std::string> smaller;
    for (const auto& [key, file] : files_) {
      const Extent size = file.Header().size;
      if (size != size_)
        smaller.push_back(fmt::format(R"("{}" ({}x{}))", file.Name(), size.width, size.height));
    }
    if (smaller.empty()) return;
    context_.Note(fmt::format("the pictures differ in size, so these are enlarged to {}x{}: {}", size_.width,
                              size_.height, fmt::join(smaller, ", ")),
                  "to keep their exact pixels, save them all at one size");
  }

  const Recipe& recipe_;
  ImportContext& context_;
  std::map<PathKey, PictureFile> files_;
  std::uint64_t held_bytes_ = 0;
  Extent size_;  ///< The size that covers every picture.
  std::optional<TextureUsage> usage_;
};

class RecipeImporter final : public Importer {
 public:
  StepInfo Info() const override {
    // These settings decide how the pictures are decoded.
    std::vector<SettingSpec> settings = SpecsOf<TextureSettings, NormalConventionSetting>();
    std::erase_if(settings, [](const SettingSpec& spec) {
      return spec.name != "usage" && spec.name != "color_profile" && spec.name != "alpha" &&
             spec.name != "flip_green" && spec.name != "normal_convention";
    });
    return {.name = "texture_file",
            .version = 1,
            .libraries = InputPictureVersions(),
            .settings = std::move(settings)};
  }

  bool CanImport(std::string_view extension) const override { return extension == "texture"; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const Recipe recipe, ParseRecipe(AsText(context.Source()), context));
    GALLEY_ASSIGN(Bytes plain, Builder(recipe, context).Build());
    GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(plain));
    context.Add({.kind = Kind(kTextureKind), .product = std::move(plain), .cook_memory = CookMemory(header)});
    return {};
  }
};

}  // namespace

std::unique_ptr<Importer> MakeImporter() {
  return std::make_unique<RecipeImporter>();
}

}  // namespace galley::texture_file
