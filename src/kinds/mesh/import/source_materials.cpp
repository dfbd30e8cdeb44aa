#include "kinds/mesh/import/source_materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/try.h"
#include "kinds/material/packing_setting.h"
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

std::string DescribeEmbedded(const std::string& name) {
  return fmt::format("the embedded image \"{}\"", name);
}

/// An image that cannot be read is left out. References to it then get a placeholder, as for a missing file.
void AddImage(ImportContext& context, const std::string& name, ByteSpan file) {
  if (Result<ImportedAsset> texture = EmbeddedTexture(name, file)) {
    context.Add(*std::move(texture));
  } else {
    context.Warn(DescribeEmbedded(name) + " cannot be read: " + texture.GetError().message,
                 "save the image as PNG or JPEG, then export the model again");
  }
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

/// A model's own images, followed by those that were converted from specular-glossiness.
class ModelMapFiles final : public MapFiles {
 public:
  ModelMapFiles(SourcePictures& pictures, std::size_t own_count, std::span<const MadeMap> converted)
      : pictures_(pictures), own_count_(own_count), converted_(converted) {}

  Result<ByteSpan> File(std::size_t image) override {
    if (image < own_count_) return pictures_.File(image);
    return ByteSpan(converted_[image - own_count_].file);
  }

  bool AreSame(std::size_t first, std::size_t second) const override {
    return std::max(first, second) < own_count_ ? pictures_.AreSame(first, second) : first == second;
  }

 private:
  SourcePictures& pictures_;
  std::size_t own_count_;
  std::span<const MadeMap> converted_;
};

/// The pictures of the materials that the model keeps, by the index of the material.
using MapUses = std::map<std::size_t, std::vector<MapUse>>;

/// Packs each material that is in `uses`, and appends the new maps to `made`. Returns the images that no
/// material needs any longer.
Result<std::set<std::size_t>> PackMaterials(ImportContext& context, std::span<SourceMaterial> materials,
                                            std::span<const std::string> names, MapUses& uses,
                                            SourcePictures& pictures, std::size_t own_count,
                                            std::vector<MadeMap>& made) {
  ModelMapFiles files(pictures, own_count, made);
  MapPacker packer(context, files, own_count + made.size());
  std::set<std::size_t> replaced;
  for (const std::size_t i : InOrderOfName(names)) {
    if (!uses.contains(i)) continue;
    std::vector<std::size_t>& images = materials[i].images;
    replaced.insert(images.begin(), images.end());
    GALLEY_TRY(packer.Pack(materials[i].canonical, uses[i], names[i]));
    images.resize(uses[i].size());
    std::ranges::transform(uses[i], images.begin(), &MapUse::image);
  }
  std::ranges::move(packer.Finish(), std::back_inserter(made));
  for (const SourceMaterial& material : materials) {
    for (const std::size_t image : material.images) replaced.erase(image);
  }
  return replaced;
}

/// Adds the embedded images and the made ones, except for those in `replaced`. The made ones are named last,
/// so that they never rename an embedded image.
void AddImages(ImportContext& context, std::span<const SourceImage> images, std::vector<MadeMap> made,
               const std::set<std::size_t>& replaced, std::map<std::size_t, std::string>& image_names) {
  std::vector<std::string> names;
  names.reserve(image_names.size() + made.size());
  for (const auto& [index, name] : image_names) {
    names.push_back(name);
    if (!replaced.contains(index)) AddImage(context, name, images[index].embedded.value_or(ByteSpan{}));
  }
  const std::size_t first_name = names.size();
  for (const MadeMap& map : made) names.push_back(map.name);
  names = UniqueNames(std::move(names), "image");
  for (std::size_t i = 0; i < made.size(); ++i) {
    if (replaced.contains(images.size() + i)) continue;
    image_names[images.size() + i] = names[first_name + i];
    AddImage(context, names[first_name + i], std::exchange(made[i].file, {}));
  }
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
  for (const auto& [index, name] : image_names) {
    if (const Status fits = CheckEmbeddedLimits(images[index].embedded.value_or(ByteSpan{}), context); !fits)
      return Within(DescribeEmbedded(name), fits.GetError());
  }

  GALLEY_ASSIGN(const auto chosen, ChosenMaterials(context, replacements, names));
  SpecularGlossinessConverter converter(context, pictures, omissions, images.size());
  MapUses maps;
  for (const std::size_t i : InOrderOfName(names)) {
    if (chosen.contains(names[i])) continue;
    if (materials[i].specular_glossiness) GALLEY_TRY(converter.Convert(materials[i], names[i]));
    const std::vector<TextureRequest> requests = ResolveChannels(materials[i], pictures, omissions);
    std::ranges::transform(materials[i].images, requests, std::back_inserter(maps[i]),
                           [](std::size_t image, const TextureRequest& request) {
                             return MapUse{image, request};
                           });
  }
  std::vector<MadeMap> made = converter.TakeMaps();
  std::set<std::size_t> replaced;
  if (ReadSettings<PackingSetting>(context.GetSettings()).pack_maps) {
    GALLEY_ASSIGN(replaced, PackMaterials(context, materials, names, maps, pictures, images.size(), made));
  }
  AddImages(context, images, std::move(made), replaced, image_names);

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
    ImportedAsset asset{.kind = Kind(kMaterialKind), .name = names[i], .product = Pack(material.canonical)};
    for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
      Reference& reference = asset.references.emplace_back(
          Reference{.kind = Kind(kTextureKind), .request = ToSettings(maps[i][slot].request)});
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
