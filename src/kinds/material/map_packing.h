// Packs a material's separate maps into the textures that glTF's model has. docs/materials.md is its manual.
#pragma once

#include <map>
#include <set>

#include "kinds/material/canonical.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/input_picture.h"

namespace galley {

/// True if the two have the same UV set and transform.
bool LieAlike(const TextureBinding& a, const TextureBinding& b);

Magnification MagnificationOf(const TextureSampler& sampler);

/// The pictures that materials name, by index.
class MapFiles {
 public:
  virtual ~MapFiles() = default;

  /// The bytes last as long as this object.
  virtual Result<ByteSpan> File(std::size_t image) = 0;

  /// True if the two are known to be one picture without reading a file.
  virtual bool AreSame(std::size_t first, std::size_t second) const = 0;
};

/// The picture of one of a material's textures, and what the material needs of it.
struct MapUse {
  std::size_t image = 0;
  TextureRequest request;
};

/// An image that an importer has made from a material's maps.
struct MadeMap {
  std::string name;
  Bytes file;
};

class MapPacker {
 public:
  /// The first map that this makes gets the image index `first_image`, and the others follow it.
  MapPacker(JobContext& context, MapFiles& files, std::size_t first_image)
      : context_(context), files_(files), first_image_(first_image) {}

  /// `uses` has an entry for each of the material's textures, before and after. No factor changes. Materials
  /// with the same maps share those that are made for the first of them. `name` is empty for the material of
  /// a .material file.
  Status Pack(CanonicalMaterial& material, std::vector<MapUse>& uses, const std::string& name);

  /// Reports the maps that stayed apart, and returns those that were made, in order of image index.
  std::vector<MadeMap> Finish();

 private:
  struct Job;
  struct Part;

  Status PackFinish(Job& job);
  Status PackOpacity(Job& job);

  /// Returns the image index of the map, or nothing if a picture cannot be read.
  Result<std::optional<std::size_t>> MakeMap(const Job& job, std::span<const Part> parts, const char* role);
  Result<std::size_t> MixParts(const Job& job, std::span<const Part> parts, const char* role);

  JobContext& context_;
  MapFiles& files_;
  std::size_t first_image_;
  std::vector<MadeMap> maps_;
  std::map<Bytes, std::size_t> made_;  ///< For packed inputs, the image index of the map made of them.
  std::set<std::string> lying_apart_;
  std::set<std::string> own_occlusion_;
  std::map<std::string, std::set<std::string>> unreadable_;  ///< The maps that each fault has kept apart.
};

}  // namespace galley
