// All that a frame draws, as handles and numbers. It is made anew whenever an asset changes. Its space is
// glTF's, whatever the engine's is.
#pragma once

#include <glm/mat4x4.hpp>
#include <map>

#include "galley/asset_handle.h"
#include "galley/bake_views.h"
#include "galley/material_view.h"

namespace galley::view {

struct BoundTexture {
  AssetHandle texture;
  TextureSampler sampler;
  bool takes_mip_switch = true;
};

/// What a shader gets, by the names that it declares.
struct NamedInputs {
  std::map<std::string, std::vector<float>, std::less<>> numbers;
  std::map<std::string, BoundTexture, std::less<>>
      textures;  ///< For a sampler called `<name>` or `<name>_map`.
};

struct Surface {
  NamedInputs inputs;
  std::vector<AssetHandle> shaders;  ///< The material's own.
  std::string keywords;              ///< Likewise.
  std::string map_keywords;          ///< Which textures it has, for pbr.frag.
  bool is_blended = false;
  bool is_double_sided = false;
  bool is_unlit = false;
};

struct Instance {
  glm::mat4 transform{1};
  bool is_clockwise = false;
  std::optional<LightmapRegion> lightmap;
};

struct Model {
  AssetHandle mesh;
  AssetHandle skeleton;
  std::vector<Surface> surfaces;  ///< By material slot.
  std::vector<Instance> instances;
};

/// One asset of collision shapes, and each place where it is.
struct CollisionModel {
  AssetHandle shapes;
  std::vector<glm::mat4> transforms;
};

/// An actor's camera.
struct PlacedCamera {
  LevelCamera lens;
  glm::vec3 position{};
  glm::mat4 turn{1};  ///< From the camera's space, in which it looks down -Z with +Y up.
};

/// What the camera orbits, and how far away with no zoom.
struct Framing {
  glm::vec3 middle{};
  float distance = 1;
  glm::vec3 low{};  ///< The corners of the box around everything.
  glm::vec3 high{};
};

struct Snapshot {
  bool is_loaded = false;  ///< The asset that was asked for is ready.
  std::vector<Model> models;
  AssetHandle picture;  ///< In place of models.
  AssetHandle clip;
  AssetHandle environment;
  bool is_environment_chosen = false;
  AssetHandle lightmap;
  AssetHandle navmesh;
  glm::mat4 from_engine{1};  ///< Of the level.
  std::vector<LevelLight> lights;
  std::vector<CollisionModel> collision;  ///< Empty unless it is to be shown.
  Framing framing;
  std::optional<PlacedCamera> camera;  ///< In place of the one that orbits.
  std::optional<Error> problem;        ///< That does not keep the rest from being drawn.
};

}  // namespace galley::view
