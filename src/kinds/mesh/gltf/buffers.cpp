#include "kinds/mesh/gltf/buffers.h"

#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/mesh/gltf/meshopt.h"
#include "kinds/mesh/gltf/uri.h"

namespace galley::mesh::gltf {

Buffers::Buffers(ImportContext& context, const Json& root, std::optional<ByteSpan> binary_chunk)
    : context_(context),
      binary_chunk_(binary_chunk),
      views_(root["bufferViews"].Items()),
      buffers_(root["buffers"].Items()),
      loaded_(buffers_.size()),
      opened_(views_.size()) {}

Result<BufferView> Buffers::View(const Json& index) {
  const std::optional<std::size_t> found = index.IndexInto("bufferViews", views_.size());
  if (!found) return index.Reject("is missing");
  std::optional<BufferView>& opened = opened_[*found];
  if (opened) return *opened;
  GALLEY_ASSIGN(const BufferView view, Open(views_[*found]));
  return opened.emplace(view);
}

Result<BufferView> Buffers::Open(const Json& view) {
  const std::uint64_t stride = view["byteStride"].Whole();
  if (stride > 252) return view["byteStride"].Reject("must be at most 252");
  GALLEY_ASSIGN(const ByteSpan bytes, Content(view));
  return BufferView{bytes, static_cast<std::size_t>(stride)};
}

Result<ByteSpan> Buffers::Content(const Json& view) {
  const Json packing = MeshoptPacking(view);
  if (!packing) return Range(view);
  GALLEY_ASSIGN(const ByteSpan packed, Range(packing));
  GALLEY_ASSIGN(Bytes bytes, DecodeMeshopt(packing, packed));
  return ByteSpan(decoded_.emplace_back(std::move(bytes)));
}

/// The bytes that the `buffer`, `byteOffset` and `byteLength` of `json` name.
Result<ByteSpan> Buffers::Range(const Json& json) {
  const std::uint64_t offset = json["byteOffset"].Whole();
  const std::uint64_t length = json.Required("byteLength").Whole();
  GALLEY_TRY(json.Check());
  GALLEY_ASSIGN(const ByteSpan buffer, Buffer(json["buffer"]));
  if (!InBounds(offset, length, buffer.size())) {
    return json.Reject(fmt::format("runs past the end of its buffer: it ends at byte {} of {}",
                                   offset + length, buffer.size()));
  }
  return buffer.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
}

Result<ByteSpan> Buffers::DataUri(const Json& uri) {
  std::optional<Bytes> bytes = DecodeDataUri(uri.Text());
  if (!bytes) return uri.Reject("is not a valid base64 data URI");
  return ByteSpan(decoded_.emplace_back(*std::move(bytes)));
}

Result<ByteSpan> Buffers::Buffer(const Json& index) {
  const std::optional<std::size_t> found = index.IndexInto("buffers", buffers_.size());
  if (!found) return index.Reject("is missing");
  std::optional<ByteSpan>& loaded = loaded_[*found];
  if (loaded) return *loaded;

  const Json& buffer = buffers_[*found];
  const std::uint64_t length = buffer.Required("byteLength").Whole();
  const std::string_view uri = buffer["uri"].Text();
  GALLEY_TRY(buffer.Check());
  GALLEY_ASSIGN(const ByteSpan bytes, Load(*found));
  if (bytes.size() < length) {
    const std::string file = uri.empty() || IsDataUri(uri) ? "its data" : '"' + PercentDecoded(uri) + '"';
    return buffer.Reject(fmt::format("is cut short: {} has {} of {} bytes", file, bytes.size(), length));
  }
  return loaded.emplace(bytes.first(static_cast<std::size_t>(length)));
}

Result<ByteSpan> Buffers::Load(std::size_t index) {
  const Json& buffer = buffers_[index];
  const Json uri = buffer["uri"];
  if (uri.Text().empty()) {
    if (index == 0 && binary_chunk_) return *binary_chunk_;
    return buffer.Reject("has no uri, and is not the binary chunk of a GLB");
  }
  if (IsDataUri(uri.Text())) return DataUri(uri);

  const std::string path = PercentDecoded(uri.Text());
  Result<ByteSpan> bytes = context_.Read(path, PathSearch::kRelative);
  if (bytes) return bytes;
  Error error = Within(buffer.Place(), bytes.GetError());
  if (error.code == ErrorCode::kNotFound && error.help.empty()) {
    error.help = fmt::format("export the model again, or copy {} beside it", path);
  }
  return error;
}

}  // namespace galley::mesh::gltf
