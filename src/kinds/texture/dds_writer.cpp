// DirectDraw Surface: a magic, DDS_HEADER, DDS_HEADER_DXT10 if the header says so, then the mips, largest
// first.
#include <array>

#include "base/byte_io.h"
#include "formats/texture_format.h"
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
  std::uint32_t dimension = 3;  // 2D.
  std::uint32_t flags = 0;
  std::uint32_t array_size = 1;
  std::uint32_t alpha_mode = 0;
};

constexpr std::uint32_t kHasPitch = 0x8;
constexpr std::uint32_t kHasLinearSize = 0x80000;
constexpr std::uint32_t kMipCaps = 0x400008;

/// In the order of TextureFormat. An sRGB form has the next number.
constexpr std::array<std::uint32_t, kTextureFormats.size()> kDxgiFormats = {28, 80, 83, 98};

}  // namespace

Bytes WriteDds(const TextureView& texture, std::uint32_t first_mip) {
  const TextureMip top = texture.Mip(first_mip);
  const bool blocks = InfoOf(texture.Format()).block_side > 1;
  DdsHeader header = {
      .height = top.height,
      .width = top.width,
      .pitch_or_size = static_cast<std::uint32_t>(top.bytes.size() / (blocks ? 1 : top.height)),
      .mip_count = texture.MipCount() - first_mip};
  header.flags |= blocks ? kHasLinearSize : kHasPitch;
  if (header.mip_count > 1) header.caps[0] |= kMipCaps;
  // Some readers know BC4 only by its name from before Direct3D 10.
  const bool old_name = texture.Format() == TextureFormat::kBc4;
  if (old_name) header.four_cc = {'A', 'T', 'I', '1'};

  ByteWriter writer;
  writer.Reserve(sizeof(DdsHeader) + sizeof(Dx10Header) + top.bytes.size() * 3 / 2);
  writer.Write(header);
  if (!old_name)
    writer.Write(
        Dx10Header{kDxgiFormats.at(static_cast<std::size_t>(texture.Format())) + (texture.IsSrgb() ? 1 : 0)});
  for (std::uint32_t mip = first_mip; mip < texture.MipCount(); ++mip) writer.Append(texture.Mip(mip).bytes);
  return writer.Take();
}

}  // namespace galley
