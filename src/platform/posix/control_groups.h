#pragma once

#include <optional>

#include "galley/bytes.h"
#include "platform/disk_path.h"

namespace galley::posix {

/// The lowest memory limit of this process's control groups and those above them, in version 1 or 2.
/// `membership` stands for /proc/self/cgroup, and `mount` for /sys/fs/cgroup.
std::optional<ByteSize> GroupMemoryLimit(const DiskPath& membership, const DiskPath& mount);

}  // namespace galley::posix
