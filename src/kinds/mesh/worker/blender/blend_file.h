// Just enough of the .blend format to tell which Blender wrote a file, and to find the paths in it.
//
// After a header come blocks, each a copy of C structs. The block "DNA1" describes the structs. Each Library
// block is followed by a block with the code "ID" for each thing that Blender must read from that library's
// file.
#pragma once

#include <string>
#include <vector>

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley::blender {

/// Another file that Blender would open. What is packed into the .blend has none.
struct BlendPath {
  enum class Use : std::uint8_t {
    kLibrary,
    /// A library from which the scene takes nothing. Blender 5 names the origin of assets that it has packed
    /// into the file, such as the nodes of Shade Auto Smooth, and from 4.3 a file links the brushes that were
    /// last used.
    kUnneededLibrary,
    kImage,
    kOther,
  };

  struct Field {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  Use use = Use::kOther;
  std::string written;  ///< It starts with "//" if it is relative to the .blend.
  std::vector<Field> fields;
};

struct BlendFile {
  Bytes bytes;      ///< Uncompressed.
  int version = 0;  ///< 304 for 3.4.
  std::vector<BlendPath> paths;

  /// `to` must be shorter than 160 bytes.
  void Redirect(const BlendPath& path, std::string_view to);
};

/// Fails if the file is damaged or cut short.
Result<BlendFile> ReadBlendFile(ByteSpan file, JobContext& context);

}  // namespace galley::blender
