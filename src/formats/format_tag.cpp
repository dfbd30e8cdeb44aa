#include "formats/format_tag.h"

#include <string>

#include "base/byte_io.h"
#include "base/try.h"

namespace galley {

Status CheckFormatTag(ByteSpan bytes, FormatTag expected, std::size_t header_size, std::string_view what) {
  const std::string name(what);
  if (bytes.size() < sizeof(FormatTag)) return Invalid("the " + name + " is cut short");
  const auto tag = LoadAt<FormatTag>(bytes, 0);
  if (tag.magic != expected.magic || tag.version == 0) return Invalid("this is not a galley " + name);
  if (tag.version > expected.version) {
    return Unsupported("the " + name + " has format version " + std::to_string(tag.version) +
                           ", and this build reads up to " + std::to_string(expected.version),
                       "update galley");
  }
  if (bytes.size() < header_size) return Invalid("the " + name + " is cut short");
  return {};
}

}  // namespace galley
