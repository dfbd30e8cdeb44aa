#include "kinds/mesh/import/map_roles.h"

#include <algorithm>

#include "base/text.h"

namespace galley::mesh {
namespace {

constexpr Omission kSecondMapInRole{Omission::Weight::kNote,
                                    "these maps are left out, because another map of their material does the "
                                    "same job",
                                    "combine the two maps into one, or remove one of them"};

/// Exporters put normal maps in the bump slot far more often than heights, so only a plain name says height.
bool IsNamedAsHeight(std::string_view name) {
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(WordsOfName(name),
                               [&](std::string_view word) { return AsciiLower(word).starts_with(start); });
  };
  return (has("bump") || has("height") || has("displace") || (has("disp") && !has("display"))) &&
         !has("normal");
}

/// Gives the map in `slot` the role `role`. If another map has that role, it drops this one and returns
/// false.
bool MoveToRole(SourceMaterial& material, std::size_t slot, const char* role, const SourcePictures& pictures,
                Omissions& omissions) {
  const std::optional<std::size_t> holder = material.SlotOf(role);
  if (!holder) {
    material.canonical.textures[slot].role = role;
    return true;
  }
  if (!pictures.AreSame(material.images[*holder], material.images[slot]))
    omissions.Add(kSecondMapInRole, pictures.NameOf(material.images[slot]));
  material.Unbind(slot);
  return false;
}

void ResolveOpacity(SourceMaterial& material, SourcePictures& pictures) {
  std::optional<bool> is_base_opaque;
  bool has_own_map = false;
  for (const char* role : {texture_role::kOpacity, source_role::kTransparency}) {
    const std::optional<std::size_t> slot = material.SlotOf(role);
    const std::optional<std::size_t> base = material.SlotOf(texture_role::kBaseColor);
    if (!slot) continue;
    if (base && pictures.AreSame(material.images[*base], material.images[*slot])) {
      const Result<PictureTraits>& traits = pictures.Traits(material.images[*base]);
      is_base_opaque = traits && traits->is_opaque;
      material.Unbind(*slot);
    } else {
      has_own_map = true;
    }
  }
  if (!has_own_map && !is_base_opaque) return;
  CanonicalMaterial& canonical = material.canonical;
  if (!has_own_map && is_base_opaque.value_or(false) && canonical.factors.base_color[3] >= 1) {
    canonical.alpha_mode = AlphaMode::kOpaque;
  } else if (canonical.alpha_mode == AlphaMode::kOpaque) {
    canonical.alpha_mode = AlphaMode::kBlend;
  }
}

}  // namespace

void ResolveBumpAndOpacity(SourceMaterial& material, SourcePictures& pictures, Omissions& omissions) {
  while (const std::optional<std::size_t> slot = material.SlotOf(source_role::kBump)) {
    const std::size_t image = material.images[*slot];
    const Result<PictureTraits>& traits = pictures.Traits(image);
    const bool is_normal_map = traits ? traits->is_normal_map : !IsNamedAsHeight(pictures.NameOf(image));
    MoveToRole(material, *slot, is_normal_map ? texture_role::kNormal : texture_role::kHeight, pictures,
               omissions);
  }
  ResolveOpacity(material, pictures);
}

std::vector<TextureRequest> ResolveChannels(SourceMaterial& material, SourcePictures& pictures,
                                            Omissions& omissions) {
  std::vector<std::string_view> inverted_roles;
  for (const auto& [from, to] : {std::pair(source_role::kGlossiness, texture_role::kRoughness),
                                 std::pair(source_role::kTransparency, texture_role::kOpacity)}) {
    while (const std::optional<std::size_t> slot = material.SlotOf(from)) {
      if (MoveToRole(material, *slot, to, pictures, omissions)) inverted_roles.emplace_back(to);
    }
  }

  std::vector<TextureRequest> requests;
  for (std::size_t slot = 0; slot < material.images.size(); ++slot) {
    const TextureBinding& binding = material.canonical.textures[slot];
    TextureRequest& request = requests.emplace_back(RequestFor(binding, material.canonical));
    request.ignores_profile = material.canonical.ignores_profiles;
    if (std::ranges::count(inverted_roles, binding.role) > 0) request.channel = DataChannel::kInverted;
    request.is_opengl = material.has_opengl_normals && request.usage == TextureUsage::kNormal;
    if (binding.role != texture_role::kOpacity) continue;
    // Alpha is opacity even in a transparency slot, where tools connect its inverse.
    const Result<PictureTraits>& traits = pictures.Traits(material.images[slot]);
    if (traits && traits->has_mask_in_alpha) request.channel = DataChannel::kAlpha;
  }
  return requests;
}

}  // namespace galley::mesh
