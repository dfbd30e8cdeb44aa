#include "kinds/atlas/importer.h"

#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "formats/atlas/atlas_layout.h"
#include "galley/atlas_view.h"
#include "kinds/atlas/packer.h"
#include "kinds/atlas/recipe.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/color_profile.h"
#include "kinds/texture/plain_image.h"
#include "kinds/texture/preparation.h"
#include "kinds/texture/side_decoding.h"

namespace galley::atlas {
namespace {

struct SourceSprite {
  std::string path;
  Image image;
  SpriteChoices choices;
};

using Sprites = std::map<std::string, SourceSprite>;

/// A sprite's path below the folders that its glob spells out, less its extension.
std::string NameOf(std::string_view path, std::string_view glob) {
  const std::string_view fixed = glob.substr(0, glob.find_first_of("*?"));
  std::string_view name = path;
  for (std::size_t at = 0, slash = 0; (slash = fixed.find_first_of("/\\", at)) != std::string_view::npos;
       at = slash + 1) {
    if (const std::string_view folder = fixed.substr(at, slash - at); !folder.empty() && folder != ".")
      name.remove_prefix(name.find('/') + 1);
  }
  return std::string(name.substr(0, name.rfind('.')));
}

/// Returns the settings of a texture that act while its file is decoded. For an atlas they act on each
/// sprite.
std::vector<SettingSpec> SpriteSettings() {
  std::vector<SettingSpec> specs = SpecsOf<TextureSettings>();
  std::erase_if(specs,
                [](const SettingSpec& spec) { return spec.name != "alpha" && spec.name != "color_profile"; });
  return specs;
}

Result<Image> DecodeSprite(ByteSpan file, std::string_view path, ImportContext& context) {
  const auto settings = ReadSettings<TextureSettings>(context.GetSettings());
  SideDecoding decoding(context, path);
  GALLEY_ASSIGN(Image image,
                (settings.color_profile ? DecodeColorImage : DecodeImage)(file, decoding, settings.alpha));
  if (settings.alpha == AlphaReading::kAuto) ShowIfWhollyInvisible(image, decoding);
  return image;
}

Status AddSprite(ImportContext& context, const Recipe& recipe, const std::string& name,
                 const std::string& path, Sprites& sprites, ByteSize& held) {
  if (const auto same = sprites.find(name); same != sprites.end()) {
    if (same->second.path == path) return {};
    return Invalid(fmt::format(R"(would be the sprite "{}", and so would "{}")", name, same->second.path),
                   "rename one of the two");
  }
  GALLEY_ASSIGN(const ByteSpan file, context.Read(path, PathSearch::kRelative));
  GALLEY_ASSIGN(Image image, DecodeSprite(file, path, context));
  held += {image.View().size()};
  GALLEY_TRY(context.CheckLimit(Limit::kUnpackedBytes, held.bytes));
  const auto [width, height] = image.Size();
  if (std::max(width, height) + 2 * recipe.padding > recipe.page_size)
    return Invalid(fmt::format("is {}x{}, which with its padding does not fit a page of {}", width, height,
                               recipe.page_size),
                   "raise page_size");

  const auto chosen = recipe.sprites.find(name);
  const SpriteChoices& choices = chosen != recipe.sprites.end() ? chosen->second : recipe.defaults;
  if (choices.border[0] + choices.border[2] > width || choices.border[1] + choices.border[3] > height)
    return Error{ErrorCode::kInvalid, fmt::format("is {}x{}, which is less than its borders", width, height),
                 "make them narrower", choices.line};
  sprites.emplace(name, SourceSprite{path, std::move(image), choices});
  return {};
}

Result<Sprites> ReadSprites(ImportContext& context, const Recipe& recipe) {
  Sprites sprites;
  ByteSize held;
  for (const std::string& glob : recipe.globs) {
    GALLEY_ASSIGN(std::vector<std::string> paths, context.List(glob));
    std::erase_if(paths, [](const std::string& path) {
      return !IsImageExtension(AsciiLower(path.substr(path.rfind('.') + 1)));
    });
    if (paths.empty())
      return NotFound(
          fmt::format("no image matches \"{}\"", glob),
          "a glob starts from the atlas's own folder, and enters no folder in galley.toml's `ignore`");
    for (const std::string& path : paths) {
      if (const Status added = AddSprite(context, recipe, NameOf(path, glob), path, sprites, held); !added)
        return Within('"' + path + '"', added.GetError());
    }
  }
  for (const auto& [name, choices] : recipe.sprites) {
    if (sprites.contains(name)) continue;
    std::vector<std::string> names;
    for (const auto& sprite : sprites) names.push_back(sprite.first);
    return Error{ErrorCode::kInvalid,
                 fmt::format(R"(there is no sprite "{}"; did you mean "{}"?)", name, Nearest(name, names)),
                 "", choices.line};
  }
  return sprites;
}

/// The padding repeats the sprite's edge, so that filtering never reaches a neighbour.
void Paste(const Image& sprite, Placement place, std::uint32_t padding, Image& page) {
  const auto [width, height] = sprite.Size();
  for (std::uint32_t y = 0; y < height + 2 * padding; ++y) {
    const std::span<const Pixel> from = sprite.Row(std::clamp(y, padding, padding + height - 1) - padding);
    const std::span<Pixel> to = page.Row(place.y + y).subspan(place.x, width + 2 * padding);
    std::ranges::fill(to.first(padding), from.front());
    std::ranges::copy(from, to.subspan(padding).begin());
    std::ranges::fill(to.last(padding), from.back());
  }
}

Bytes WriteTable(const Sprites& sprites, const Packing& packing, std::uint32_t padding) {
  atlas_layout::Header header{.page_count = static_cast<std::uint32_t>(packing.pages.size()),
                              .sprite_count = static_cast<std::uint32_t>(sprites.size())};
  ByteWriter writer;
  writer.Write(header);
  writer.Append(BytesOf(packing.pages));
  std::string names;
  auto place = packing.places.begin();
  for (const auto& [name, sprite] : sprites) {
    writer.Write(atlas_layout::Record{
        static_cast<std::uint32_t>(header.RecordOffset(sprites.size()) + names.size()),
        static_cast<std::uint32_t>(name.size()),
        place->page,
        {place->x + padding, place->y + padding, sprite.image.Size().width, sprite.image.Size().height},
        sprite.choices.pivot,
        sprite.choices.border});
    names += name;
    ++place;
  }
  writer.Append(AsBytes(names));
  header.file_size = static_cast<std::uint32_t>(writer.Size());
  writer.Overwrite(0, header);
  return writer.Take();
}

class AtlasImporter final : public Importer {
 public:
  StepInfo Info() const override {
    return {.name = "atlas", .version = 2, .libraries = ImageLibraryVersions(), .settings = SpriteSettings()};
  }
  bool CanImport(std::string_view extension) const override { return extension == "atlas"; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const Recipe recipe, ParseRecipe(AsText(context.Source()), context));
    GALLEY_ASSIGN(const Sprites sprites, ReadSprites(context, recipe));
    std::vector<Extent> rectangles;
    for (const auto& [name, sprite] : sprites)
      rectangles.push_back(
          {sprite.image.Size().width + 2 * recipe.padding, sprite.image.Size().height + 2 * recipe.padding});
    const Packing packing = PackRectangles(rectangles, recipe.page_size);

    ImportedAsset table{.kind = Kind(AtlasView::kKind),
                        .product = WriteTable(sprites, packing, recipe.padding)};
    for (std::size_t number = 0; number < packing.pages.size(); ++number) {
      Image page(packing.pages[number]);
      std::ranges::fill(page.Pixels(), 0);
      auto place = packing.places.begin();
      for (auto sprite = sprites.begin(); sprite != sprites.end(); ++sprite, ++place) {
        if (place->page == number) Paste(sprite->second.image, *place, recipe.padding, page);
      }
      GALLEY_ASSIGN(ImportedAsset texture, EmbeddedTexture(fmt::format("page{}", number), ToImageFile(page)));
      table.references.push_back(
          {.kind = texture.kind,
           .name = texture.name,
           .request = ToSettings(
               {.usage = TextureUsage::kUi, .wraps_u = false, .wraps_v = false, .is_exact = true})});
      context.Add(std::move(texture));
    }
    context.Add(std::move(table));
    return {};
  }
};

}  // namespace

std::unique_ptr<Importer> MakeImporter() {
  return std::make_unique<AtlasImporter>();
}

}  // namespace galley::atlas
