#include <array>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/texture_format.h"
#include "kinds/texture/dds_layout.h"
#include "kinds/texture/export.h"

namespace galley {

Result<Bytes> WriteDds(const TextureView& texture, std::uint32_t first_mip) {
  const TextureFormatInfo& info = InfoOf(texture.Format());
  if (info.dxgi_format == 0) return Unsupported("DDS cannot hold " + std::string(info.name), "use .ktx2");
  const TextureMip top = texture.Mip(first_mip);
  const bool blocks = info.block_side > 1;
  dds::Header header = {
      .height = top.height,
      .width = top.width,
      .pitch_or_size = static_cast<std::uint32_t>(top.bytes.size() / (blocks ? 1 : top.height)),
      .depth = texture.Depth(),
      .mip_count = texture.MipCount() - first_mip};
  header.flags |= blocks ? dds::kHasLinearSize : dds::kHasPitch;
  if (header.mip_count > 1) header.caps[0] |= dds::kMipCaps;
  if (texture.IsCube()) header.caps = {header.caps[0] | dds::kComplexCaps, dds::kCubeCaps};
  if (texture.Depth() > 0) {
    header.flags |= dds::kHasDepth;
    header.caps = {header.caps[0] | dds::kComplexCaps, dds::kVolumeCaps};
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
  writer.Reserve(sizeof(dds::Header) + sizeof(dds::Dx10Header) + top.bytes.size() * 3 / 2);
  writer.Write(header);
  if (header.four_cc == modern) {
    writer.Write(dds::Dx10Header{.dxgi_format = info.dxgi_format + (texture.IsSrgb() ? 1 : 0),
                                 .dimension = texture.Depth() > 0 ? 4U : 3U,
                                 .flags = texture.IsCube() ? dds::kCubeFlag : 0,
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
