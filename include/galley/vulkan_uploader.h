// Uploads textures, environment maps, lightmaps and meshes to a device of Vulkan 1.0 or later. Link
// galley::vulkan. The manual is docs/vulkan.md.
#pragma once

#include <array>
#include <memory>

#include "galley/asset_handle.h"
#include "galley/vertex_attribute.h"
#include "galley/vulkan_device.h"

namespace galley::vulkan {

struct UploaderOptions {
  /// The size of the ring buffer through which all bytes reach the GPU. A few times
  /// `RuntimeOptions::frame_bytes` keeps the GPU busy.
  ByteSize staging = Mebibytes(48);

  /// Supplies GPU memory. If it is null, the uploader shares out blocks of 64 MiB itself.
  GpuAllocator* gpu_allocator = nullptr;

  /// Supplies the memory that holds a mesh between its decoding and its upload. It may be null.
  Allocator* allocator = nullptr;

  /// VkBufferUsageFlags to add to a mesh's buffers, which always allow vertex, index and storage use. For
  /// device addresses, enable the device's feature `bufferDeviceAddress`. A `gpu_allocator` must then
  /// allocate `MemoryUse::kBuffer` with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
  std::uint32_t extra_buffer_usage = 0;
};

/// A texture on the GPU, in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL. The view of a BC4 texture reads as
/// gray.
struct GpuTexture {
  VkImage image = nullptr;
  VkImageView view = nullptr;   ///< A cube, array or plain 2D view, to match the texture.
  std::uint32_t first_mip = 0;  ///< The mip of the texture that is level 0 of the image.
  std::uint32_t mip_count = 0;  ///< The number of levels in the image.
};

/// One level of detail of a mesh on the GPU. One buffer holds its decoded vertex streams and its indices,
/// each of which takes `MeshLod::IndexSize` bytes.
struct GpuLod {
  static constexpr std::size_t kMostStreams = 16;

  std::uint32_t level = 0;  ///< The level that this is, which may differ from the one asked for.
  VkBuffer buffer = nullptr;
  std::array<std::uint64_t, kMostStreams> stream_offsets{};
  std::uint64_t index_offset = 0;
};

struct UploaderStats {
  ByteSize sent;        ///< All the bytes that have ever passed through the ring buffer.
  ByteSize gpu_memory;  ///< The memory that images and buffers take now.
};

/// An uploader to give to `RuntimeOptions::uploader`. It must outlive the manager. Call it on the game's
/// thread.
///
/// It owns the images and buffers that it returns. They stay valid only as long as a view from the same
/// handle would, so ask for them again each frame.
class Uploader : public galley::Uploader {
 public:
  static Result<std::unique_ptr<Uploader>> Create(const Device& device, const UploaderOptions& options = {});

  /// Call this once a frame, after `AssetManager::Update`. It submits the copies that the manager's update
  /// recorded, and frees what the GPU has finished with. It never waits for the GPU.
  virtual Status Flush() = 0;

  /// Returns the image of a texture, an environment map or a lightmap. Returns nothing if the asset is not
  /// ready, or is of another kind.
  virtual std::optional<GpuTexture> Texture(const AssetHandle& asset) const = 0;

  /// Returns the level of detail on the GPU that is nearest to `level`, as `MeshView::Lod` does. Returns
  /// nothing if the asset is not ready, or is not a mesh.
  virtual std::optional<GpuLod> Lod(const AssetHandle& mesh, std::uint32_t level = 0) const = 0;

  virtual UploaderStats Stats() const = 0;
};

/// Returns the VkFormat that matches a vertex format.
std::uint32_t FormatOf(VertexFormat format);

}  // namespace galley::vulkan
