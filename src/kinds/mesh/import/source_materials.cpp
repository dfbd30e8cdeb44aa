#include "kinds/mesh/import/source_materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/import/unique_names.h"
#include "kinds/texture/canonical.h"

namespace galley::mesh {
namespace {

/// The final name of each embedded image that is in use, by its index.
std::map<std::size_t, std::string> NameImages(std::span<const SourceMaterial> materials,
                                              std::span<const std::string> material_names,
                                              std::span<const SourceImage> images) {
  // Materials are taken in order of name, so that reordering them in the file renames no image.
  std::map<std::string_view, const SourceMaterial*> by_name;
  for (std::size_t i = 0; i < materials.size(); ++i) by_name[material_names[i]] = &materials[i];

  std::map<std::size_t, std::string> names;
  std::vector<std::string*> in_order_of_use;
  std::vector<std::string> wanted;
  for (const auto& [material_name, material] : by_name) {
    for (std::size_t slot = 0; slot < material->images.size(); ++slot) {
      const std::size_t index = material->images[slot];
      const SourceImage& image = images[index];
      if (!image.embedded || names.contains(index)) continue;
      in_order_of_use.push_back(&names[index]);
      const std::string& role = material->canonical.textures[slot].role;
      wanted.push_back(image.name.empty() ? fmt::format("{}.{}", material_name, role) : image.name);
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

}  // namespace

Result<std::vector<MaterialUse>> AddMaterials(ImportContext& context,
                                              std::span<const SourceMaterial> materials,
                                              std::span<const SourceImage> images,
                                              const Settings& replacements) {
  std::vector<std::string> names;
  for (const SourceMaterial& material : materials) names.push_back(material.name);
  names = UniqueNames(std::move(names), "material");

  const std::map<std::size_t, std::string> image_names = NameImages(materials, names, images);
  for (const auto& [index, name] : image_names)
    GALLEY_TRY(AddImage(context, name, images[index].embedded.value_or(ByteSpan{})));

  GALLEY_ASSIGN(const auto chosen, ChosenMaterials(context, replacements, names));
  std::vector<MaterialUse> uses;
  for (std::size_t i = 0; i < materials.size(); ++i) {
    if (const auto replacement = chosen.find(names[i]); replacement != chosen.end()) {
      uses.push_back({names[i], replacement->second});
      continue;
    }
    const SourceMaterial& material = materials[i];
    ImportedAsset asset{.kind = Kind(kMaterialKind), .name = names[i], .product = Pack(material.canonical)};
    for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
      const SourceImage& image = images[material.images[slot]];
      asset.references.push_back(
          {.kind = Kind(kTextureKind),
           .path = image.embedded ? std::string() : image.path,
           .name = image.embedded ? image_names.at(material.images[slot]) : std::string(),
           .search = image.search,
           .request = ToSettings(RequestFor(material.canonical.textures[slot], material.canonical))});
    }
    context.Add(std::move(asset));
    uses.push_back({names[i], {.kind = Kind(kMaterialKind), .name = names[i]}});
  }
  return uses;
}

}  // namespace galley::mesh
