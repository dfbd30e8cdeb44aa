// Converts materials from the specular-glossiness model to the metallic-roughness one.
#pragma once

#include "kinds/material/map_packing.h"
#include "kinds/mesh/import/omissions.h"
#include "kinds/mesh/import/source_pictures.h"

namespace galley::mesh {

using LinearColor = std::array<float, 3>;

struct MetalAndColor {
  float metallic = 0;
  LinearColor base_color{};
};

/// Returns the metalness and base colour that reflect light most nearly as these two colours do.
MetalAndColor SolveMetalness(const LinearColor& diffuse, const LinearColor& specular);

class SpecularGlossinessConverter {
 public:
  /// The first map that this makes gets the image index `first_image`, and the others follow it.
  SpecularGlossinessConverter(ImportContext& context, SourcePictures& pictures, Omissions& omissions,
                              std::size_t first_image)
      : context_(context), pictures_(pictures), omissions_(omissions), first_image_(first_image) {}

  /// Replaces the factors and maps of `material`, which must have `specular_glossiness`. Materials with the
  /// same maps and factors share the maps that are made for the first of them.
  Status Convert(SourceMaterial& material, const std::string& name);

  /// Returns the maps that have been made, in order of image index.
  std::vector<MadeMap> TakeMaps() { return std::move(maps_); }

 private:
  struct Inputs;

  Inputs TakeInputs(SourceMaterial& material, const std::string& name);
  Result<std::size_t> MakeMaps(const Inputs& inputs, const std::string& name);

  ImportContext& context_;
  SourcePictures& pictures_;
  Omissions& omissions_;
  std::size_t first_image_;
  std::vector<MadeMap> maps_;
  std::map<Bytes, std::size_t> made_;  ///< For packed inputs, the image index of the first map made of them.
};

}  // namespace galley::mesh
