#pragma once

#include <string>

#include "formats/mounted_manifest.h"
#include "formats/pak_view.h"
#include "galley/mounts.h"

namespace galley {

/// One mounted pak, patch or loose folder.
struct Layer {
  std::string path;
  MountedManifest manifest;            ///< For a pak, its base mapping holds the whole index.
  std::optional<PakView> pak;          ///< Nothing for a loose folder.
  std::shared_ptr<const void> opened;  ///< Whatever else its opener keeps with it.
  MountId mount = MountId::kNone;      ///< In a game, this is the call that mounted it.

  // The layer stack sets these.
  std::size_t order = 0;  ///< Counts the layers that were mounted before this one.
  std::size_t build = 0;  ///< The same for the paks and patches that are used with one main.pak.

  bool IsPatch() const { return pak && pak->Identity().IsPatch(); }
};

}  // namespace galley
