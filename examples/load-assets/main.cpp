// Loads the crate of examples/sample-game as a game would: the mesh by name, and what it uses by id.
#include <cstdint>
#include <iostream>
#include <vector>

#include "galley/asset_manager.h"
#include "galley/material_view.h"
#include "galley/mesh_view.h"
#include "galley/texture_view.h"

namespace {

using galley::AssetId;
using galley::AssetManager;
using galley::Status;

Status ShowTexture(AssetManager& assets, std::string_view role, AssetId id) {
  const auto asset = assets.Load(id);
  if (!asset) return asset.GetError();
  const auto texture = asset->As<galley::TextureView>();
  if (!texture) return texture.GetError();

  // texture->Mip(level).bytes is what goes to the GPU.
  std::cout << "    " << role << ": " << asset->Name() << ", " << texture->Width() << "x" << texture->Height()
            << ", " << texture->MipCount() << " mips, VkFormat " << texture->VulkanFormat() << '\n';
  return {};
}

Status ShowMaterial(AssetManager& assets, AssetId id) {
  const auto asset = assets.Load(id);
  if (!asset) return asset.GetError();
  const auto material = asset->As<galley::MaterialView>();
  if (!material) return material.GetError();

  std::cout << "  " << asset->Name() << ": roughness " << material->Factors().roughness << '\n';
  for (std::uint32_t index = 0; index < material->TextureCount(); ++index) {
    const galley::MaterialTexture texture = material->Texture(index);
    const AssetId texture_id = asset->Dependencies()[texture.reference_slot];
    if (Status shown = ShowTexture(assets, texture.role, texture_id); !shown) return shown;
  }
  return {};
}

Status ShowCrate(std::string_view game_data) {
  auto assets = AssetManager::Open(game_data);
  if (!assets) return assets.GetError();
  const auto asset = assets->Load(galley::AID("crate"));
  if (!asset) return asset.GetError();
  const auto mesh = asset->As<galley::MeshView>();
  if (!mesh) return mesh.GetError();

  // A game would decode straight into a mapped GPU buffer.
  std::vector<std::uint32_t> indices(mesh->IndexCount());
  if (Status decoded = mesh->DecodeIndices(indices); !decoded) return decoded;

  std::cout << asset->Name() << ": " << indices.size() / 3 << " triangles, " << mesh->VertexCount()
            << " vertices, parts:";
  for (std::uint32_t part = 0; part < mesh->PartCount(); ++part) std::cout << ' ' << mesh->Part(part).name;
  std::cout << '\n';
  for (const AssetId material : asset->Dependencies()) {
    if (Status shown = ShowMaterial(*assets, material); !shown) return shown;
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: load-assets examples/sample-game/GameData/desktop\n";
    return 2;
  }
  const Status shown = ShowCrate(argv[1]);
  if (!shown) std::cerr << shown.GetError().message << '\n' << shown.GetError().help << '\n';
  return shown ? 0 : 1;
}
