#include "kinds/mesh/worker/collada/images.h"

#include "base/hex.h"
#include "base/text.h"
#include "kinds/mesh/classic/lines.h"
#include "kinds/mesh/gltf/uri.h"

namespace galley::mesh::collada {
namespace {

constexpr Omission kUnreadImages{
    Omission::Weight::kWarning,
    "these images have no file, or no data that can be read, so their maps are left out",
    "save each image as a file beside the model, then export again"};

std::string WithoutBlanks(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, classic::IsBlank);
  return kept;
}

std::optional<Bytes> DecodeHex(std::string_view text) {
  const std::string digits = WithoutBlanks(text);
  Bytes bytes(digits.size() / 2);
  return FromHex(digits, bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

/// Turns "file:///C:/old%20wood.png" into "C:/old wood.png".
std::string PathOfUri(std::string_view uri) {
  if (uri.starts_with("file://")) uri.remove_prefix(std::string_view("file://").size());
  if (uri.starts_with('/') && uri.size() > 2 && uri[2] == ':') uri.remove_prefix(1);
  return gltf::PercentDecoded(uri);
}

}  // namespace

std::optional<std::size_t> Images::IndexOf(Element image) {
  const auto [entry, is_new] = indices_.try_emplace(image);
  if (is_new && image) entry->second = Add(image);
  return entry->second;
}

std::optional<std::size_t> Images::Add(Element image) {
  // Version 1.4 has the URI in `init_from` and the bytes in `data`. Version 1.5 has `ref` or `hex` in
  // `init_from`.
  const Element from = document_.Child(image, "init_from");
  const Element hex = image.child("data") ? document_.Child(image, "data") : document_.Child(from, "hex");
  const std::string_view uri = TextOf(from.child("ref") ? document_.Child(from, "ref") : from);
  if (!hex && !uri.empty() && !gltf::IsDataUri(uri))
    return files_.IndexOf(classic::DecodePath(PathOfUri(uri), "the Collada file", document_.Model()));
  std::optional<Bytes> file = hex ? DecodeHex(TextOf(hex)) : gltf::DecodeDataUri(WithoutBlanks(uri));
  if (!file || file->empty()) {
    document_.Model().Report(kUnreadImages, NameOf(image));
    return std::nullopt;
  }
  return document_.Model().AddImage({.embedded = ByteSpan(embedded_.emplace_back(*std::move(file)))});
}

}  // namespace galley::mesh::collada
