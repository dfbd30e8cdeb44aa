#include "kinds/material/map_packing.h"

#include <fmt/format.h>

#include <cassert>

#include "base/hash.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/texture/composition.h"

namespace galley {
namespace {

/// One binding can stand for both only if it also wraps as both do.
bool CanShareBinding(const TextureBinding& a, const TextureBinding& b) {
  return LieAlike(a, b) && a.sampler.wrap_u == b.sampler.wrap_u && a.sampler.wrap_v == b.sampler.wrap_v;
}

std::string FirstFewOf(const std::set<std::string>& names) {
  constexpr std::size_t kMostNamed = 5;
  const std::vector<std::string> all(names.begin(), names.end());
  const std::size_t named = std::min(all.size(), kMostNamed);
  return ValidUtf8(fmt::format("{}{}", fmt::join(std::span(all).first(named), ", "),
                               named < all.size() ? fmt::format(", and {} more", all.size() - named) : ""));
}

}  // namespace

bool LieAlike(const TextureBinding& a, const TextureBinding& b) {
  return a.uv_set == b.uv_set && a.transform.offset == b.transform.offset &&
         a.transform.scale == b.transform.scale && a.transform.rotation == b.transform.rotation;
}

Magnification MagnificationOf(const TextureSampler& sampler) {
  return {{sampler.wrap_u == TextureWrap::kRepeat, sampler.wrap_v == TextureWrap::kRepeat},
          sampler.mag_filter == TextureFilter::kNearest};
}

/// The channel `from` of the map in `slot` goes into the channel `to` of a packed map.
struct MapPacker::Part {
  std::size_t slot = 0;
  std::size_t from = 0;
  std::size_t to = 0;
};

/// The material that is being packed.
struct MapPacker::Job {
  CanonicalMaterial& material;
  std::vector<MapUse>& uses;
  const std::string& name;

  const TextureBinding& BindingOf(const Part& part) const { return material.textures[part.slot]; }

  std::optional<std::size_t> SlotOf(std::string_view role) const {
    const auto found = std::ranges::find(material.textures, role, &TextureBinding::role);
    if (found == material.textures.end()) return std::nullopt;
    return static_cast<std::size_t>(found - material.textures.begin());
  }

  /// Adds nothing if the material has no map of that role.
  void AddPart(std::string_view role, std::size_t from, std::size_t to, std::vector<Part>& parts) const {
    if (const std::optional<std::size_t> slot = SlotOf(role))
      parts.push_back({*slot, uses[*slot].request.channel == DataChannel::kAlpha ? 3 : from, to});
  }

  bool HaveOneBinding(std::span<const Part> parts) const {
    return std::ranges::all_of(
        parts, [&](const Part& part) { return CanShareBinding(BindingOf(part), BindingOf(parts.front())); });
  }

  /// Names a map for a message.
  std::string Describe(std::string_view role) const {
    return name.empty() ? std::string(role) : fmt::format(R"({} of "{}")", role, name);
  }

  void Remove(std::string_view role) {
    while (const std::optional<std::size_t> slot = SlotOf(role)) {
      material.textures.erase(material.textures.begin() + static_cast<std::ptrdiff_t>(*slot));
      uses.erase(uses.begin() + static_cast<std::ptrdiff_t>(*slot));
    }
  }

