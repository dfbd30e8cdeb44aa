#include "formats/ktx2.h"

#include "base/byte_io.h"

namespace galley {
namespace {

constexpr std::string_view kUsageKey = "galley.usage";

/// A basic descriptor block, from section 5 of the Khronos Data Format Specification.
void WriteDescriptor(const TextureFormatInfo& info, bool srgb, ByteWriter& writer) {
  constexpr std::uint32_t kVersion = 2;
  constexpr std::uint32_t kAlphaChannel = 15;
  constexpr std::uint32_t kLinearSample = 0x10;
  const std::uint32_t primaries = srgb ? 1 : 0;  // BT.709, or none for what is not a colour.
  const std::uint32_t transfer = srgb ? 2 : 1;
  const std::uint32_t block_size = 24 + 16 * info.samples;
  writer.Write(std::array<std::uint32_t, 7>{4 + block_size, 0, kVersion | block_size << 16U,
                                            info.color_model | primaries << 8U | transfer << 16U,
                                            (info.block_side - 1) * 0x101, info.block_size, 0});
  const std::uint32_t bits = 8 * info.block_size / info.samples;
  for (std::uint32_t sample = 0; sample < info.samples; ++sample) {
    const std::uint32_t channel = sample < 3 ? sample : kAlphaChannel | (srgb ? kLinearSample : 0);
    const std::uint32_t upper = info.block_side > 1 ? UINT32_MAX : 255;
    writer.Write(
        std::array<std::uint32_t, 4>{sample * bits | (bits - 1) << 16U | channel << 24U, 0, 0, upper});
  }
}

void WriteValue(std::string_view key, std::string_view value, ByteWriter& writer) {
  writer.Write(static_cast<std::uint32_t>(key.size() + value.size() + 2));
  for (const std::string_view text : {key, value}) {
    writer.Append(AsBytes(text));
    writer.Write('\0');
  }
  writer.AlignTo(4);
}

}  // namespace

Ktx2File MakeKtx2(const Ktx2Description& description) {
  const TextureFormatInfo& info = InfoOf(description.format);
  Ktx2Header header = {.vulkan_format = description.srgb ? info.vulkan_srgb : info.vulkan_linear,
                       .width = description.width,
                       .height = description.height,
                       .level_count = description.mip_count};
  ByteWriter writer;
  writer.Reserve(512);
  writer.Write(header);
  for (std::uint32_t level = 0; level < header.level_count; ++level) writer.Write(Ktx2Level{});

  header.descriptor_offset = static_cast<std::uint32_t>(writer.Size());
  WriteDescriptor(info, description.srgb, writer);
  header.values_offset = static_cast<std::uint32_t>(writer.Size());
  header.descriptor_size = header.values_offset - header.descriptor_offset;
  // Keys go in byte order. The writer has no version, so that a release alone changes no cooked file.
  WriteValue("KTXwriter", "galley", writer);
  WriteValue(kUsageKey, description.usage, writer);
  header.values_size = static_cast<std::uint32_t>(writer.Size()) - header.values_offset;
  writer.Overwrite(0, header);

  writer.AlignTo(info.block_size);
  const std::size_t mips_offset = writer.Size();
  std::uint64_t end = mips_offset;
  for (std::uint32_t level = header.level_count; level-- > 0;) {
    const std::uint64_t size = info.SizeOf(MipSide(header.width, level), MipSide(header.height, level));
    writer.Overwrite(sizeof(header) + level * sizeof(Ktx2Level), Ktx2Level{end, size, size});
    end += size;
  }
  Ktx2File file = {writer.Take(), mips_offset};
  file.bytes.resize(static_cast<std::size_t>(end));
  return file;
}

std::string_view Ktx2Usage(ByteSpan file) {
  const auto header = LoadAt<Ktx2Header>(file, 0);
  ByteReader reader(file.subspan(header.values_offset, header.values_size));
  while (reader.Remaining() > 0) {
    const std::string_view entry = AsText(reader.Take(reader.Read<std::uint32_t>()));
    reader.Take((4 - entry.size() % 4) % 4);
    if (entry.size() > kUsageKey.size() && entry.substr(0, entry.find('\0')) == kUsageKey) {
      const std::string_view value = entry.substr(kUsageKey.size() + 1);
      return value.substr(0, value.find('\0'));
    }
  }
  return {};
}

}  // namespace galley
