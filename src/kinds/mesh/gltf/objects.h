// Reads what a node is to a level: its light, its camera, and what galley's own export from Blender adds.
#pragma once

#include "kinds/mesh/gltf/json.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh::gltf {

/// The extension in which blend_objects.py says what glTF has no place for.
inline constexpr std::string_view kBlenderObject = "GALLEY_object";

class ObjectReader {
 public:
  explicit ObjectReader(const Json& root);

  NodeObject Read(const Json& node) const;

 private:
  placements::Light ReadPunctualLight(const Json& json) const;

  std::vector<Json> lights_;
  std::vector<Json> cameras_;

  // What each unit of a light's intensity is in a level.
  float sun_unit_ = 1;
  float lamp_unit_ = 1;
};

}  // namespace galley::mesh::gltf
