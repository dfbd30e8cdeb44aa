#include "formats/texture/ktx2.h"

#include <algorithm>
#include <bit>
#include <string>

#include "base/byte_io.h"

namespace galley {
namespace {

constexpr std::string_view kSwizzleKey = "KTXswizzle";
constexpr std::string_view kGreenInAlpha = "ra01";
constexpr std::string_view kUsageKey = "galley.usage";
constexpr std::string_view kIrradianceKey = "galley.irradiance";
constexpr std::string_view kOriginalSizeKey = "galley.original_size";

/// The specification describes each channel of RGB9E5 by its own 9 bits, and again by the shared exponent.
void WriteSharedExponentSamples(ByteWriter& writer) {
  constexpr std::uint32_t kExponentSample = 0x20;
  for (std::uint32_t channel = 0; channel < 3; ++channel) {
    writer.Write(std::array<std::uint32_t, 4>{9 * channel | 8U << 16U | channel << 24U, 0, 0, 8448});
    writer.Write(
        std::array<std::uint32_t, 4>{27 | 4U << 16U | (channel | kExponentSample) << 24U, 0, 15, 31});
  }
}

/// A basic descriptor block, from section 5 of the Khronos Data Format Specification.
void WriteDescriptor(const Ktx2Description& description, ByteWriter& writer) {
  constexpr std::uint32_t kVersion = 2;
  constexpr std::uint32_t kAlphaChannel = 15;
  constexpr std::uint32_t kLinearSample = 0x10;
  constexpr std::uint32_t kSignedSample = 0x40;
  constexpr std::uint32_t kFloatSample = 0x80;
  const TextureFormatInfo& info = InfoOf(description.format);
  const std::uint32_t primaries =
      description.srgb || description.usage == "hdr" ? 1 : 0;  // BT.709, or none for what is not a colour.
  const std::uint32_t transfer = description.srgb ? 2 : 1;
  const std::uint32_t flags = description.premultiplied ? 1 : 0;
  const std::uint32_t block_size = 24 + 16 * info.samples;
  writer.Write(
      std::array<std::uint32_t, 7>{4 + block_size, 0, kVersion | block_size << 16U,
                                   info.color_model | primaries << 8U | transfer << 16U | flags << 24U,
                                   (info.block_side - 1) * 0x101, info.block_size, 0});
  if (description.format == TextureFormat::kRgb9e5) return WriteSharedExponentSamples(writer);

  const std::uint32_t bits = 8 * info.block_size / info.samples;
  const bool is_signed = info.is_float && (info.block_side == 1 || info.IsAstc());
  const std::uint32_t lower = is_signed ? std::bit_cast<std::uint32_t>(-1.0F) : 0;
  const std::uint32_t upper = info.is_float         ? std::bit_cast<std::uint32_t>(1.0F)
                              : info.block_side > 1 ? UINT32_MAX
                                                    : (1U << bits) - 1;
  for (std::uint32_t sample = 0; sample < info.samples; ++sample) {
    std::uint32_t channel = info.channels[sample];
    if (channel == kAlphaChannel && description.srgb) channel |= kLinearSample;
    channel |= (info.is_float ? kFloatSample : 0) | (is_signed ? kSignedSample : 0);
    writer.Write(
        std::array<std::uint32_t, 4>{sample * bits | (bits - 1) << 16U | channel << 24U, 0, lower, upper});
  }
}

void WriteValue(std::string_view key, ByteSpan value, ByteWriter& writer) {
  writer.Write(static_cast<std::uint32_t>(key.size() + 1 + value.size()));
  writer.Append(AsBytes(key));
  writer.Write('\0');
  writer.Append(value);
  writer.AlignTo(4);
}

void WriteValue(std::string_view key, std::string_view text, ByteWriter& writer) {
  WriteValue(key, AsBytes(std::string(text) + '\0'), writer);
}

}  // namespace

ByteSpan FindKtx2Value(ByteSpan file, std::string_view key) {
  const auto header = LoadAt<Ktx2Header>(file, 0);
  ByteReader reader(file.subspan(header.values_offset, header.values_size));
  while (reader.Remaining() > 0) {
    const ByteSpan entry = reader.Take(reader.Read<std::uint32_t>());
    reader.Take((4 - entry.size() % 4) % 4);
    if (entry.size() > key.size() && AsText(entry).starts_with(key) && entry[key.size()] == 0)
      return entry.subspan(key.size() + 1);
  }
  return {};
}

Ktx2File::Ktx2File(const Ktx2Description& description) : mip_count_(description.mip_count) {
  const TextureFormatInfo& info = InfoOf(description.format);
  Ktx2Header header = {.vulkan_format = description.srgb ? info.vulkan_srgb : info.vulkan_linear,
                       .type_size = info.TypeSize(),
                       .width = description.width,
                       .height = description.height,
                       .depth = description.depth,
                       .layer_count = description.layers,
                       .face_count = description.is_cube ? 6U : 1U,
                       .level_count = description.mip_count};
  ByteWriter writer;
  writer.Reserve(512);
  writer.Write(header);
  for (std::uint32_t level = 0; level < header.level_count; ++level) writer.Write(Ktx2Level{});

  header.descriptor_offset = static_cast<std::uint32_t>(writer.Size());
  WriteDescriptor(description, writer);
  header.values_offset = static_cast<std::uint32_t>(writer.Size());
  header.descriptor_size = header.values_offset - header.descriptor_offset;
  // Keys go in byte order. The writer has no version, so that a release alone changes no cooked file.
  if (info.ChannelCount() == 1) WriteValue(kSwizzleKey, "rrr1", writer);
  if (description.has_green_in_alpha) WriteValue(kSwizzleKey, kGreenInAlpha, writer);
  WriteValue("KTXwriter", "galley", writer);
  if (!description.irradiance.empty()) WriteValue(kIrradianceKey, description.irradiance, writer);
  if (description.original_size[0] > 0)
    WriteValue(kOriginalSizeKey, BytesOf(std::span(&description.original_size, 1)), writer);
  WriteValue(kUsageKey, description.usage, writer);
  header.values_size = static_cast<std::uint32_t>(writer.Size()) - header.values_offset;
  writer.Overwrite(0, header);

  std::uint64_t end = writer.Size();
  for (std::uint32_t level = header.level_count; level-- > 0;) {
    const std::uint64_t start = (end + info.MipAlignment() - 1) / info.MipAlignment() * info.MipAlignment();
    const std::uint64_t size = Ktx2MipSize(header, info, level);
    writer.Overwrite(sizeof(header) + level * sizeof(Ktx2Level), Ktx2Level{start, size, size});
    end = start + size;
  }
  bytes_ = writer.Take();
  bytes_.reserve(static_cast<std::size_t>(end));
}

Ktx2Level Ktx2File::LevelAt(std::uint32_t level) const {
  assert(level < mip_count_);
  return LoadAt<Ktx2Level>(bytes_, sizeof(Ktx2Header) + level * sizeof(Ktx2Level));
}

std::span<std::uint8_t> Ktx2File::Mip(std::uint32_t level, std::size_t size) {
  const auto offset = static_cast<std::size_t>(LevelAt(level).offset);
  size = std::min(size, static_cast<std::size_t>(LevelAt(level).size));
  bytes_.resize(std::max(bytes_.size(), offset + size));
  return std::span(bytes_).subspan(offset, size);
}

std::span<std::uint8_t> Ktx2File::MipsUpTo(std::uint32_t level) {
  const std::span<std::uint8_t> largest = Mip(level);
  return {Mip(mip_count_ - 1).data(), largest.data() + largest.size()};
}

Bytes Ktx2File::Take() {
  Mip(0);
  return std::move(bytes_);
}

std::uint64_t Ktx2MipSize(const Ktx2Header& header, const TextureFormatInfo& info, std::uint32_t level) {
  return header.face_count * std::max({header.layer_count, header.depth, 1U}) *
         info.SizeOf(MipSide(header.width, level), MipSide(header.height, level));
}

std::string_view Ktx2Usage(ByteSpan file) {
  const std::string_view value = AsText(FindKtx2Value(file, kUsageKey));
  return value.substr(0, value.find('\0'));
}

ByteSpan Ktx2Irradiance(ByteSpan file) {
  return FindKtx2Value(file, kIrradianceKey);
}

ByteSpan Ktx2OriginalSize(ByteSpan file) {
  return FindKtx2Value(file, kOriginalSizeKey);
}

bool Ktx2HasGreenInAlpha(ByteSpan file) {
  return AsText(FindKtx2Value(file, kSwizzleKey)).starts_with(kGreenInAlpha);
}

std::vector<SliceInfo> Ktx2Slices(ByteSpan file) {
  constexpr std::uint64_t kPage = 4096;
  const auto header = LoadAt<Ktx2Header>(file, 0);
  std::vector<SliceInfo> slices;
  for (std::uint32_t level = header.level_count; level-- > 0;) {
    const auto entry = LoadAt<Ktx2Level>(file, sizeof(header) + level * sizeof(Ktx2Level));
    if (entry.offset + entry.size <= kPage || level + 1 >= kMaxSlices) slices.clear();
    slices.push_back({{entry.offset + entry.size}, MipSide(std::max(header.width, header.height), level)});
  }
  if (slices.size() == 1) slices.clear();
  return slices;
}

}  // namespace galley
