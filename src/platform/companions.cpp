#include "platform/companions.h"

#include "base/try.h"
#include "platform/files.h"
#include "platform/system.h"

namespace galley {
namespace {

DiskPath& ProgramsFolder() {
  static DiskPath folder;
  return folder;
}

}  // namespace

void SetProgramsFolder(DiskPath folder) {
  ProgramsFolder() = std::move(folder);
}

Result<DiskPath> FindCompanion(std::string_view relative_path) {
  GALLEY_ASSIGN(const DiskPath program, ThisProgram());
  DiskPath beside = program.Parent() / relative_path;
  return ProgramsFolder().IsEmpty() || StatFile(beside) ? std::move(beside)
                                                        : ProgramsFolder() / relative_path;
}

}  // namespace galley
