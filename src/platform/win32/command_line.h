// A call's arguments and environment, in the forms that CreateProcess takes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "platform/disk_path.h"

namespace galley::win32 {

/// One line that the C runtime splits into exactly these arguments. cmd.exe splits by other rules.
std::wstring CommandLine(const DiskPath& program, const std::vector<std::string>& arguments);

/// This process's variables with `changes`, in which an empty value unsets, and case does not matter.
std::wstring EnvironmentBlock(const std::map<std::string, std::string>& changes);

}  // namespace galley::win32
