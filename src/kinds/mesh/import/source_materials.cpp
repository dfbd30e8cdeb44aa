#include "kinds/mesh/import/source_materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/map_roles.h"
#include "kinds/mesh/import/specular_glossiness.h"
#include "kinds/mesh/import/unique_names.h"
#include "kinds/texture/canonical.h"

namespace galley::mesh {
namespace {

/// Returns the indices of `names` in order of name. Materials are taken so, in order that moving them within
/// the file renames no image.
std::vector<std::size_t> InOrderOfName(std::span<const std::string> names) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) -> const std::string& { return names[i]; });
  return order;
}

/// The final name of each embedded image that is in use, by its index.
std::map<std::size_t, std::string> NameImages(std::span<const SourceMaterial> materials,
                                              std::span<const std::string> material_names,
                                              std::span<const SourceImage> images) {
  std::map<std::size_t, std::string> names;
  std::vector<std::string*> in_order_of_use;
  std::vector<std::string> wanted;
  for (const std::size_t i : InOrderOfName(material_names)) {
    const SourceMaterial& material = materials[i];
    for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
      const std::size_t index = material.images[slot];
      const SourceImage& image = images[index];
      if (!image.embedded || names.contains(index)) continue;
      in_order_of_use.push_back(&names[index]);
      const std::string& role = material.canonical.textures[slot].role;
      wanted.push_back(image.name.empty() ? fmt::format("{}.{}", material_names[i], role) : image.name);
    }
  }
  wanted = UniqueNames(std::move(wanted), "image");
  for (std::size_t i = 0; i < wanted.size(); ++i) *in_order_of_use[i] = std::move(wanted[i]);
  return names;
}

/// An image that cannot be read is left out. References to it then get a placeholder, as for a missing file.
Status AddImage(ImportContext& context, const std::string& name, ByteSpan file) {
  const std::string described = fmt::format("the embedded image \"{}\"", name);
  if (const Status fits = CheckEmbeddedLimits(file, context); !fits)
    return Within(described, fits.GetError());
  if (Result<ImportedAsset> texture = EmbeddedTexture(name, file)) {
    context.Add(*std::move(texture));
  } else {
    context.Warn(described + " cannot be read: " + texture.GetError().message,
                 "save the image as PNG or JPEG, then export the model again");
  }
  return {};
}

/// The materials that settings put in place of the model's own, by the names of their slots.
Result<std::map<std::string, Reference>> ChosenMaterials(ImportContext& context, const Settings& replacements,
                                                         std::span<const std::string> slots) {
  std::map<std::string, Reference> chosen;
  for (const auto& [slot, value] : replacements.values) {
    const std::string key = "materials." + slot;
    Result<Reference> reference = Reference::Parse(Kind(kMaterialKind), std::get<std::string>(value));
    if (!reference) return Within("the setting " + key, reference.GetError());
    chosen[slot] = *std::move(reference);
    if (std::ranges::count(slots, slot) > 0) continue;
    context.Warn(fmt::format(R"(the setting {} matches no material slot: the slots are "{}")", key,
                             fmt::join(slots, R"(", ")")),
                 fmt::format(R"(change it to "{}", or remove it)", Nearest(slot, slots)));
  }
  return chosen;
}

/// Adds the maps that conversions made. They are named last, so that they never rename an embedded image.
Status AddConvertedMaps(ImportContext& context, std::vector<ConvertedMap> maps, std::size_t first_image,
                        std::map<std::size_t, std::string>& image_names) {
  std::vector<std::string> names;
  names.reserve(image_names.size() + maps.size());
  for (const auto& [index, name] : image_names) names.push_back(name);
  const std::size_t first_name = names.size();
  for (const ConvertedMap& map : maps) names.push_back(map.name);
  names = UniqueNames(std::move(names), "image");
  for (std::size_t i = 0; i < maps.size(); ++i) {
    image_names[first_image + i] = names[first_name + i];
    GALLEY_TRY(AddImage(context, names[first_name + i], std::exchange(maps[i].file, {})));
  }
  return {};
}

}  // namespace

void SourceMaterial::Unbind(std::size_t slot) {
  assert(slot < images.size());
  canonical.textures.erase(canonical.textures.begin() + static_cast<std::ptrdiff_t>(slot));
  images.erase(images.begin() + static_cast<std::ptrdiff_t>(slot));
}

std::optional<std::size_t> SourceMaterial::SlotOf(std::string_view role) const {
  const auto found = std::ranges::find(canonical.textures, role, &TextureBinding::role);
  if (found == canonical.textures.end()) return std::nullopt;
  return static_cast<std::size_t>(found - canonical.textures.begin());
}

Result<std::vector<MaterialUse>> AddMaterials(ImportContext& context, std::vector<SourceMaterial> materials,
                                              std::span<const SourceImage> images,
                                              const Settings& replacements) {
  SourcePictures pictures(context, images);
  Omissions omissions;
  std::vector<std::string> names;
  for (SourceMaterial& material : materials) {
    names.push_back(material.name);
    ResolveBumpAndOpacity(material, pictures, omissions);
  }
  names = UniqueNames(std::move(names), "material");

  std::map<std::size_t, std::string> image_names = NameImages(materials, names, images);
  for (const auto& [index, name] : image_names)
    GALLEY_TRY(AddImage(context, name, images[index].embedded.value_or(ByteSpan{})));

  GALLEY_ASSIGN(const auto chosen, ChosenMaterials(context, replacements, names));
  SpecularGlossinessConverter converter(context, pictures, omissions, images.size());
  for (const std::size_t i : InOrderOfName(names)) {
    if (materials[i].specular_glossiness && !chosen.contains(names[i]))
      GALLEY_TRY(converter.Convert(materials[i], names[i]));
  }
  GALLEY_TRY(AddConvertedMaps(context, converter.TakeMaps(), images.size(), image_names));

  std::vector<MaterialUse> uses;
  for (std::size_t i = 0; i < materials.size(); ++i) {
    SourceMaterial& material = materials[i];
    MaterialUse& use =
        uses.emplace_back(MaterialUse{names[i], {.kind = Kind(kMaterialKind), .name = names[i]}});
    if (const std::optional<std::size_t> slot = material.SlotOf(texture_role::kNormal))
      use.normal_uv_set = material.canonical.textures[*slot].uv_set;
    if (const auto replacement = chosen.find(names[i]); replacement != chosen.end()) {
      use.reference = replacement->second;
      continue;
    }
    const std::vector<TextureRequest> requests = ResolveChannels(material, pictures, omissions);
    ImportedAsset asset{.kind = Kind(kMaterialKind), .name = names[i], .product = Pack(material.canonical)};
    for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
      Reference& reference = asset.references.emplace_back(
          Reference{.kind = Kind(kTextureKind), .request = ToSettings(requests[slot])});
      if (const auto own = image_names.find(material.images[slot]); own != image_names.end()) {
        reference.name = own->second;
      } else {
        reference.path = images[material.images[slot]].path;
        reference.search = images[material.images[slot]].search;
      }
    }
    context.Add(std::move(asset));
  }
  omissions.Report(context);
  return uses;
}

}  // namespace galley::mesh
