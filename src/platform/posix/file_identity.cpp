#include "platform/file_identity.h"

#include <sys/stat.h>

#include "platform/posix/descriptor.h"

namespace galley {

Result<FileNames> NamesOfFile(const DiskPath& path) {
  struct stat status {};
  if (stat(path.Text().c_str(), &status) != 0) return posix::LastError("examine", path);
  return FileNames{{status.st_dev, status.st_ino}, status.st_nlink};
}

}  // namespace galley
