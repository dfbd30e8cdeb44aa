// What the tests of the platform layer share. They run on Linux, and for Windows under Wine.
#pragma once

#include <gmock/gmock.h>

#include <thread>

#include "platform/file_lock.h"
#include "platform/program.h"
#include "platform/shared_library.h"
#include "platform/system.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {

inline DiskPath At(const TempFolder& folder, std::string_view name) {
  return DiskPath((folder / name).string());
}

inline bool IsWine() {
  const auto system = SharedLibrary::OpenInstalled("ntdll.dll");
  return system && (*system)->Find("wine_get_version") != nullptr;
}

/// puppet/main.cpp.
inline DiskPath Puppet() {
  return Ok(ThisProgram()).Parent() / ("platform-puppet" + std::string(kProgramSuffix));
}

inline ProgramResult RunPuppet(std::vector<std::string> arguments) {
  return Ok(RunProgram({Puppet(), std::move(arguments)}));
}

template <typename Condition>
bool Eventually(Condition holds) {
  for (int waits = 0; waits < 2000 && !holds(); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

/// Follows a puppet that is told to `hold` this.
class HeldLock {
 public:
  std::string Path() const { return At(folder_, "lock").Text(); }
  bool WasTaken() const { return std::filesystem::exists(folder_ / "lock.held"); }
  bool HolderGoes() const {
    return WasTaken() && Eventually([&] { return static_cast<bool>(FileLock::Take(DiskPath(Path()), "")); });
  }

 private:
  TempFolder folder_;
};

/// No two nearby stretches of it are alike.
inline std::string Pattern(ByteSize size) {
  std::string text;
  for (int number = 0; text.size() < size.bytes; ++number) text += std::to_string(number) + "\r\n\x1a";
  text.resize(size.bytes);
  return text;
}

}  // namespace galley::test
