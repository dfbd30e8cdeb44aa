// Takes textures, environments, lightmaps and meshes to a Vulkan 1.0 device. Link galley::vulkan.
#pragma once

#include <array>
#include <memory>

#include "galley/asset_handle.h"
#include "galley/vertex_attribute.h"
#include "galley/vulkan_device.h"

namespace galley::vulkan {

struct UploaderOptions {
  /// The ring that every byte passes through. A few times `RuntimeOptions::frame_bytes` keeps the GPU fed.
  ByteSize staging = Mebibytes(48);

  GpuAllocator* gpu_allocator = nullptr;  ///< By default, blocks of 64 MiB that are shared out.
  Allocator* allocator = nullptr;         ///< For meshes, between their decoding and their upload.

  /// VkBufferUsageFlags for a mesh, besides vertex, index and storage.
  std::uint32_t extra_buffer_usage = 0;
};

/// In VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL. BC4 reads as gray.
struct GpuTexture {
  VkImage image = nullptr;
  VkImageView view = nullptr;   ///< A cube, an array or flat, as the texture is.
  std::uint32_t first_mip = 0;  ///< The texture's mip that is the image's level 0.
  std::uint32_t mip_count = 0;  ///< Of the image.
};

/// One level of detail, decoded: its vertex streams, and its indices of `MeshLod::IndexSize` bytes.
struct GpuLod {
  static constexpr std::size_t kMostStreams = 16;

  std::uint32_t level = 0;
  VkBuffer buffer = nullptr;
  std::array<std::uint64_t, kMostStreams> stream_offsets{};
  std::uint64_t index_offset = 0;
};

struct UploaderStats {
  ByteSize sent;        ///< Through the ring, ever.
  ByteSize gpu_memory;  ///< Of images and buffers, now.
};

/// For `RuntimeOptions::uploader`. It must outlive the manager. Use it on the game's thread. What it returns
/// lasts as a view does, so ask afresh each frame.
class Uploader : public galley::Uploader {
 public:
  static Result<std::unique_ptr<Uploader>> Create(const Device& device, const UploaderOptions& options = {});

  /// Once a frame, after `AssetManager::Update`: submits what that recorded, and frees what the GPU is done
  /// with. Never waits.
  virtual Status Flush() = 0;

  /// Nothing unless the asset is ready, and is of such a kind.
  virtual std::optional<GpuTexture> Texture(const AssetHandle& asset) const = 0;

  /// The nearest to `level` of those on the GPU, as with `MeshView::Lod`.
  virtual std::optional<GpuLod> Lod(const AssetHandle& mesh, std::uint32_t level = 0) const = 0;

  virtual UploaderStats Stats() const = 0;
};

/// As a VkFormat.
std::uint32_t FormatOf(VertexFormat format);

}  // namespace galley::vulkan
