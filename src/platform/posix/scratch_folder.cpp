#include "platform/scratch_folder.h"

#include <cstdlib>

#include "base/try.h"
#include "platform/posix/descriptor.h"
#include "platform/system.h"

namespace galley {

Result<std::unique_ptr<ScratchFolder>> ScratchFolder::Make() {
  // Absolute, since programs that run in other folders are given it.
  GALLEY_ASSIGN(const DiskPath parent, RealPath(DiskPath(EnvironmentVariable("TMPDIR").value_or("/tmp"))));
  std::string path = (parent / "galley-XXXXXX").Text();
  if (mkdtemp(path.data()) == nullptr) return posix::LastError("create a folder in", parent);
  return std::make_unique<ScratchFolder>(DiskPath(path));
}

}  // namespace galley
