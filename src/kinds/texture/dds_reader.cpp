#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/dds_layout.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/stored_texture.h"

namespace galley {
namespace dds {
namespace {

// These are bits of `Header::format_flags`.
constexpr std::uint32_t kHasAlphaMask = 0x3;
constexpr std::uint32_t kHasFourCc = 0x4;
constexpr std::uint32_t kHasPalette = 0x20;
constexpr std::uint32_t kHasColorMasks = 0x40;
constexpr std::uint32_t kHasLuminance = 0x20000;
constexpr std::uint32_t kHasSignedMasks = 0x80000;

Error UnknownFormat(std::string_view name) {
  return Unsupported(fmt::format("the DDS is in the format {}, which galley does not read", name),
                     "save it in one of BC1 to BC7, or as plain RGBA");
}

Status SetDxgiFormat(std::uint32_t number, StoredTexture& texture) {
  const std::optional<NamedTexelFormat> named = FindDxgiFormat(number);
  if (!named) return UnknownFormat(fmt::format("DXGI {}", number));
  texture.format = named->format;
  // Most programs name the linear form whatever the picture is, so only the sRGB form says anything.
  if (named->is_srgb) texture.transfer = Transfer::kSrgb;
  return {};
}

/// Before Direct3D 10, a format was named by four letters, or by its number in Direct3D 9.
Status SetNamedFormat(const Header& header, StoredTexture& texture) {
  constexpr auto kByName = std::to_array<std::pair<std::string_view, std::uint32_t>>({{"DXT1", 71},
                                                                                      {"DXT2", 74},
                                                                                      {"DXT3", 74},
                                                                                      {"DXT4", 77},
                                                                                      {"DXT5", 77},
                                                                                      {"RXGB", 77},
                                                                                      {"ATI1", 80},
                                                                                      {"BC4U", 80},
                                                                                      {"BC4S", 81},
                                                                                      {"ATI2", 83},
                                                                                      {"BC5U", 83},
                                                                                      {"BC5S", 84}});
  constexpr auto kByNumber = std::to_array<std::pair<std::uint32_t, std::uint32_t>>(
      {{36, 11}, {110, 13}, {111, 54}, {112, 34}, {113, 10}, {114, 41}, {115, 16}, {116, 2}});
  const std::string_view name(header.four_cc.data(), header.four_cc.size());
  const auto number = std::bit_cast<std::uint32_t>(header.four_cc);
  texture.is_premultiplied = name == "DXT2" || name == "DXT4";

  // Some normal maps keep X in the alpha of BC3, and say so in their name or in place of their count of bits.
  using enum ChannelSource;
  const std::string_view order = AsText(BytesOf(std::span(&header.pixel_bits, 1)));
  if (name == "RXGB" || order == "xGBR") texture.swizzle = {kAlpha, kGreen, kBlue, kOne};
  if (order == "A2D5" || order == "xGxR") texture.swizzle = {kAlpha, kGreen, kZero, kOne};

  for (const auto& [known, dxgi] : kByName) {
    if (known == name) return SetDxgiFormat(dxgi, texture);
  }
  for (const auto& [known, dxgi] : kByNumber) {
    if (known == number) return SetDxgiFormat(dxgi, texture);
  }
  const bool is_text = std::ranges::all_of(name, [](char letter) { return letter >= ' ' && letter <= '~'; });
  return UnknownFormat(is_text ? std::string(name) : std::to_string(number));
}

Status SetMaskedFormat(const Header& header, StoredTexture& texture) {
  const std::uint32_t flags = header.format_flags;
  const std::uint32_t bits = header.pixel_bits;
  if (bits == 0 || bits > 32 || bits % 8 != 0) return UnknownFormat(fmt::format("of {} bits a pixel", bits));
  std::array<std::uint32_t, 4> masks = header.masks;
  if ((flags & (kHasAlphaMask | kHasSignedMasks)) == 0) masks[3] = 0;
  if ((flags & (kHasColorMasks | kHasLuminance | kHasSignedMasks)) == 0) masks = {0, 0, 0, masks[3]};
  const std::uint32_t all = UINT32_MAX >> (32 - bits);
  if ((flags & kHasLuminance) != 0) {
    // Some programs write the masks of RGBA for gray. Alpha is then the upper half of a pixel.
    const std::uint32_t alpha = masks[3] > all ? all & ~(all >> bits / 2) : masks[3];
    masks = {all & ~alpha, 0, 0, alpha};
  }
  texture.format = {.block_size = bits / 8,
                    .number = (flags & kHasSignedMasks) != 0 ? TexelNumber::kSigned : TexelNumber::kUnsigned};
  for (std::size_t c = 0; c < 4; ++c) {
    const std::uint32_t mask = masks[c] & all;
    if (mask == 0) continue;
    const int first = std::countr_zero(mask);
    if (std::countr_one(mask >> first) != std::popcount(mask))
      return Corrupt("DDS", "a channel's bits are not together");
    texture.format.channels[c] = {static_cast<unsigned>(first), static_cast<unsigned>(std::popcount(mask))};
  }
  if (texture.format.channels == TexelFormat().channels) return Corrupt("DDS", "its pixels have no channels");
  return {};
}

Status ReadOldHeader(const Header& header, ByteReader& reader, StoredTexture& texture) {
  const std::uint32_t faces = header.caps[1] & kCubeCaps;
  if (faces != 0 && faces != kCubeCaps)
    return Unsupported("the DDS is a cube map that lacks some faces", "save it with all six");
  const bool is_volume =
      (header.caps[1] & kVolumeCaps) != 0 || ((header.flags & kHasDepth) != 0 && header.depth > 1);
  GALLEY_TRY(SetShape(texture, {header.width, header.height}, is_volume ? header.depth : 0, 0, faces != 0));
  if ((header.format_flags & kHasFourCc) != 0) return SetNamedFormat(header, texture);
  if ((header.format_flags & kHasPalette) == 0 || header.pixel_bits == 16)
    return SetMaskedFormat(header, texture);
  constexpr std::uint32_t kR8 = 61;
  texture.palette = reader.Take(256 * sizeof(Pixel));
  return SetDxgiFormat(kR8, texture);
}

Status ReadDx10Header(const Header& header, ByteReader& reader, StoredTexture& texture) {
  const auto more = reader.Read<Dx10Header>();
  if (reader.Failed()) return CutShort("DDS");
  GALLEY_TRY(SetDxgiFormat(more.dxgi_format, texture));
  texture.is_premultiplied = more.alpha_mode % 8 == 2;
  if (more.alpha_mode % 8 == 3 && texture.format.variant == BlockVariant::kOneBitAlpha)
    texture.format.variant = BlockVariant::kOrdinary;
  return SetShape(texture, {header.width, more.dimension == 2 ? 1 : header.height},
                  more.dimension == 4 ? header.depth : 0, more.array_size > 1 ? more.array_size : 0,
                  (more.flags & kCubeFlag) != 0);
}

}  // namespace
}  // namespace dds

bool LooksLikeDds(ByteSpan file) {
  return AsText(file).starts_with("DDS ");
}

Result<StoredTexture> ParseDds(ByteSpan file) {
  if (file.size() < sizeof(dds::Header)) return CutShort("DDS");
  ByteReader reader(file);
  const auto header = reader.Read<dds::Header>();
  StoredTexture texture{"DDS"};
  const bool is_dx10 =
      (header.format_flags & dds::kHasFourCc) != 0 && header.four_cc == dds::Header().four_cc;
  GALLEY_TRY((is_dx10 ? dds::ReadDx10Header : dds::ReadOldHeader)(header, reader, texture));

  const bool is_volume = texture.layout == TextureLayout::kVolume;
  const auto most_mips = static_cast<std::uint32_t>(
      std::bit_width(std::max({texture.size.width, texture.size.height, is_volume ? texture.layers : 1U})));
  if (header.mip_count > most_mips && texture.layers > 1)
    return Corrupt("DDS", "it has more mips than its size allows");
  const ByteSpan texels = reader.Take(reader.Remaining());
  texture.mips.resize(std::clamp(header.mip_count, 1U, most_mips));
  std::uint64_t chain_size = 0;
  for (std::uint32_t level = 0; level < texture.mips.size(); ++level) {
    if (chain_size > texels.size()) return CutShort("DDS");
    texture.mips[level].bytes = texels.subspan(static_cast<std::size_t>(chain_size));
    chain_size +=
        texture.format.SizeOf(texture.SizeOfMip(level)) * (is_volume ? MipSide(texture.layers, level) : 1);
  }
  if (reader.Failed() || chain_size * (is_volume ? 1 : texture.layers) > texels.size())
    return CutShort("DDS");
  for (StoredMip& mip : texture.mips)
    mip.stride = is_volume ? texture.ImageSize(0) : static_cast<std::size_t>(chain_size);
  return texture;
}

}  // namespace galley
