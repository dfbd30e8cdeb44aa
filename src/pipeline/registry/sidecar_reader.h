#pragma once

#include "pipeline/project.h"

namespace galley {

/// What is on disk where a source's sidecar should be.
struct FoundSidecar {
  Stamp stamp = Stamp::kNone;
  OtherTool other_tool = OtherTool::kNone;  ///< The tool whose file `<source>.meta` is, if not galley.
  std::optional<Sidecar> own;               ///< Nothing unless there is a sidecar of galley's own.
};

/// Reads the sidecar of `source`. A file that cannot be read gives a sidecar with an error. Needs no lock.
///
/// If the project writes sidecars, this removes one that galley had just created when the power was cut, and
/// whose bytes never reached the disk. The source then gets the same id again.
FoundSidecar ReadSidecar(const Project& project, const VirtualPath& source);

}  // namespace galley
