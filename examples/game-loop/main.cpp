// A game with no window. It streams examples/sample-game within a budget, and says what happens.
//
// Give it GameData/desktop while `galley watch` runs, and save a texture. Or give it paks, and then patches.
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "galley/asset_manager.h"
#include "galley/mesh_view.h"
#include "galley/module_reloader.h"
#include "galley/texture_view.h"

namespace {

using galley::AID;
using galley::Status;

void Announce(void* /*context*/, const galley::AssetHandle& asset, galley::AssetEvent event) {
  // In the order of AssetEvent.
  constexpr std::array kEvents = {"ready",         "reloaded", "detail changed", "dependency reloaded",
                                  "update failed", "failed",   "skipped"};
  std::cout << asset.Name() << ": " << kEvents.at(static_cast<std::size_t>(event));
  if (const auto texture = asset.As<galley::TextureView>())
    std::cout << ", " << texture->Mip(texture->FirstMip()).width << " pixels wide";
  if (const auto error = asset.GetError()) std::cout << ", " << error->message;
  std::cout << '\n' << std::flush;
}

Status Play(long frames, std::span<char*> mounts) {
  galley::AssetManager assets({.pools = {{.kinds = {"texture"}, .budget = galley::Mebibytes(64)}}});
  for (const char* path : mounts) {
    if (Status mounted = assets.Mount(path); !mounted) return mounted;
  }
  auto gameplay = galley::ModuleReloader::Open(GAMEPLAY_LIBRARY, nullptr);
  if (!gameplay) return gameplay.GetError();

  // The level holds what it leases until it ends.
  auto level = assets.MakeOwner("the level");
  if (!level) return level.GetError();
  const auto wood = level->Lease(AID("props/wood_albedo.png"), {.callback = {Announce}});
  if (!wood) return wood.GetError();
  (void)level->Lease(AID("foliage/grass.png"), {.need = galley::Need::kOptional, .callback = {Announce}});

  // A handle holds its asset, and all that it refers to, until its last copy goes.
  const auto crate = assets.RequestStream<galley::MeshView>(AID("crate"), {.callback = {Announce}});
  if (!crate) return crate.GetError();

  long drawn = 0;
  for (long frame = 0; frame < frames; ++frame) {
    assets.Update();
    if (const auto reloaded = gameplay->Update(); !reloaded) std::cerr << reloaded.GetError().message << '\n';

    auto* move_crate = gameplay->Find<float()>("MoveCrate");
    const float metres = move_crate != nullptr ? move_crate() : 1;
    const galley::DetailLevel finest = {static_cast<std::uint32_t>(std::log2(metres))};
    wood->SetFinest(finest);
    crate->SetFinest(finest);
    crate->SetPriority({1 / metres});

    if (crate->Get()) ++drawn;  // A renderer would draw the view here.
    std::this_thread::sleep_for(std::chrono::microseconds(16667));
  }
  std::cout << "drew the crate in " << drawn << " frames; still held:\n" << assets.LeakReport();
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (argc < 3) {
    std::cerr << "usage: game-loop FRAMES FOLDER_OR_PAK...\n";
    return 2;
  }
  const Status played = Play(std::strtol(arguments[1], nullptr, 10), arguments.subspan(2));
  if (!played) std::cerr << played.GetError().message << '\n' << played.GetError().help << '\n';
  return played ? 0 : 1;
}
