#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace galley::view {

/// What a key or the mouse can change.
struct Switches {
  std::uint32_t lod = 0;
  std::optional<std::uint32_t> mip;  ///< Only this one of every texture.
  bool shows_normals = false;
  bool shows_navmesh = false;
  bool shows_collision = false;
  float yaw_degrees = 30;  ///< From the model's front, towards its left.
  float pitch_degrees = 20;
  float zoom = 1;
  std::array<float, 3> pan{};  ///< Moves what the camera orbits, in lengths of its distance with no zoom.
  float seconds = 0;           ///< Into the clip.
  float exposure = 1;
};

struct Options {
  std::vector<std::string> mounts;
  std::string asset;
  std::string clip;
  std::string environment;
  std::string camera;  ///< The name or id of an actor to look through. Empty to orbit.
  std::string output;  ///< Empty for a window.
  std::string pipeline_cache;
  std::vector<float> target;  ///< What the camera orbits. Empty for the middle of it all.
  std::uint32_t width = 1280;
  std::uint32_t height = 720;
  Switches switches;
  bool follows = false;
  bool validates = false;
  bool json = false;
};

enum class ExitCode : int { kDone = 0, kFailed = 1, kUnusable = 2 };

}  // namespace galley::view
