// Reads a KTX2 source. TextureView reads cooked files, and takes only what galley itself writes.
#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/stored_texture.h"

namespace galley {
namespace ktx2_reader {
namespace {

constexpr std::uint32_t kBasisLz = 1;
constexpr std::uint32_t kZstd = 2;
constexpr std::uint32_t kZlib = 3;

/// The descriptor's colour model is followed by its primaries, its transfer function and its flags.
void ReadDescriptor(ByteSpan descriptor, StoredTexture& texture) {
  constexpr std::size_t kModelAt = 12;
  constexpr std::uint8_t kLinear = 1;
  if (descriptor.size() < kModelAt + 4) return;
  texture.primaries = descriptor[kModelAt + 1];
  if (!texture.transfer && descriptor[kModelAt + 2] == kLinear) texture.transfer = Transfer::kLinear;
  texture.is_premultiplied = descriptor[kModelAt + 3] % 2 == 1;
}

Status ReadSwizzle(std::string_view letters, StoredTexture& texture) {
  constexpr std::string_view kLetters = "rgba01";
  if (letters.size() != 4 || letters.find_first_not_of(kLetters) != std::string_view::npos)
    return Corrupt("KTX2", "its swizzle is not four of r, g, b, a, 0 and 1");
  const int colors = texture.format.Colors();
  for (std::size_t c = 0; c < 4; ++c)
    texture.swizzle[c] = static_cast<ChannelSource>(kLetters.find(letters[c]));
  // These say what galley does with such formats anyway.
  if ((colors == 1 && (letters == "rrr1" || letters == "r001")) || (colors == 2 && letters == "rg01"))
    texture.swizzle = kNoSwizzle;
  return {};
}

Status ReadValues(ByteSpan file, StoredTexture& texture) {
  const auto text = [&](std::string_view key) {
    const std::string_view value = AsText(FindKtx2Value(file, key));
    return value.substr(0, value.find('\0'));
  };
  const std::string_view orientation = text("KTXorientation");
  texture.is_mirrored = orientation.starts_with('l');
  texture.is_upside_down = orientation.size() > 1 && orientation[1] == 'u';
  const std::string_view letters = text("KTXswizzle");
  return letters.empty() ? Status() : ReadSwizzle(letters, texture);
}

Status ReadLevels(ByteSpan file, const Ktx2Header& header, StoredTexture& texture) {
  if (header.level_count >
      static_cast<std::uint32_t>(std::bit_width(std::max({header.width, header.height, header.depth}))))
    return Corrupt("KTX2", "it has more mips than its size allows");
  ByteReader index(file.subspan(sizeof(header)));
  texture.mips.resize(std::max(header.level_count, 1U));
  for (std::uint32_t level = 0; level < texture.mips.size(); ++level) {
    const auto entry = index.Read<Ktx2Level>();
    if (index.Failed() || !InBounds(entry.offset, entry.size, file.size())) return CutShort("KTX2");
    const std::uint32_t images = header.depth > 0 ? MipSide(header.depth, level) : texture.layers;
    const std::uint64_t size =
        texture.supercompression == Supercompression::kNone ? entry.size : entry.uncompressed_size;
    if (size != texture.format.SizeOf(texture.SizeOfMip(level)) * images)
      return Corrupt("KTX2", fmt::format("mip {} does not have the size of its texels", level));
    texture.mips[level] = {
        file.subspan(static_cast<std::size_t>(entry.offset), static_cast<std::size_t>(entry.size)),
        texture.ImageSize(level)};
  }
  return {};
}

}  // namespace
}  // namespace ktx2_reader

bool LooksLikeKtx2(ByteSpan file) {
  return AsText(file).starts_with(AsText(kKtx2Identifier));
}

std::optional<Error> RefuseBasis(ByteSpan file) {
  if (!LooksLikeKtx2(file) || file.size() < sizeof(Ktx2Header)) return std::nullopt;
  // Neither of the two kinds of Basis data has a Vulkan format.
  const auto header = LoadAt<Ktx2Header>(file, 0);
  if (header.vulkan_format != 0 && header.supercompression != ktx2_reader::kBasisLz) return std::nullopt;
  return Unsupported("the KTX2 holds Basis Universal data, which galley does not read",
                     "use the picture that it was made from, or convert it with `ktx transcode`");
}

Result<StoredTexture> ParseKtx2(ByteSpan file) {
  if (file.size() < sizeof(Ktx2Header)) return CutShort("KTX2");
  if (const std::optional<Error> refusal = RefuseBasis(file)) return *refusal;
  const auto header = LoadAt<Ktx2Header>(file, 0);
  const std::optional<NamedTexelFormat> named = FindVulkanFormat(header.vulkan_format);
  if (!named)
    return Unsupported(
        fmt::format("the KTX2 is in Vulkan's format {}, which galley does not read", header.vulkan_format),
        "save it in BC, ETC2 or ASTC, or as plain RGBA");
  if (header.supercompression > ktx2_reader::kZlib)
    return Unsupported(
        fmt::format("the KTX2 has supercompression {}, which galley does not read", header.supercompression),
        "save it with zstd, or with none");
  if (header.face_count != 1 && header.face_count != 6)
    return Corrupt("KTX2", fmt::format("it has {} faces", header.face_count));
  if (!InBounds(header.descriptor_offset, header.descriptor_size, file.size()) ||
      !InBounds(header.values_offset, header.values_size, file.size()))
    return CutShort("KTX2");

  StoredTexture texture{"KTX2", named->format};
  if (named->is_srgb) texture.transfer = Transfer::kSrgb;
  if (header.supercompression != 0)
    texture.supercompression =
        header.supercompression == ktx2_reader::kZstd ? Supercompression::kZstd : Supercompression::kZlib;
  GALLEY_TRY(SetShape(texture, {header.width, std::max(header.height, 1U)}, header.depth, header.layer_count,
                      header.face_count == 6));
  ktx2_reader::ReadDescriptor(file.subspan(header.descriptor_offset, header.descriptor_size), texture);
  GALLEY_TRY(ktx2_reader::ReadValues(file, texture));
  GALLEY_TRY(ktx2_reader::ReadLevels(file, header, texture));
  return texture;
}

}  // namespace galley
