#include "platform/program.h"
#include "platform/system.h"

namespace galley {

std::optional<DiskPath> ProgramAt(const DiskPath& path) {
  for (const DiskPath& candidate : {path, DiskPath(path.Text() + std::string(kProgramSuffix))}) {
    if (CanRun(candidate)) return candidate;
  }
  return std::nullopt;
}

std::optional<DiskPath> FindProgram(const std::string& name, const std::string& variable) {
  const DiskPath wanted(EnvironmentVariable(variable.c_str()).value_or(name));
  return wanted.Name() == wanted.Text() ? FindOnPath(wanted.Text()) : ProgramAt(wanted);
}

}  // namespace galley
