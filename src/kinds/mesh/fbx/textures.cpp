#include "kinds/mesh/fbx/textures.h"

#include <numbers>

#include "base/base64.h"
#include "base/text.h"
#include "geometry/euler.h"

namespace galley::mesh::fbx {
namespace {

constexpr Omission kTextureLayers{Omission::Weight::kWarning,
                                  "these textures have several layers, and only the bottom one is read",
                                  "bake the layers into one picture"};
constexpr Omission kComputedMaps{
    Omission::Weight::kWarning,
    "these maps are computed by a shader, and only a picture that goes into one is read",
    "bake each of them into a picture"};

/// Returns the path of a texture's or a video's picture, as the file has it.
std::string PathOf(const Object& object) {
  for (const std::string_view key : {"RelativeFilename", "FileName", "Filename"}) {
    const Record& path = object.record->Child(key);
    if (!path.Text().empty()) return Unescaped(path.Text(), path.syntax);
  }
  return {};
}

/// Pictures of one name from different folders can share a relative path, so the whole path tells them apart.
std::string WholePathOf(const Object& object) {
  const std::string_view key = object.type == "Video" ? "Filename" : "FileName";
  const std::string_view path = object.record->Child(key).Text();
  return path.empty() ? PathOf(object) : std::string(path);
}

bool HasContent(const Object& video) {
  return !video.record->Child("Content").Text().empty();
}

float FiniteOr(double number, float fallback) {
  return FitsFloat(number) ? static_cast<float>(number) + 0.0F : fallback;
}

/// FBX scales and then turns UVs, each about a pivot, and then moves them, with the origin at the bottom
/// left.
UvTransform TransformOf(const Object& texture, const Document& document) {
  const Properties& given = texture.properties;
  const Record& old_offset = texture.record->Child("ModelUVTranslation");
  const Record& old_scale = texture.record->Child("ModelUVScaling");
  const Vector offset = given.Triple("Translation", {old_offset.At(0).Real(), old_offset.At(1).Real()});
  Vector scale = given.Triple("Scaling", {1, 1, 1});
  if (old_scale && given.FindOwn("Scaling") == nullptr)
    scale = {old_scale.At(0).Real(), old_scale.At(1).Real()};
  double degrees = given.Triple("Rotation").z;
  // Blender writes the reciprocal of its scale, and the opposite of its angle, in radians.
  if (document.IsFromBlender()) {
    scale = {1 / scale.x, 1 / scale.y};
    degrees *= -180 / std::numbers::pi;
  }

  // The canonical origin is the top left corner, which is (0, 1) here, and its V runs the other way.
  const Vector scaling_pivot = given.Triple("TextureScalingPivot");
  const Vector rotation_pivot = given.Triple("TextureRotationPivot");
  const Vector scaled = Times(Vector{0, 1, 0} - scaling_pivot, scale) + scaling_pivot;
  const Affine turn = ToAffine({.rotation = Narrow(FromEuler({0, 0, degrees}))});
  const Vector origin = turn.Direction(scaled - rotation_pivot) + rotation_pivot + offset;
  return {{FiniteOr(origin.x, 0), FiniteOr(1 - origin.y, 0)},
          {FiniteOr(scale.x, 1), FiniteOr(scale.y, 1)},
          FiniteOr(degrees * (std::numbers::pi / 180), 0)};
}

/// True if one of 3ds Max's shader nodes gives its input as it is.
bool PassesThrough(const Object& node, std::string_view input) {
  if (input.ends_with("|sourceMap"))
    return node.properties.Integer("3dsMax|parameters|outputChannelIndex", 0) == 0;
  return input.ends_with("|normal_map") || input.ends_with("|bump_map") ||
         input.ends_with("|bump_map.shader");
}

/// True if one of 3ds Max's shader nodes that loads a picture also moves or tiles it.
bool MovesPicture(const Object& node) {
  return std::ranges::any_of(node.properties.Own(), [](const Property& property) {
    const std::string name = AsciiLower(property.name);
    if (name.ends_with("scale") || name.ends_with("|tiling")) return property.Triple() != Vector{1, 1, 1};
    return (name.ends_with("offset") || name.ends_with("|rotate") || name.ends_with("|randomize")) &&
           !property.IsOff();
  });
}

}  // namespace

Maps::Maps(const Document& document, ModelBuilder& model) : document_(document), model_(model) {
  for (const Object* video : document.All("Video")) {
    if (HasContent(*video)) embedded_by_path_.emplace(WholePathOf(*video), video);
  }
}

std::optional<Map> Maps::Read(const Object& texture) {
  std::set<const Object*> seen;
  return Search(texture, seen);
}

std::optional<Map> Maps::Search(const Object& texture, std::set<const Object*>& seen) {
  constexpr std::size_t kMostNodes = 200;
  if (seen.size() == kMostNodes || !seen.insert(&texture).second) return std::nullopt;
  if (texture.type == "LayeredTexture") {
    const std::vector<const Object*> layers = texture.Sources("Texture");
    if (layers.size() > 1) model_.Report(kTextureLayers, texture.name);
    return layers.empty() ? std::nullopt : Search(*layers.front(), seen);
  }
  if (const std::optional<std::size_t> image = ImageOf(texture)) return ReadSampling(texture, *image);
  return ReadShaderNode(texture, seen);
}

std::optional<Map> Maps::ReadShaderNode(const Object& node, std::set<const Object*>& seen) {
  for (const Property& property : node.properties.Own()) {
    if (property.text.empty() || !AsciiLower(property.name).ends_with("|filename")) continue;
    if (MovesPicture(node)) model_.Report(kComputedMaps, node.name);
    return Map{OutsideImage(property.text)};
  }
  for (const auto& [input, property] : node.sources) {
    const std::optional<Map> map = IsTexture(*input) ? Search(*input, seen) : std::nullopt;
    if (!map) continue;
    if (!PassesThrough(node, property))
      model_.Report(kComputedMaps, node.name.empty() ? input->name : node.name);
    return map;
  }
  if (!node.name.empty()) model_.Report(kComputedMaps, node.name);
  return std::nullopt;
}

Map Maps::ReadSampling(const Object& texture, std::size_t image) const {
  constexpr std::int64_t kModulate = 2;
  texture.MarkAsUsed();
  const Properties& given = texture.properties;
  const auto wrap = [&](std::string_view name) {
    return given.Integer(name, 0) == 0 ? TextureWrap::kRepeat : TextureWrap::kClamp;
  };
  if (const Property* alpha = given.FindOwn("Texture alpha")) alpha->is_read = alpha->numbers[0] == 1;
  // Softimage writes the whole picture as a crop from 0 to its width and from 0 to its height.
  if (const Record& crop = texture.record->Child("Cropping"))
    crop.is_read = crop.At(0).Real() == 0 && crop.At(2).Real() == 0;
  const bool modulates = given.Integer("CurrentTextureBlendMode", 0) == kModulate;
  return {image,
          TransformOf(texture, document_),
          {wrap("WrapModeU"), wrap("WrapModeV")},
          given.Text("UVSet"),
          modulates || document_.GetWriter() == Writer::kTintsMaps};
}

/// Of several videos of one picture, a file gives only one the content.
std::optional<std::size_t> Maps::ImageOf(const Object& texture) {
  std::vector<const Object*> holders = texture.Sources("Video");
  if (!holders.empty() && HasContent(*holders.front())) return EmbeddedImage(*holders.front());
  holders.insert(holders.begin(), &texture);
  for (const Object* holder : holders) {
    const auto embedded = embedded_by_path_.find(WholePathOf(*holder));
    if (embedded != embedded_by_path_.end() && !embedded->first.empty())
      return EmbeddedImage(*embedded->second);
  }
  for (const Object* holder : holders) {
    if (const std::string path = PathOf(*holder); !path.empty()) return OutsideImage(path);
  }
  return std::nullopt;
}

std::size_t Maps::OutsideImage(std::string_view path) {
  return outside_images_.IndexOf(classic::DecodePath(path, "the FBX file", model_));
}

std::size_t Maps::EmbeddedImage(const Object& video) {
  if (const auto known = embedded_images_.find(&video); known != embedded_images_.end()) return known->second;
  const Record& content = video.record->Child("Content");
  ByteSpan file = AsBytes(content.Text());
  if (content.syntax == Syntax::kText || content.At(1)) {
    // Content may come in pieces. If one is damaged, so is the picture, which is reported when it is read.
    Bytes& joined = decoded_.emplace_back();
    ValueCursor pieces = content.Values();
    while (const Value piece = pieces.Next()) {
      const Bytes bytes = content.syntax == Syntax::kText ? DecodeBase64(piece.bytes).value_or(Bytes())
                                                          : Bytes(piece.bytes.begin(), piece.bytes.end());
      joined.insert(joined.end(), bytes.begin(), bytes.end());
    }
    file = joined;
  }
  // Some exporters embed a picture again for each texture that uses it.
  const auto first = embedded_by_path_.find(WholePathOf(video));
  if (first->second != &video && first->second->record->Child("Content").values == content.values)
    return embedded_images_[&video] = EmbeddedImage(*first->second);
  const std::string path = PathOf(video);
  return embedded_images_[&video] =
             model_.AddImage({.name = path.substr(path.find_last_of("/\\") + 1), .embedded = file});
}

bool IsTexture(const Object& object) {
  return object.type == "Texture" || object.type == "LayeredTexture";
}

void AddSampledUvSets(const Object& owner, std::vector<std::string_view>& names) {
  for (const auto& [texture, property] : owner.sources) {
    if (!IsTexture(*texture)) continue;
    const std::vector<const Object*> layers = texture->Sources("Texture");
    names.push_back((layers.empty() ? texture : layers.front())->properties.Text("UVSet"));
  }
}

}  // namespace galley::mesh::fbx
