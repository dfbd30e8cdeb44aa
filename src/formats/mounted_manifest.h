// Opens the manifest of a GameData folder, for the pipeline and the runtime alike. The caller reads the
// files, so that formats makes no system call.
#pragma once

#include <memory>
#include <string>

#include "base/try.h"
#include "formats/manifest.h"

namespace galley {

/// A manifest and its overlay, with the mappings that they point into.
struct MountedManifest {
  OverlaidManifest view;
  std::shared_ptr<const void> base_mapping;
  std::shared_ptr<const void> overlay_mapping;
};

/// `map` takes a file's name and returns a Result with an owning pointer to something that has View().
Result<MountedManifest> OpenManifestWith(const auto& map) {
  // The overlay is opened first. A fold replaces the base and then removes the overlay, so in this order an
  // overlay either fits the base or is already part of it.
  auto overlay_file = map(kOverlayFile);
  GALLEY_ASSIGN(auto base_file, map(kManifestFile));
  MountedManifest manifest;
  GALLEY_ASSIGN(manifest.view.base, ManifestView::Open(base_file->View()));
  manifest.base_mapping = std::move(base_file);
  if (!overlay_file) {
    if (overlay_file.GetError().code != ErrorCode::kNotFound) return overlay_file.GetError();
    return manifest;
  }
  GALLEY_ASSIGN(const ManifestView overlay, ManifestView::Open((*overlay_file)->View()));
  if (overlay.Base() == manifest.view.base.Checksum()) {
    manifest.view.overlay = overlay;
    manifest.overlay_mapping = *std::move(overlay_file);
  }
  return manifest;
}

}  // namespace galley
