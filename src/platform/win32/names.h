// Gives open files names, and takes them away, whoever else has them open.
//
// NTFS does each in one step since Windows 10 1809. Elsewhere, and for a file that is mapped, the old file is
// first moved to a temporary name, where it lasts until its last reader lets go.
#pragma once

#include "platform/win32/open_file.h"

namespace galley::win32 {

/// What a handle needs for all that is here.
inline constexpr DWORD kNamingAccess = DELETE | FILE_READ_ATTRIBUTES;

/// A name in the folder of `path` that is most likely free.
DiskPath TemporaryBeside(const DiskPath& path);

// On failure, each of these leaves the reason in GetLastError.

/// Waits a moment for a program that does not share the file, as a virus scanner may not.
Handle OpenForNaming(const DiskPath& path, DWORD flags);

bool GiveNewName(const Handle& file, const DiskPath& name);

/// Replaces any file of that name.
bool TakeOverName(const Handle& file, const DiskPath& name);

/// Removes a file, a link or an empty folder.
bool Unlink(const DiskPath& path);

}  // namespace galley::win32
