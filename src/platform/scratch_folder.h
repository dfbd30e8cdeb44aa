#pragma once

#include <memory>

#include "platform/files.h"

namespace galley {

/// A new, empty folder in the system's place for temporary files. It goes with the object.
class ScratchFolder {
 public:
  static Result<std::unique_ptr<ScratchFolder>> Make();

  explicit ScratchFolder(DiskPath path) : path_(std::move(path)) {}
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { (void)RemoveTree(path_); }

  const DiskPath& Path() const { return path_; }

 private:
  DiskPath path_;
};

}  // namespace galley
