#include "kinds/mesh/gltf/samplers.h"

#include <utility>

namespace galley::mesh::gltf {
namespace {

constexpr std::uint64_t kRepeat = 10497;
constexpr std::uint64_t kClampToEdge = 33071;
constexpr std::uint64_t kMirroredRepeat = 33648;

constexpr std::uint64_t kNearest = 9728;
constexpr std::uint64_t kLinear = 9729;
constexpr std::uint64_t kNearestMipmapNearest = 9984;
constexpr std::uint64_t kLinearMipmapNearest = 9985;
constexpr std::uint64_t kNearestMipmapLinear = 9986;
constexpr std::uint64_t kLinearMipmapLinear = 9987;

TextureWrap ReadWrap(const Json& json) {
  const std::uint64_t wrap = json.Whole(kRepeat);
  if (wrap == kClampToEdge) return TextureWrap::kClamp;
  if (wrap == kMirroredRepeat) return TextureWrap::kMirror;
  if (wrap != kRepeat) json.Reject("is not a wrap mode of glTF");
  return TextureWrap::kRepeat;
}

std::pair<TextureFilter, MipFilter> ReadFilter(const Json& json) {
  switch (json.Whole(kLinearMipmapLinear)) {
    case kNearest:
      return {TextureFilter::kNearest, MipFilter::kNone};
    case kLinear:
      return {TextureFilter::kLinear, MipFilter::kNone};
    case kNearestMipmapNearest:
      return {TextureFilter::kNearest, MipFilter::kNearest};
    case kLinearMipmapNearest:
      return {TextureFilter::kLinear, MipFilter::kNearest};
    case kNearestMipmapLinear:
      return {TextureFilter::kNearest, MipFilter::kLinear};
    case kLinearMipmapLinear:
      break;
    default:
      json.Reject("is not a filter of glTF");
  }
  return {TextureFilter::kLinear, MipFilter::kLinear};
}

}  // namespace

TextureSampler ReadSampler(const Json& json) {
  const auto [min_filter, mip_filter] = ReadFilter(json["minFilter"]);
  return {ReadWrap(json["wrapS"]), ReadWrap(json["wrapT"]), ReadFilter(json["magFilter"]).first, min_filter,
          mip_filter};
}

}  // namespace galley::mesh::gltf
