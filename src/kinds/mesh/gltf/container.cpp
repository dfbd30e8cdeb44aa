#include "kinds/mesh/gltf/container.h"

#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/gltf/json.h"

namespace galley::mesh::gltf {
namespace {

Result<Container> OpenText(std::string_view text) {
  if (LooksLikeUtf16(text)) return Invalid("the file is UTF-16 text", "save it as UTF-8");
  text = WithoutBom(text);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || text[start] != '{') {
    return Invalid("this is not a glTF or GLB file", "export the model again as glTF 2.0");
  }
  return Container{text};
}

}  // namespace

Result<Container> OpenContainer(ByteSpan file) {
  if (!AsText(file).starts_with("glTF")) return OpenText(AsText(file));
  if (file.size() < sizeof(GlbHeader)) return Malformed("the GLB is cut short within its header");
  const auto header = LoadAt<GlbHeader>(file, 0);
  if (header.version != 2) {
    return Unsupported(fmt::format("the GLB has version {}, and only 2 is read", header.version),
                       "export the model again as glTF 2.0");
  }
  if (header.length > file.size()) {
    return Malformed(
        fmt::format("the GLB is cut short: it has {} of its {} bytes", file.size(), header.length));
  }

  ByteReader reader(file.first(header.length));
  reader.Take(sizeof(GlbHeader));
  const auto first = reader.Read<GlbChunk>();
  Container container{WithoutBom(AsText(reader.Take(first.length)))};
  if (first.type != kJsonChunk) return Malformed("the GLB does not start with a JSON chunk");
  if (reader.Remaining() >= sizeof(GlbChunk)) {
    const auto second = reader.Read<GlbChunk>();
    const ByteSpan data = reader.Take(second.length);
    if (second.type == kBinaryChunk) container.binary = data;
    container.has_other_chunks = second.type != kBinaryChunk || reader.Remaining() >= sizeof(GlbChunk);
  }
  if (reader.Failed()) return Malformed("a chunk of the GLB runs past the end of the file");
  // Some exporters pad with zeros where the specification asks for spaces.
  while (container.json.ends_with('\0')) container.json.remove_suffix(1);
  return container;
}

}  // namespace galley::mesh::gltf
