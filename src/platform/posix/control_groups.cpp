#include "platform/posix/control_groups.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "base/pieces.h"
#include "platform/posix/descriptor.h"

namespace galley::posix {
namespace {

/// The kernel's files state no size. Empty if there is no such file.
std::string KernelText(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text(8192, '\0');
  const ssize_t count = file ? read(file.Number(), text.data(), text.size()) : 0;
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return text;
}

}  // namespace

std::optional<ByteSize> GroupMemoryLimit(const DiskPath& membership, const DiskPath& mount) {
  std::optional<ByteSize> lowest;
  // A container mounts its own group as the top, so folders on the way may be missing.
  const auto climb = [&](const std::string& top, std::string_view group, std::string_view name) {
    for (;; group = group.substr(0, group.rfind('/'))) {
      const std::string text = KernelText(std::string(top).append(group).append(name));
      ByteSize limit;
      if (std::from_chars(text.data(), text.data() + text.size(), limit.bytes).ec == std::errc())
        lowest = std::min(limit, lowest.value_or(limit));
      if (!group.starts_with('/')) return;
    }
  };
  ForEachPiece(KernelText(membership.Text()), '\n', [&](std::string_view line) {
    constexpr std::string_view kVersion1 = ":memory:";
    constexpr std::string_view kVersion2 = "0::";
    if (line.starts_with(kVersion2)) {
      climb(mount.Text(), line.substr(kVersion2.size()), "/memory.max");
    } else if (const std::size_t at = line.find(kVersion1); at != std::string_view::npos) {
      climb(mount.Text() + "/memory", line.substr(at + kVersion1.size()), "/memory.limit_in_bytes");
    }
  });
  return lowest;
}

}  // namespace galley::posix
