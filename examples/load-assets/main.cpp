// Loads the crate of examples/sample-game as a game would: the mesh by name, which brings all that it uses.
#include <cstdint>
#include <iostream>
#include <vector>

#include "galley/asset_manager.h"
#include "galley/material_view.h"
#include "galley/mesh_view.h"
#include "galley/texture_view.h"

namespace {

using galley::AssetHandle;
using galley::Status;

Status ShowTexture(const AssetHandle& material, const galley::MaterialTexture& use) {
  const auto asset = material.Dependency<galley::TextureView>(use.reference_slot);
  if (!asset) return asset.GetError();
  const auto texture = asset->Get();
  if (!texture) return texture.GetError();

  // texture->Mip(level).bytes is what goes to the GPU.
  std::cout << "    " << use.role << ": " << asset->Name() << ", " << texture->Width() << "x"
            << texture->Height() << ", " << texture->MipCount() << " mips, VkFormat "
            << texture->VulkanFormat() << '\n';
  return {};
}

Status ShowMaterial(const AssetHandle& mesh, std::uint32_t slot) {
  const auto asset = mesh.Dependency<galley::MaterialView>(slot);
  if (!asset) return asset.GetError();
  const auto material = asset->Get();
  if (!material) return material.GetError();

  std::cout << "  " << asset->Name() << ": roughness " << material->Factors().roughness << '\n';
  for (std::uint32_t index = 0; index < material->TextureCount(); ++index) {
    if (Status shown = ShowTexture(*asset, material->Texture(index)); !shown) return shown;
  }
  return {};
}

Status ShowCrate(std::string_view game_data) {
  galley::AssetManager assets;
  if (Status mounted = assets.Mount(game_data); !mounted) return mounted;
  const auto asset = assets.Load<galley::MeshView>(galley::AID("crate"));
  if (!asset) return asset.GetError();
  const auto mesh = asset->Get();
  if (!mesh) return mesh.GetError();

  // A game would decode straight into a mapped GPU buffer.
  const galley::MeshLod lod = mesh->Lod(0);
  std::vector<std::uint32_t> indices(lod.IndexCount());
  if (Status decoded = lod.DecodeIndices(indices); !decoded) return decoded;

  std::cout << asset->Name() << ": " << indices.size() / 3 << " triangles, " << lod.VertexCount()
            << " vertices, parts:";
  for (std::uint32_t part = 0; part < mesh->PartCount(); ++part) std::cout << ' ' << mesh->Part(part).name;
  std::cout << '\n';
  for (std::uint32_t slot = 0; slot < mesh->SlotCount(); ++slot) {
    if (Status shown = ShowMaterial(*asset, slot); !shown) return shown;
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
