#pragma once

#include "platform/files.h"

namespace galley {

/// Code loaded into this process, until the object goes.
class SharedLibrary {
 public:
  /// Loads a copy, made beside the file, so that the file can be replaced and loaded again. Every symbol that
  /// it needs is bound now.
  static Result<std::unique_ptr<SharedLibrary>> OpenCopy(const DiskPath& path);

  /// One that is installed on the system, by its file's name.
  static Result<std::unique_ptr<SharedLibrary>> OpenInstalled(const std::string& name);
  virtual ~SharedLibrary() = default;

  /// Null if it exports no such symbol.
  virtual void* Find(const char* name) const = 0;
};

}  // namespace galley
