// DirectDraw Surface: a magic, DDS_HEADER, DDS_HEADER_DXT10 if the header says so, then the mips, largest
// first.
#include <array>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/export.h"

namespace galley {
namespace {

struct DdsHeader {
  std::array<char, 4> magic = {'D', 'D', 'S', ' '};
  std::uint32_t size = 124;
  std::uint32_t flags = 0x21007;  // Has caps, height, width, pixel format and mip count.
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::uint32_t pitch_or_size = 0;
  std::uint32_t depth = 0;
  std::uint32_t mip_count = 0;
  std::array<std::uint32_t, 11> reserved{};
  std::uint32_t format_size = 32;
  std::uint32_t format_flags = 4;  // Named by `four_cc`.
  std::array<char, 4> four_cc = {'D', 'X', '1', '0'};
  std::array<std::uint32_t, 5> masks{};
  std::array<std::uint32_t, 5> caps = {0x1000};  // A texture.
};
static_assert(sizeof(DdsHeader) == 128);

struct Dx10Header {
  std::uint32_t dxgi_format = 0;
  std::uint32_t dimension = 3;  // 3 is 2D, and 4 is 3D.
  std::uint32_t flags = 0;
  std::uint32_t array_size = 1;
  std::uint32_t alpha_mode = 0;
};

constexpr std::uint32_t kHasPitch = 0x8;
constexpr std::uint32_t kHasLinearSize = 0x80000;
constexpr std::uint32_t kMipCaps = 0x400008;

constexpr std::uint32_t kComplexCaps = 0x8;
constexpr std::uint32_t kCubeCaps = 0xfe00;
constexpr std::uint32_t kCubeFlag = 4;

constexpr std::uint32_t kHasDepth = 0x800000;
constexpr std::uint32_t kVolumeCaps = 0x200000;

}  // namespace

Result<Bytes> WriteDds(const TextureView& texture, std::uint32_t first_mip) {
  const TextureFormatInfo& info = InfoOf(texture.Format());
  if (info.dxgi_format == 0) return Unsupported("DDS cannot hold " + std::string(info.name), "use .ktx2");
  const TextureMip top = texture.Mip(first_mip);
  const bool blocks = info.block_side > 1;
  DdsHeader header = {
      .height = top.height,
      .width = top.width,
      .pitch_or_size = static_cast<std::uint32_t>(top.bytes.size() / (blocks ? 1 : top.height)),
      .depth = texture.Depth(),
      .mip_count = texture.MipCount() - first_mip};
  header.flags |= blocks ? kHasLinearSize : kHasPitch;
  if (header.mip_count > 1) header.caps[0] |= kMipCaps;
  if (texture.IsCube()) header.caps = {header.caps[0] | kComplexCaps, kCubeCaps};
  if (texture.Depth() > 0) {
    header.flags |= kHasDepth;
    header.caps = {header.caps[0] | kComplexCaps, kVolumeCaps};
  }

  // Some readers know these only by their names from before Direct3D 10, which cannot say sRGB.
  const std::array<char, 4> modern = header.four_cc;
  if (texture.LayerCount() == 0 && texture.Format() == TextureFormat::kBc1)
    header.four_cc = {'D', 'X', 'T', '1'};
  if (texture.LayerCount() == 0 && texture.Format() == TextureFormat::kBc3)
    header.four_cc = {'D', 'X', 'T', '5'};
  if (texture.LayerCount() == 0 && texture.Format() == TextureFormat::kBc4)
    header.four_cc = {'A', 'T', 'I', '1'};

  ByteWriter writer;
  writer.Reserve(sizeof(DdsHeader) + sizeof(Dx10Header) + top.bytes.size() * 3 / 2);
  writer.Write(header);
  if (header.four_cc == modern) {
    writer.Write(Dx10Header{.dxgi_format = info.dxgi_format + (texture.IsSrgb() ? 1 : 0),
                            .dimension = texture.Depth() > 0 ? 4U : 3U,
                            .flags = texture.IsCube() ? kCubeFlag : 0,
                            .array_size = std::max(texture.LayerCount(), 1U),
                            .alpha_mode = texture.IsPremultiplied() ? 2U : 0U});
  }
  for (std::uint32_t layer = 0; layer < texture.SliceCount(); ++layer) {
    for (std::uint32_t mip = first_mip; mip < texture.MipCount(); ++mip)
      writer.Append(texture.Mip(mip, layer).bytes);
  }
  return writer.Take();
}

}  // namespace galley
