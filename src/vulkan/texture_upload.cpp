// An image holds only the mips that are in memory. So a gain or a loss of detail makes a new image, and the
// mips that the two share are copied on the GPU.
#include <algorithm>

#include "formats/texture/texture_format.h"
#include "vulkan/upload.h"

namespace galley::vulkan {
namespace {

struct ImageUse {
  VkImageLayout layout;
  VkPipelineStageFlags stages;
  VkAccessFlags access;
};

constexpr ImageUse kNew = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0};
constexpr ImageUse kWritten = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr ImageUse kCopied = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                              VK_ACCESS_TRANSFER_READ_BIT};
constexpr ImageUse kSampled = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_ACCESS_SHADER_READ_BIT};

constexpr std::size_t kPiecesInCommand = 32;
constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                                 VK_REMAINING_ARRAY_LAYERS};
constexpr VkImageUsageFlags kImageUsage =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

void ChangeUse(VkCommandBuffer commands, VkImage image, const ImageUse& from, const ImageUse& to) {
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     from.access,
                                     to.access,
                                     from.layout,
                                     to.layout,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image,
                                     kWholeImage};
  vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

Status CheckIsSupported(const Device& device, const VkImageCreateInfo& image, TextureFormat format) {
  VkImageFormatProperties most{};
  if (vkGetPhysicalDeviceImageFormatProperties(device.physical, image.format, image.imageType, image.tiling,
                                               image.usage, image.flags, &most) != VK_SUCCESS)
    return Unsupported("this GPU cannot sample " + std::string(InfoOf(format).name),
                       "cook for another platform, or set the texture's format");
  if (image.extent.width > most.maxExtent.width || image.extent.height > most.maxExtent.height ||
      image.extent.depth > most.maxExtent.depth || image.arrayLayers > most.maxArrayLayers)
    return Unsupported("it is larger than this GPU takes",
                       "set max_size to " + std::to_string(most.maxExtent.width));
  return {};
}