  /// Gives `role` that image, in place of any that it has.
  void Bind(TextureBinding binding, const char* role, std::size_t image) {
    Remove(role);
    binding.role = role;
    uses.push_back({image, RequestFor(binding, material)});
    material.textures.push_back(std::move(binding));
  }
};

Result<std::size_t> MapPacker::MixParts(const Job& job, std::span<const Part> parts, const char* role) {
  Bytes key(AsBytes(role).begin(), AsBytes(role).end());
  std::map<std::size_t, ByteSpan> files;
  for (const Part& part : parts) {
    const MapUse& use = job.uses[part.slot];
    GALLEY_ASSIGN(files[part.slot], files_.File(use.image));
    const Magnification magnification = MagnificationOf(job.BindingOf(part).sampler);
    const Bytes more = galley::Pack(Hash::Of(files[part.slot]), part.from, part.to, use.request.channel,
                                    magnification.wraps.u, magnification.wraps.v, magnification.is_nearest);
    key.insert(key.end(), more.begin(), more.end());
  }
  if (const auto known = made_.find(key); known != made_.end()) return known->second;

  ChannelMix mix{.is_color = std::string_view(role) == texture_role::kBaseColor};
  std::map<std::size_t, InputPicture> pictures;
  for (const Part& part : parts) {
    const TextureRequest& request = job.uses[part.slot].request;
    if (!pictures.contains(part.slot)) {
      const PictureReading reading{.is_color = job.BindingOf(part).role == texture_role::kBaseColor,
                                   .applies_profile = !request.ignores_profile};
      GALLEY_ASSIGN(const PictureFile file, PictureFile::Open(files[part.slot], {}, context_));
      GALLEY_ASSIGN(pictures[part.slot], InputPicture::Decode(file, reading, context_));
    }
    const InputPicture& picture = pictures[part.slot];
    // As in a picture that cooks by itself, an alpha of zero everywhere stands for none.
    if (part.from == 3 && picture.Survey().IsAlways(3, 0)) continue;
    mix.terms.push_back({picture, part.from, part.to, request.channel == DataChannel::kInverted,
                         MagnificationOf(job.BindingOf(part).sampler)});
  }
  GALLEY_ASSIGN(Bytes file, MixChannels(mix, context_));
  maps_.push_back(
      {fmt::format("{}{}packed_{}", job.name, job.name.empty() ? "" : ".", role), std::move(file)});
  return made_[key] = first_image_ + maps_.size() - 1;
}

Result<std::optional<std::size_t>> MapPacker::MakeMap(const Job& job, std::span<const Part> parts,
                                                      const char* role) {
  const Result<std::size_t> image = MixParts(job, parts, role);
  if (image) return std::optional(*image);
  const Error& error = image.GetError();
  if (error.code != ErrorCode::kInvalid && error.code != ErrorCode::kUnsupported &&
      error.code != ErrorCode::kNotFound)
    return error;
  for (const Part& part : parts) unreadable_[error.message].insert(job.Describe(job.BindingOf(part).role));
  return std::optional<std::size_t>();
}

Status MapPacker::PackFinish(Job& job) {
  using namespace texture_role;
  std::vector<Part> parts;
  job.AddPart(kRoughness, 0, 1, parts);
  job.AddPart(kMetallic, 0, 2, parts);
  const bool has_separate_maps = !parts.empty();
  job.AddPart(kMetallicRoughness, 1, 1, parts);
  job.AddPart(kMetallicRoughness, 2, 2, parts);
  if (parts.empty()) return {};
  if (!job.HaveOneBinding(parts)) {
    for (const Part& part : parts) lying_apart_.insert(job.Describe(job.BindingOf(part).role));
    return {};
  }

  const TextureBinding lead = job.BindingOf(parts.front());
  std::optional<TextureBinding> occlusion;
  if (const std::optional<std::size_t> slot = job.SlotOf(kOcclusion)) {
    if (!has_separate_maps && files_.AreSame(job.uses[*slot].image, job.uses[parts.front().slot].image))
      return {};
    if (LieAlike(job.material.textures[*slot], lead)) {
      occlusion = job.material.textures[*slot];
      job.AddPart(kOcclusion, 0, 0, parts);
    } else {
      own_occlusion_.insert(job.Describe(kOcclusion));
    }
  }
  if (!has_separate_maps && !occlusion) return {};

  GALLEY_ASSIGN(const std::optional<std::size_t> image, MakeMap(job, parts, kMetallicRoughness));
  if (!image) return {};
  job.Remove(kRoughness);
  job.Remove(kMetallic);
  job.Bind(lead, kMetallicRoughness, *image);
  if (occlusion) job.Bind(*occlusion, kOcclusion, *image);
  return {};
}

Status MapPacker::PackOpacity(Job& job) {
  using namespace texture_role;
  // An opaque material ignores its opacity.
  if (job.material.alpha_mode == AlphaMode::kOpaque) job.Remove(kOpacity);
  if (!job.SlotOf(kOpacity)) return {};
  std::vector<Part> parts;
  for (std::size_t channel = 0; channel < 4; ++channel) job.AddPart(kBaseColor, channel, channel, parts);
  job.AddPart(kOpacity, 0, 3, parts);
  if (!job.HaveOneBinding(parts)) {
    lying_apart_.insert(job.Describe(kOpacity));
    return {};
  }
  GALLEY_ASSIGN(const std::optional<std::size_t> image, MakeMap(job, parts, kBaseColor));
  if (!image) return {};
  job.Bind(job.BindingOf(parts.front()), kBaseColor, *image);
  job.Remove(kOpacity);
  return {};
}

Status MapPacker::Pack(CanonicalMaterial& material, std::vector<MapUse>& uses, const std::string& name) {
  assert(uses.size() == material.textures.size());
  Job job{material, uses, name};
  GALLEY_TRY(PackOpacity(job));
  return PackFinish(job);
}

std::vector<MadeMap> MapPacker::Finish() {
  if (!lying_apart_.empty()) {
    context_.Warn(
        "these maps are not packed, because they differ in UV set, transform or wrapping from the map "
        "that they would share a texture with: " +
            FirstFewOf(lying_apart_),
        "map metallic as roughness is mapped, and opacity as the base colour is");
  }
  if (!own_occlusion_.empty()) {
    context_.Note(
        "these maps keep a texture of their own, because they differ in UV set or transform from "
        "metalness and roughness: " +
            FirstFewOf(own_occlusion_),
        {});
  }
  for (const auto& [fault, maps] : unreadable_) {
    context_.Warn(fmt::format("these maps are not packed, because one cannot be read ({}): {}", fault,
                              FirstFewOf(maps)),
                  "give each of them an image file of its own");
  }
  return std::move(maps_);
}

}  // namespace galley
