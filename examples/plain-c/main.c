// Streams a mesh from C, and shows what a renderer would take from it, its materials and their textures.
#include <stdio.h>
#include <stdlib.h>

#include "galley/galley_views.h"

static void Check(galley_status status) {
  if (status == GALLEY_OK) return;
  fprintf(stderr, "%s\n%s\n", galley_error_message(), galley_error_help());
  exit(1);
}

static void ShowTexture(galley_manager* assets, galley_asset material, const galley_texture_use* use) {
  galley_asset asset;
  galley_data data;
  galley_texture texture;
  galley_mip mip;
  Check(galley_dependency(assets, material, use->slot, &asset));
  Check(galley_get_data(assets, asset, "texture", &data));
  Check(galley_texture_open(&data, &texture));
  Check(galley_texture_mip(&texture, texture.first_mip, 0, &mip));
  printf("    %.*s: %ux%u, VkFormat %u, %zu bytes\n", (int)use->role.size, use->role.data, mip.width,
         mip.height, texture.vulkan_format, mip.bytes.size);
  galley_release(assets, asset);
}

static void ShowMaterial(galley_manager* assets, galley_asset mesh, uint32_t slot) {
  galley_asset asset;
  galley_data data;
  galley_material material;
  char name[256];
  Check(galley_dependency(assets, mesh, slot, &asset));
  Check(galley_get_data(assets, asset, "material", &data));
  Check(galley_material_open(&data, &material));
  galley_get_name(assets, asset, name, sizeof(name));
  printf("  %s: roughness %g\n", name, (double)material.roughness);
  for (uint32_t index = 0; index < material.texture_count; ++index) {
    galley_texture_use use;
    Check(galley_material_texture(&material, index, &use));
    ShowTexture(assets, asset, &use);
  }
  galley_release(assets, asset);
}

static void ShowMesh(galley_manager* assets, galley_asset asset) {
  galley_data data;
  galley_mesh mesh;
  Check(galley_get_data(assets, asset, "mesh", &data));
  Check(galley_mesh_open(&data, &mesh));

  // A game would decode straight into a mapped GPU buffer.
  const galley_lod lod = galley_mesh_lod(&mesh, 0);
  const size_t size = (size_t)lod.index_count * lod.index_size;
  void* indices = malloc(size);
  Check(indices != NULL ? galley_mesh_decode_indices(&mesh, 0, indices, size) : GALLEY_SYSTEM);
  free(indices);

  printf("%u triangles, %u vertices\n", lod.index_count / 3, lod.vertex_count);
  for (uint32_t slot = 0; slot < mesh.material_count; ++slot) ShowMaterial(assets, asset, slot);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: plain-c examples/sample-game/GameData/desktop props/barrel.obj\n", stderr);
    return 2;
  }
  galley_manager* assets;
  galley_asset mesh;
  Check(galley_create(NULL, &assets));
  Check(galley_mount(assets, argv[1]));
  Check(galley_request(assets, (galley_key){.name = argv[2]}, NULL, &mesh));

  // A game calls this once a frame, and draws whatever has arrived.
  do {
    galley_update(assets);
  } while (galley_get_stats(assets).is_busy);

  ShowMesh(assets, mesh);
  galley_destroy(assets);
  return 0;
}
