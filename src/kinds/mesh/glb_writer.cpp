#include "kinds/mesh/glb_writer.h"

#include <fmt/format.h>

#include <limits>

#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"

namespace galley::mesh {

std::size_t GlbWriter::AddFloats(ByteSpan data, std::size_t components, const std::optional<Bounds>& bounds) {
  std::string accessor = fmt::format(R"("componentType":{},"count":{},"type":"VEC{}")", gltf::kFloat,
                                     data.size() / sizeof(float) / components, components);
  if (bounds) {
    accessor += fmt::format(R"(,"min":[{:.17g}],"max":[{:.17g}])", fmt::join(bounds->min, ","),
                            fmt::join(bounds->max, ","));
  }
  return Add(data, gltf::kArrayBuffer, accessor);
}

std::size_t GlbWriter::AddIndices(std::span<const std::uint32_t> indices) {
  return Add(
      BytesOf(indices), gltf::kElementArrayBuffer,
      fmt::format(R"("componentType":{},"count":{},"type":"SCALAR")", gltf::kUnsignedInt, indices.size()));
}

std::size_t GlbWriter::Add(ByteSpan data, std::uint32_t target, const std::string& accessor_members) {
  views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{},"target":{}}})",
                               binary_.Size(), data.size(), target));
  accessors_.push_back(fmt::format(R"({{"bufferView":{},{}}})", accessors_.size(), accessor_members));
  binary_.Append(data);
  return accessors_.size() - 1;
}

Result<Bytes> GlbWriter::Finish(std::string_view members) const {
  std::string json = fmt::format(R"({{"asset":{{"version":"2.0","generator":"galley"}},{},)"
                                 R"("accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{}}}]}})",
                                 members, fmt::join(accessors_, ","), fmt::join(views_, ","), binary_.Size());
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::uint64_t size =
      sizeof(gltf::GlbHeader) + 2 * sizeof(gltf::GlbChunk) + json.size() + binary_.Size();
  if (size > std::numeric_limits<std::uint32_t>::max())
    return Unsupported("the mesh is too large for a GLB file");

  ByteWriter writer;
  writer.Write(gltf::GlbHeader{gltf::kGlbMagic, 2, static_cast<std::uint32_t>(size)});
  writer.Write(gltf::GlbChunk{static_cast<std::uint32_t>(json.size()), gltf::kJsonChunk});
  writer.Append(AsBytes(json));
  writer.Write(gltf::GlbChunk{static_cast<std::uint32_t>(binary_.Size()), gltf::kBinaryChunk});
  writer.Append(binary_.View());
  return writer.Take();
}

}  // namespace galley::mesh
