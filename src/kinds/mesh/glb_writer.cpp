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

std::size_t GlbWriter::AddJoints(std::span<const std::uint16_t> joints) {
  return Add(
      BytesOf(joints), gltf::kArrayBuffer,
      fmt::format(R"("componentType":{},"count":{},"type":"VEC4")", gltf::kUnsignedShort, joints.size() / 4));
}

std::size_t GlbWriter::AddNumbers(std::span<const float> numbers, std::size_t components) {
  const std::string type = components == 1    ? "SCALAR"
                           : components == 16 ? "MAT4"
                                              : fmt::format("VEC{}", components);
  return Add(BytesOf(numbers), std::nullopt,
             fmt::format(R"("componentType":{},"count":{},"type":"{}")", gltf::kFloat,
                         numbers.size() / components, type));
}

std::size_t GlbWriter::AddTimes(std::span<const float> times) {
  return Add(BytesOf(times), std::nullopt,
             fmt::format(R"("componentType":{},"count":{},"type":"SCALAR","min":[{:.17g}],"max":[{:.17g}])",
                         gltf::kFloat, times.size(), times.front(), times.back()));
}

std::size_t GlbWriter::AddView(ByteSpan data, std::optional<std::uint32_t> target) {
  views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", binary_.Size(),
                               data.size(), target ? fmt::format(R"(,"target":{})", *target) : ""));
  binary_.Append(data);
  binary_.AlignTo(4);
  return views_.size() - 1;
}

std::size_t GlbWriter::Add(ByteSpan data, std::optional<std::uint32_t> target,
                           const std::string& accessor_members) {
  accessors_.push_back(fmt::format(R"({{"bufferView":{},{}}})", AddView(data, target), accessor_members));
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
