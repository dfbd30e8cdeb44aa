#include "remote/cache/object.h"

#include <zstd.h>

#include "base/serial.h"
#include "formats/format_tag.h"

namespace galley::remote {
namespace {

struct ObjectHeader {
  FormatTag tag = {{'G', 'O', 'B', 'J'}, 1};
  std::uint64_t size = 0;
  Hash seal;
};
static_assert(sizeof(ObjectHeader) == kObjectHeaderSize.bytes);

Hash SealOf(const ObjectName& name, const Hash& content) {
  return HashOfPacked(name.shelf, name.hash, content);
}

}  // namespace

std::string ObjectName::Path() const {
  constexpr std::array kFolders = {"records/", "blobs/", "batches/", "reports/"};
  const std::string text = hash.ToString();
  return kFolders.at(static_cast<std::size_t>(shelf)) + text.substr(0, 2) + '/' + text;
}

Bytes EncodeObject(const ObjectName& name, ByteSpan content) {
  Bytes object(sizeof(ObjectHeader) + content.size());
  const ObjectHeader header{
      .size = content.size(),
      .seal = SealOf(name, name.shelf == ObjectName::Shelf::kBlobs ? name.hash : Hash::Of(content))};
  std::memcpy(object.data(), &header, sizeof(header));
  std::uint8_t* payload = object.data() + sizeof(header);
  // Saving less than a tenth is not worth every reader's time.
  const std::size_t packed =
      ZSTD_compress(payload, content.size() / 10 * 9, content.data(), content.size(), 1);
  ZSTD_isError(packed) != 0 ? (void)std::copy(content.begin(), content.end(), payload)
                            : object.resize(sizeof(header) + packed);
  return object;
}

std::optional<Bytes> DecodeObject(const ObjectName& name, ByteSpan object, ByteSize limit) {
  if (!StartsAsObject(object)) return std::nullopt;
  const auto header = LoadAt<ObjectHeader>(object, 0);
  const ByteSpan payload = object.subspan(sizeof(header));
  const bool is_raw = payload.size() == header.size;
  if (header.size > limit.bytes ||
      (!is_raw && ZSTD_getFrameContentSize(payload.data(), payload.size()) != header.size))
    return std::nullopt;
  Bytes content = is_raw ? Bytes(payload.begin(), payload.end()) : Bytes(header.size);
  if (!is_raw &&
      ZSTD_decompress(content.data(), content.size(), payload.data(), payload.size()) != content.size())
    return std::nullopt;
  const Hash hash = Hash::Of(content);
  if (header.seal != SealOf(name, hash) || (name.shelf == ObjectName::Shelf::kBlobs && hash != name.hash))
    return std::nullopt;
  return content;
}

bool StartsAsObject(ByteSpan bytes) {
  return static_cast<bool>(CheckFormatTag(bytes, ObjectHeader().tag, sizeof(ObjectHeader), "object"));
}

ByteSize LargestObject(ByteSize limit) {
  return limit + kObjectHeaderSize;
}

}  // namespace galley::remote
