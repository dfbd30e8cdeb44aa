#include "galley/texture_view.h"

#include <algorithm>
#include <bit>
#include <string>

#include "base/byte_io.h"
#include "base/try.h"
#include "formats/texture/ktx2.h"

namespace galley {
namespace {

Error Damaged(const char* part) {
  return Invalid(std::string("the texture is cut short or damaged in its ") + part, "cook it again");
}

const TextureFormatInfo* FindFormat(std::uint32_t vulkan_format) {
  for (const TextureFormatInfo& info : kTextureFormats) {
    if (vulkan_format == info.vulkan_linear || (vulkan_format != 0 && vulkan_format == info.vulkan_srgb))
      return &info;
  }
  return nullptr;
}

Ktx2Level LevelAt(ByteSpan bytes, std::uint32_t level) {
  return LoadAt<Ktx2Level>(bytes, sizeof(Ktx2Header) + level * sizeof(Ktx2Level));
}

Status CheckShape(const Ktx2Header& header, const TextureFormatInfo& info) {
  const bool is_plain_volume = header.layer_count == 0 && header.face_count == 1 && header.level_count == 1;
  if ((header.depth != 0 && !is_plain_volume) || (header.layer_count != 0 && header.face_count != 1) ||
      header.supercompression != 0)
    return Unsupported("the texture is not a 2D image, an array, a cube map or a 3D image of one mip",
                       "update galley");
  const std::uint32_t longer = std::max(header.width, header.height);
  const bool is_valid =
      header.width > 0 && header.height > 0 && longer <= kMaxTextureSide && header.level_count > 0 &&
      header.level_count <= static_cast<std::uint32_t>(std::bit_width(longer)) &&
      std::max(header.layer_count, header.depth) <= kMaxTextureLayers &&
      (header.face_count == 1 || (header.face_count == 6 && header.width == header.height)) &&
      header.type_size == info.TypeSize() && header.global_offset == 0 && header.global_size == 0;
  return is_valid ? Status() : Damaged("header");
}

Status CheckSections(ByteSpan bytes, ByteSize full_size, const Ktx2Header& header,
                     const TextureFormatInfo& info) {
  // The descriptor follows the level index, so its bounds vouch for the index too.
  if (header.descriptor_offset != sizeof(header) + header.level_count * sizeof(Ktx2Level) ||
      header.descriptor_size != 28 + 16 * info.samples ||
      !InBounds(header.descriptor_offset, header.descriptor_size, bytes.size()) ||
      LoadAt<std::uint32_t>(bytes, header.descriptor_offset) != header.descriptor_size ||
      bytes[header.descriptor_offset + 12] != info.color_model) {
    return Damaged("format descriptor");
  }
  if (!InBounds(header.values_offset, header.values_size, bytes.size())) return Damaged("keys and values");

  std::uint64_t end = std::uint64_t{header.descriptor_offset} + header.descriptor_size + header.values_size;
  for (std::uint32_t level = header.level_count; level-- > 0;) {
    const Ktx2Level entry = LevelAt(bytes, level);
    if (entry.size != Ktx2MipSize(header, info, level) || entry.uncompressed_size != entry.size ||
        entry.offset < end || entry.offset % info.MipAlignment() != 0 ||
        !InBounds(entry.offset, entry.size, full_size.bytes)) {
      return Damaged("mips");
    }
    end = entry.offset + entry.size;
  }
  return {};
}

Swizzle SwizzleOf(ByteSpan bytes, const TextureFormatInfo& info) {
  using enum ChannelSource;
  if (info.ChannelCount() == 1) return {kRed, kRed, kRed, kOne};
  if (info.IsAstc() && Ktx2HasGreenInAlpha(bytes)) return {kRed, kAlpha, kZero, kOne};
  return {kRed, kGreen, kBlue, kAlpha};
}

}  // namespace

Result<TextureView> TextureView::Open(const SlicedBytes& sliced) {
  const ByteSpan bytes = sliced.Head();
  if (bytes.size() < sizeof(Ktx2Header)) return Damaged("header");
  const auto header = LoadAt<Ktx2Header>(bytes, 0);
  if (header.identifier != kKtx2Identifier) return Invalid("this is not a KTX2 texture");
  const TextureFormatInfo* info = FindFormat(header.vulkan_format);
  if (info == nullptr) {
    return Unsupported("the texture has VkFormat " + std::to_string(header.vulkan_format) +
                           ", which this build does not read",
                       "update galley");
  }
  GALLEY_TRY(CheckShape(header, *info));
  GALLEY_TRY(CheckSections(bytes, sliced.FullSize(), header, *info));

  TextureView view;
  view.bytes_ = sliced;
  for (view.first_mip_ = header.level_count; view.first_mip_ > 0; --view.first_mip_) {
    const Ktx2Level entry = LevelAt(bytes, view.first_mip_ - 1);
    if (sliced.At(entry.offset, entry.size).empty()) break;
  }
  if (view.first_mip_ == header.level_count) return Damaged("mips");
  view.width_ = header.width;
  view.height_ = header.height;
  view.mip_count_ = header.level_count;
  view.format_ = info->format;
  view.swizzle_ = SwizzleOf(bytes, *info);
  view.srgb_ = header.vulkan_format == info->vulkan_srgb;
  view.premultiplied_ = (bytes[header.descriptor_offset + 15] & 1U) != 0;
  view.is_cube_ = header.face_count == 6;
  view.layer_count_ = header.layer_count;
  view.depth_ = header.depth;
  view.original_size_ = {header.width, header.height};
  if (const ByteSpan stored = Ktx2OriginalSize(bytes); stored.size() == sizeof(view.original_size_))
    view.original_size_ = LoadAt<std::array<std::uint32_t, 2>>(stored, 0);
  if (view.OriginalWidth() > header.width || view.OriginalHeight() > header.height)
    return Damaged("keys and values");
  return view;
}

std::uint32_t TextureView::VulkanFormat() const {
  return srgb_ ? InfoOf(format_).vulkan_srgb : InfoOf(format_).vulkan_linear;
}

TextureMip TextureView::Mip(std::uint32_t level, std::uint32_t image) const {
  if (level < first_mip_ || level >= mip_count_ || image >= SliceCount()) return {};
  const Ktx2Level entry = LevelAt(bytes_.Head(), level);
  const auto size = static_cast<std::size_t>(entry.size / SliceCount());
  return {MipSide(width_, level), MipSide(height_, level), bytes_.At(entry.offset + image * size, size)};
}

}  // namespace galley