VkImageViewType ViewTypeOf(const TextureView& texture) {
  if (texture.IsCube()) return VK_IMAGE_VIEW_TYPE_CUBE;
  if (texture.Depth() > 0) return VK_IMAGE_VIEW_TYPE_3D;
  return texture.LayerCount() > 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

VkComponentMapping ToVulkan(const Swizzle& swizzle) {
  static constexpr std::array kSources = {VK_COMPONENT_SWIZZLE_R,    VK_COMPONENT_SWIZZLE_G,
                                          VK_COMPONENT_SWIZZLE_B,    VK_COMPONENT_SWIZZLE_A,
                                          VK_COMPONENT_SWIZZLE_ZERO, VK_COMPONENT_SWIZZLE_ONE};
  const auto source = [&](std::size_t c) { return kSources[static_cast<std::size_t>(swizzle[c])]; };
  return {source(0), source(1), source(2), source(3)};
}

class TextureUpload final : public PendingUpload {
 public:
  TextureUpload(Gpu& gpu, const TextureView& texture, PendingUpload* previous)
      : image_(gpu),
        texture_(texture),
        previous_(previous),
        mip_(texture.FirstMip()),
        first_copied_(previous != nullptr ? std::max(mip_, previous->AsTexture()->first_mip)
                                          : texture.MipCount()) {}

  Status Make(const Device& device) {
    const VkImageCreateInfo image{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = texture_.IsCube() ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
        .imageType = IsVolume() ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = static_cast<VkFormat>(texture_.VulkanFormat()),
        .extent = ExtentOf(texture_.FirstMip()),
        .mipLevels = texture_.MipCount() - texture_.FirstMip(),
        .arrayLayers = ArrayLayers(),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = kImageUsage};
    GALLEY_TRY(CheckIsSupported(device, image, texture_.Format()));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .viewType = ViewTypeOf(texture_),
                                     .components = ToVulkan(texture_.GetSwizzle()),
                                     .subresourceRange = kWholeImage};
    return image_.Make(image, view);
  }

  bool Record(TransferQueue& queue, VkCommandBuffer commands, ByteSize budget) override {
    if (!std::exchange(has_begun_, true)) {
      ChangeUse(commands, image_.Get(), kNew, kWritten);
      if (previous_ != nullptr) CopySharedMips(queue, commands);
    }
    for (bool has_room = true; has_room && mip_ < first_copied_;) {
      std::array<VkBufferImageCopy, kPiecesInCommand> pieces{};
      std::uint32_t count = 0;
      // The validation layers take two commands on one mip for a hazard, so a command ends between images.
      while (has_room && mip_ < first_copied_ && count < pieces.size() &&
             (block_ > 0 || count < pieces.size() / 2)) {
        const ByteSize sent = StagePiece(queue, std::min(budget, queue.Room()), pieces[count]);
        budget -= sent;
        has_room = sent.bytes > 0;
        count += has_room ? 1 : 0;
      }
      if (count > 0)
        vkCmdCopyBufferToImage(commands, queue.Ring(), image_.Get(), kWritten.layout, count, pieces.data());
    }
    if (mip_ < first_copied_) return false;
    ChangeUse(commands, image_.Get(), kWritten, kSampled);
    return true;
  }

  std::optional<GpuTexture> AsTexture() const override {
    return GpuTexture{image_.Get(), image_.View(), texture_.FirstMip(),
                      texture_.MipCount() - texture_.FirstMip()};
  }

 private:
  bool IsVolume() const { return texture_.Depth() > 0; }
  std::uint32_t ArrayLayers() const { return IsVolume() ? 1 : texture_.SliceCount(); }

  VkExtent3D ExtentOf(std::uint32_t mip) const {
    return {MipSide(texture_.Width(), mip), MipSide(texture_.Height(), mip), MipSide(texture_.Depth(), mip)};
  }

  /// Frames before this batch and after it find the old image as they expect it.
  void CopySharedMips(const TransferQueue& queue, VkCommandBuffer commands) {
    const GpuTexture old = previous_->AsTexture().value();
    ChangeUse(commands, old.image, kSampled, kCopied);
    for (std::uint32_t mip = first_copied_; mip < texture_.MipCount(); ++mip) {
      const VkImageCopy copy{
          .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip - old.first_mip, 0, ArrayLayers()},
          .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip - texture_.FirstMip(), 0, ArrayLayers()},
          .extent = ExtentOf(mip)};
      vkCmdCopyImage(commands, old.image, kCopied.layout, image_.Get(), kWritten.layout, 1, &copy);
    }
    ChangeUse(commands, old.image, kCopied, kSampled);
    std::exchange(previous_, nullptr)->last_batch = queue.OpenBatch();
  }

  /// Whole rows of blocks if `most` holds one, and otherwise part of a row.
  ByteSize StagePiece(TransferQueue& queue, ByteSize most, VkBufferImageCopy& copy) {
    const TextureFormatInfo& info = InfoOf(texture_.Format());
    const TextureMip mip = texture_.Mip(mip_, layer_);
    const std::uint32_t across = (mip.width + info.block_side - 1) / info.block_side;
    const auto total = static_cast<std::uint32_t>(mip.bytes.size() / info.block_size);
    const auto allowed =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(most.bytes / info.block_size, total - block_));
    const std::uint32_t columns = std::min(allowed, across - block_ % across);
    const std::uint32_t rows = columns == across ? allowed / across : 1;
    if (columns == 0) return {};

    const ByteSpan piece = mip.bytes.subspan(std::size_t{block_} * info.block_size,
                                             std::size_t{columns} * rows * info.block_size);
    const std::uint32_t x = block_ % across * info.block_side;
    const std::uint32_t y = block_ / across * info.block_side;
    copy = {.bufferOffset = queue.Stage(piece),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip_ - texture_.FirstMip(),
                                 IsVolume() ? 0 : layer_, 1},
            .imageOffset = {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
                            static_cast<std::int32_t>(IsVolume() ? layer_ : 0)},
            .imageExtent = {std::min(columns * info.block_side, mip.width - x),
                            std::min(rows * info.block_side, mip.height - y), 1}};
    block_ = (block_ + columns * rows) % total;
    if (block_ == 0) layer_ = (layer_ + 1) % texture_.SliceCount();
    if (block_ == 0 && layer_ == 0) ++mip_;
    return {piece.size()};
  }

  Image image_;
  TextureView texture_;  ///< Its bytes are gone once the upload is done.
  PendingUpload* previous_;

  // The next block of pixels to send.
  std::uint32_t mip_;
  std::uint32_t layer_ = 0;
  std::uint32_t block_ = 0;

  std::uint32_t first_copied_;  ///< The mips from this one on are copied from the previous upload.
  bool has_begun_ = false;
};

}  // namespace

Result<std::unique_ptr<PendingUpload>> PrepareTexture(Gpu& gpu, const TextureView& texture,
                                                      PendingUpload* previous) {
  auto upload = std::make_unique<TextureUpload>(gpu, texture, previous);
  GALLEY_TRY(upload->Make(gpu.device));
  return upload;
}

}  // namespace galley::vulkan
