#include "kinds/texture/texel_format.h"

#include "base/try.h"
#include "kinds/texture/astc_decoder.h"
#include "kinds/texture/plain_formats.h"
#include "kinds/texture/sample_rows.h"

namespace galley {
namespace texel_format {
namespace {

/// `layout` lists the channels from the lowest bit up, each as a letter and a count of bits. `x` marks unused
/// bits.
constexpr TexelFormat Fields(std::string_view layout, TexelNumber number = TexelNumber::kUnsigned) {
  TexelFormat format{.number = number};
  unsigned first = 0;
  for (std::size_t at = 0; at < layout.size();) {
    const std::size_t channel = std::string_view("rgba").find(layout[at++]);
    unsigned count = 0;
    for (; at < layout.size() && layout[at] <= '9'; ++at)
      count = 10 * count + static_cast<unsigned>(layout[at] - '0');
    if (channel < 4) format.channels[channel] = {first, count};
    first += count;
  }
  format.block_size = first / 8;
  return format;
}

constexpr TexelFormat Blocks(BlockFormat blocks, BlockVariant variant = BlockVariant::kOrdinary) {
  return {TexelCoding::kBlocks,
          {4, 4},
          static_cast<std::uint32_t>(BlockSize(blocks)),
          TexelNumber::kUnsigned,
          {},
          blocks,
          variant};
}

/// Each pair is the number of the linear form and that of the sRGB form. Zero stands for none.
struct Row {
  std::array<std::uint32_t, 2> dxgi;
  std::array<std::uint32_t, 2> vulkan;
  TexelFormat format;
};

constexpr TexelNumber kSnorm = TexelNumber::kSigned;
constexpr TexelNumber kFloats = TexelNumber::kFloat;

constexpr auto kRows = std::to_array<Row>({
    {{61}, {9, 15}, Fields("r8")},
    {{49}, {16, 22}, Fields("r8g8")},
    {{}, {23, 29}, Fields("r8g8b8")},
    {{}, {30, 36}, Fields("b8g8r8")},
    {{28, 29}, {37, 43}, Fields("r8g8b8a8")},
    {{87, 91}, {44, 50}, Fields("b8g8r8a8")},
    {{88, 93}, {}, Fields("b8g8r8x8")},
    {{65}, {1000470001}, Fields("a8")},
    {{}, {2}, Fields("a4b4g4r4")},
    {{}, {3}, Fields("a4r4g4b4")},
    {{115}, {1000340000}, Fields("b4g4r4a4")},
    {{85}, {4}, Fields("b5g6r5")},
    {{}, {5}, Fields("r5g6b5")},
    {{}, {6}, Fields("a1b5g5r5")},
    {{}, {7}, Fields("a1r5g5b5")},
    {{86}, {8}, Fields("b5g5r5a1")},
    {{}, {58}, Fields("b10g10r10a2")},
    {{24}, {64}, Fields("r10g10b10a2")},
    {{56}, {70}, Fields("r16")},
    {{35}, {77}, Fields("r16g16")},
    {{}, {84}, Fields("r16g16b16")},
    {{11}, {91}, Fields("r16g16b16a16")},
    {{63}, {10}, Fields("r8", kSnorm)},
    {{51}, {17}, Fields("r8g8", kSnorm)},
    {{31}, {38}, Fields("r8g8b8a8", kSnorm)},
    {{58}, {71}, Fields("r16", kSnorm)},
    {{37}, {78}, Fields("r16g16", kSnorm)},
    {{13}, {92}, Fields("r16g16b16a16", kSnorm)},
    {{54}, {76}, Fields("r16", kFloats)},
    {{34}, {83}, Fields("r16g16", kFloats)},
    {{}, {90}, Fields("r16g16b16", kFloats)},
    {{10}, {97}, Fields("r16g16b16a16", kFloats)},
    {{41}, {100}, Fields("r32", kFloats)},
    {{16}, {103}, Fields("r32g32", kFloats)},
    {{6}, {106}, Fields("r32g32b32", kFloats)},
    {{2}, {109}, Fields("r32g32b32a32", kFloats)},
    {{26}, {122}, Fields("r11g11b10", kFloats)},
    {{67}, {123}, Fields("r9g9b9x5", TexelNumber::kSharedExponent)},
    {{}, {131, 132}, Blocks(BlockFormat::kBc1)},
    {{71, 72}, {133, 134}, Blocks(BlockFormat::kBc1, BlockVariant::kOneBitAlpha)},
    {{74, 75}, {135, 136}, Blocks(BlockFormat::kBc3, BlockVariant::kExplicitAlpha)},
    {{77, 78}, {137, 138}, Blocks(BlockFormat::kBc3)},
    {{80}, {139}, Blocks(BlockFormat::kBc4)},
    {{81}, {140}, Blocks(BlockFormat::kBc4, BlockVariant::kSigned)},
    {{83}, {141}, Blocks(BlockFormat::kBc5)},
    {{84}, {142}, Blocks(BlockFormat::kBc5, BlockVariant::kSigned)},
    {{95}, {143}, {TexelCoding::kBc6h, {4, 4}, 16}},
    {{96}, {144}, {TexelCoding::kBc6h, {4, 4}, 16, TexelNumber::kSigned}},
    {{98, 99}, {145, 146}, Blocks(BlockFormat::kBc7)},
    {{}, {147, 148}, Blocks(BlockFormat::kEtc2Rgb)},
    {{}, {149, 150}, Blocks(BlockFormat::kEtc2Rgb, BlockVariant::kOneBitAlpha)},
    {{}, {151, 152}, Blocks(BlockFormat::kEtc2Rgba)},
    {{}, {153}, Blocks(BlockFormat::kEacR)},
    {{}, {154}, Blocks(BlockFormat::kEacR, BlockVariant::kSigned)},
    {{}, {155}, Blocks(BlockFormat::kEacRg)},
    {{}, {156}, Blocks(BlockFormat::kEacRg, BlockVariant::kSigned)},
});

/// From the first of these `VkFormat`s on, each of these block sizes has a linear and an sRGB form. From the
/// second on, each has an HDR form.
constexpr std::uint32_t kFirstAstc = 157;
constexpr std::uint32_t kFirstAstcHdr = 1000066000;
constexpr auto kAstcBlocks = std::to_array<Extent>({{4, 4},
                                                    {5, 4},
                                                    {5, 5},
                                                    {6, 5},
                                                    {6, 6},
                                                    {8, 5},
                                                    {8, 6},
                                                    {8, 8},
                                                    {10, 5},
                                                    {10, 6},
                                                    {10, 8},
                                                    {10, 10},
                                                    {12, 10},
                                                    {12, 12}});

std::optional<NamedTexelFormat> Find(std::array<std::uint32_t, 2> Row::*numbers, std::uint32_t number) {
  for (const Row& row : kRows) {
    if (number != 0 && std::ranges::count(row.*numbers, number) > 0)
      return NamedTexelFormat{row.format, (row.*numbers)[1] == number};
  }
  return std::nullopt;
}

float ValueOf(ByteSpan texel, ChannelBits bits, TexelNumber number) {
  std::uint64_t word = 0;
  for (std::size_t at = (bits.first + bits.count + 7) / 8; at-- > bits.first / 8;)
    word = word << 8U | texel[at];
  const std::uint64_t largest = (std::uint64_t{1} << bits.count) - 1;
  const auto stored = static_cast<std::uint32_t>(word >> bits.first % 8 & largest);
  // Floats of 10 and 11 bits are halves with no sign and a shorter mantissa.
  if (number == TexelNumber::kFloat)
    return bits.count == 32 ? std::bit_cast<float>(stored)
                            : SmallFloat(stored, 5, bits.count == 16 ? 10 : bits.count - 5);
  if (number == TexelNumber::kUnsigned || bits.count == 1)
    return static_cast<float>(stored) / static_cast<float>(largest);
  // The two lowest signed values both mean -1.
  const std::uint64_t above_least = std::max<std::uint64_t>(stored ^ (largest / 2 + 1), 1) - 1;
  return static_cast<float>(above_least) / static_cast<float>(largest - 1);
}

void DecodeFields(const TexelFormat& format, ByteSpan stored, std::span<Light> out) {
  if (format.number == TexelNumber::kSharedExponent)
    return LoadPlainPixels(InfoOf(TextureFormat::kRgb9e5), stored, out);
  const bool is_gray = format.Colors() == 1;
  for (Light& pixel : out) {
    pixel = {0, 0, 0, 1};
    for (std::size_t c = 0; c < 4; ++c) {
      if (format.channels[c].count > 0) pixel[c] = ValueOf(stored, format.channels[c], format.number);
    }
    if (is_gray) pixel[1] = pixel[2] = pixel[0] + pixel[1] + pixel[2];
    stored = stored.subspan(format.block_size);
  }
}

bool HasWholeBytes(const TexelFormat& format) {
  return format.coding == TexelCoding::kPlain && format.number == TexelNumber::kUnsigned &&
         format.Colors() == 3 && std::ranges::all_of(format.channels, [](ChannelBits bits) {
           return bits.first % 8 == 0 && (bits.count == 8 || bits.count == 0);
         });
}

}  // namespace
}  // namespace texel_format

SampleType TexelFormat::Samples() const {
  if (coding == TexelCoding::kBc6h || coding == TexelCoding::kAstcHdr || number >= TexelNumber::kFloat)
    return SampleType::kFloat;
  return std::ranges::any_of(channels, [](ChannelBits bits) { return bits.count > 8; }) ? SampleType::k16Bits
                                                                                        : SampleType::k8Bits;
}

int TexelFormat::Colors() const {
  using enum BlockFormat;
  if (coding == TexelCoding::kPlain)
    return static_cast<int>(
        std::ranges::count_if(std::span(channels).first(3), [](ChannelBits bits) { return bits.count > 0; }));
  return blocks == kBc4 || blocks == kEacR ? 1 : blocks == kBc5 || blocks == kEacRg ? 2 : 3;
}

std::optional<NamedTexelFormat> FindDxgiFormat(std::uint32_t number) {
  // Each typeless format is read as the most usual format of its family.
  constexpr auto kTypeless = std::to_array<std::pair<std::uint32_t, std::uint32_t>>({{1, 2},
                                                                                     {5, 6},
                                                                                     {15, 16},
                                                                                     {23, 24},
                                                                                     {27, 28},
                                                                                     {39, 41},
                                                                                     {48, 49},
                                                                                     {60, 61},
                                                                                     {70, 71},
                                                                                     {73, 74},
                                                                                     {76, 77},
                                                                                     {79, 80},
                                                                                     {82, 83},
                                                                                     {90, 87},
                                                                                     {92, 88},
                                                                                     {94, 95},
                                                                                     {97, 98}});
  for (const auto& [typeless, usual] : kTypeless) {
    if (number == typeless) number = usual;
  }
  return texel_format::Find(&texel_format::Row::dxgi, number);
}

std::optional<NamedTexelFormat> FindVulkanFormat(std::uint32_t number) {
  const std::uint32_t astc = number - texel_format::kFirstAstc;
  if (astc / 2 < texel_format::kAstcBlocks.size())
    return NamedTexelFormat{{TexelCoding::kAstc, texel_format::kAstcBlocks[astc / 2], 16}, astc % 2 == 1};
  if (const std::uint32_t hdr = number - texel_format::kFirstAstcHdr; hdr < texel_format::kAstcBlocks.size())
    return NamedTexelFormat{{TexelCoding::kAstcHdr, texel_format::kAstcBlocks[hdr], 16}};
  return texel_format::Find(&texel_format::Row::vulkan, number);
}

std::optional<TextureFormat> CookedFormatOf(const TexelFormat& format) {
  for (const TextureFormatInfo& info : kTextureFormats) {
    if (const auto named = FindVulkanFormat(info.vulkan_linear); named && named->format == format)
      return info.format;
  }
  return std::nullopt;
}

Status DecodeStoredTexels(const TexelFormat& format, bool is_srgb, ByteSpan stored, Extent size,
                          std::span<Pixel> out) {
  assert(out.size() == size.Area() && stored.size() >= format.SizeOf(size));
  if (format.coding == TexelCoding::kAstc) {
    GALLEY_ASSIGN(const Image decoded, DecodeAstc(format.block, is_srgb, stored, size));
    std::ranges::copy(decoded.Pixels(), out.begin());
  } else if (format.coding == TexelCoding::kBlocks) {
    const Image decoded = DecodeBlocks(format.blocks, format.variant, stored, size);
    std::ranges::copy(decoded.Pixels(), out.begin());
    using enum ChannelSource;
    if (format.Colors() == 1) ApplySwizzle({kRed, kRed, kRed, kOne}, out);
  } else if (texel_format::HasWholeBytes(format)) {
    for (std::size_t i = 0; i < out.size(); ++i) {
      const auto byte = [&](std::size_t c) -> std::uint32_t {
        return stored[i * format.block_size + format.channels[c].first / 8];
      };
      out[i] = MakePixel(byte(0), byte(1), byte(2), format.channels[3].count > 0 ? byte(3) : 255);
    }
  } else {
    std::vector<Light> wide(out.size());
    GALLEY_TRY(DecodeStoredTexels(format, is_srgb, stored, size, std::span(wide)));
    std::ranges::transform(wide, out.begin(), [](const Light& pixel) { return ToPixel(pixel); });
  }
  return {};
}

Status DecodeStoredTexels(const TexelFormat& format, bool /*is_srgb*/, ByteSpan stored, Extent size,
                          std::span<Light> out) {
  assert(out.size() == size.Area() && stored.size() >= format.SizeOf(size));
  assert(format.coding != TexelCoding::kBlocks && format.coding != TexelCoding::kAstc);
  if (format.coding == TexelCoding::kAstcHdr) {
    GALLEY_ASSIGN(const FloatImage decoded, DecodeAstcHdr(format.block, stored, size));
    std::ranges::copy(decoded.Pixels(), out.begin());
    return {};
  }
  if (format.coding == TexelCoding::kPlain) {
    texel_format::DecodeFields(format, stored, out);
    return {};
  }
  const FloatImage decoded = format.number == TexelNumber::kSigned ? DecodeSignedBc6h(stored, size)
                                                                   : ToFloatImage(DecodeBc6h(stored, size));
  std::ranges::copy(decoded.Pixels(), out.begin());
  return {};
}

}  // namespace galley
