// Writes the file that a command's -o or --trace names, without ever destroying a file of a project.
//
// A slip such as `galley export hero.png -o villain.png` would otherwise replace an artist's work. So within
// a project, a file is replaced only if the same command wrote it and nobody has changed it since. Some
// outputs show that by how they start. For the others, the project's `.galley/outputs/` holds a receipt.
#pragma once

#include <string>

#include "galley/bytes.h"
#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

struct OutputFile {
  DiskPath path;
  std::string command;  ///< As a person types it, such as "galley export".

  /// What the output is made from. A file that has since become a source is replaced only by an output of the
  /// same subject.
  std::string subject;

  /// Text that every such output starts with, and no other file. Empty if the format has no place for it.
  std::string signature;

  /// The real path of the project that the command works on, if any. Other projects are known by a
  /// galley.toml or a .galley folder above the file, or by a sidecar beside it.
  DiskPath project;
};

/// Whether a sidecar lies beside `file`, which makes it a source of some project.
bool HasSidecar(const DiskPath& file);

/// Says why the file may not be written, so that a long job can be refused before it starts. Makes any
/// missing folders.
Status CheckOutput(const OutputFile& output);

/// Checks the file, then replaces it in one step and waits for the disk.
Status WriteOutput(const OutputFile& output, ByteSpan bytes);

}  // namespace galley
