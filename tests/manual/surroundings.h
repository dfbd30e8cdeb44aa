// What the manual's snippets take a game to have already. They are compiled, and never linked.
#pragma once

#include <cmath>

#include "galley/asset_manager.h"
#include "galley/audio_decoder.h"
#include "galley/bake_views.h"
#include "galley/builtin_kinds.h"
#include "galley/clip_view.h"
#include "galley/collision_view.h"
#include "galley/import_coordinator.h"
#include "galley/material_view.h"
#include "galley/mesh_view.h"
#include "galley/tile_streamer.h"
#include "galley/vulkan_pipelines.h"
#include "galley/vulkan_uploader.h"

namespace game {

extern galley::AssetManager& assets;
extern galley::AssetHandle asset;
extern galley::Handle<galley::MeshView> model;
extern galley::Handle<galley::ShaderView> surface;
extern galley::Handle<galley::LevelView> yard;
extern galley::MeshView mesh;
extern galley::SkeletonView skeleton;
extern galley::ClipView clip;
extern galley::vulkan::Device device;
extern std::vector<galley::Matrix3x4> palette;
extern std::vector<galley::Result<galley::AssetHandle>> materials;
extern std::span<float> buffer;
extern galley::Point player_position;
extern std::string saves;
extern float seconds;
extern void* editor;

void AddToBody(const auto&... /*unused*/) {}
void Bind(const auto&... /*unused*/) {}
void CreateModule(const auto&... /*unused*/) {}
void Describe(const auto&... /*unused*/) {}
void Draw(const auto&... /*unused*/) {}
void LockWith(const auto&... /*unused*/) {}
void Spawn(const auto&... /*unused*/) {}
galley::Matrix3x4 Multiply(const galley::Matrix3x4& a, const galley::Matrix3x4& b);

}  // namespace game
