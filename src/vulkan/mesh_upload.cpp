// Each level of detail has a buffer of its own, which every upload of the same version shares.
#include <algorithm>
#include <cassert>
#include <new>

#include "galley/mesh_view.h"
#include "vulkan/upload.h"

namespace galley::vulkan {
namespace {

constexpr VkBufferUsageFlags kMeshUsage =
    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

/// The most that any device asks of a storage buffer's offset.
constexpr std::uint64_t kStreamAlignment = 256;

struct LodBuffer {
  explicit LodBuffer(Gpu& gpu) : buffer(gpu) {}

  Buffer buffer;
  GpuLod places;
};

struct FreeDecoded {
  Allocator* allocator = nullptr;
  std::size_t size = 0;

  void operator()(std::uint8_t* bytes) const {
    allocator != nullptr ? allocator->Free(bytes, size) : ::operator delete(bytes);
  }
};

struct DecodedLod {
  std::unique_ptr<std::uint8_t, FreeDecoded> bytes;
  VkBuffer target = nullptr;
  std::size_t sent = 0;

  std::span<std::uint8_t> All() const { return {bytes.get(), bytes.get_deleter().size}; }
};

Status Decode(const MeshView& mesh, const MeshLod& lod, const GpuLod& places, std::span<std::uint8_t> out) {
  std::ranges::fill(out, 0);
  for (std::uint32_t stream = 0; stream < mesh.StreamCount(); ++stream)
    GALLEY_TRY(lod.DecodeVertices(stream, out.subspan(places.stream_offsets[stream],
                                                      std::size_t{lod.VertexCount()} * mesh.Stride(stream))));
  void* indices = out.data() + places.index_offset;
  return lod.IndexSize() == 2
             ? lod.DecodeIndices(std::span(static_cast<std::uint16_t*>(indices), lod.IndexCount()))
             : lod.DecodeIndices(std::span(static_cast<std::uint32_t*>(indices), lod.IndexCount()));
}

/// Vulkan requires every device to read all of galley's vertex formats but `snorm10`.
Status CheckVertexFormats(const Device& device, const MeshView& mesh) {
  for (unsigned semantic = 0; semantic <= static_cast<unsigned>(VertexSemantic::kWeights1); ++semantic) {
    const std::optional<VertexAttribute> found = mesh.FindAttribute(static_cast<VertexSemantic>(semantic));
    if (!found) continue;
    const VertexAttribute& attribute = *found;
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(device.physical, static_cast<VkFormat>(FormatOf(attribute.format)),
                                        &properties);
    if ((properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0) continue;
    const std::string name = attribute.format == VertexFormat::kSnorm10x3
                                 ? "snorm10"
                                 : "VkFormat " + std::to_string(FormatOf(attribute.format));
    return Unsupported("this GPU cannot read vertices in the format " + name,
                       "choose another format in the setting vertex_layout for this platform");
  }
  return {};
}

class MeshUpload final : public PendingUpload {
 public:
  Status Make(Gpu& gpu, const MeshView& mesh, const UploaderOptions& options, const MeshUpload* previous) {
    for (std::uint32_t level = mesh.FirstLod(); level < mesh.LodCount(); ++level) {
      if (previous != nullptr && level >= previous->lods_.front()->places.level) {
        lods_.push_back(previous->lods_[level - previous->lods_.front()->places.level]);
      } else {
        GALLEY_TRY(AddLod(gpu, mesh, level, options));
      }
    }
    return {};
  }

  bool Record(TransferQueue& queue, VkCommandBuffer commands, ByteSize budget) override {
    while (!unsent_.empty()) {
      DecodedLod& lod = unsent_.back();
      const ByteSpan rest = lod.All().subspan(lod.sent);
      const std::size_t size = std::min({std::uint64_t{rest.size()}, budget.bytes, queue.Room().bytes});
      if (size == 0) return false;
      const VkBufferCopy copy{queue.Stage(rest.first(size)), lod.sent, size};
      vkCmdCopyBuffer(commands, queue.Ring(), lod.target, 1, &copy);
      budget -= {size};
      lod.sent += size;
      if (size == rest.size()) unsent_.pop_back();
    }
    return true;
  }

  std::optional<GpuLod> AsLod(std::uint32_t level) const override {
    const std::uint32_t first = lods_.front()->places.level;
    return lods_[std::clamp(level, first, lods_.back()->places.level) - first]->places;
  }

 private:
  Status AddLod(Gpu& gpu, const MeshView& mesh, std::uint32_t level, const UploaderOptions& options) {
    assert(mesh.StreamCount() <= GpuLod::kMostStreams && level >= mesh.FirstLod());
    const MeshLod lod = mesh.Lod(level);
    auto made = std::make_shared<LodBuffer>(gpu);
    GpuLod& places = made->places;
    for (std::uint32_t stream = 0; stream < mesh.StreamCount(); ++stream) {
      places.stream_offsets[stream] = places.index_offset;
      places.index_offset += (std::uint64_t{lod.VertexCount()} * mesh.Stride(stream) + kStreamAlignment - 1) /
                             kStreamAlignment * kStreamAlignment;
    }
    // A buffer cannot be empty.
    const std::size_t size =
        std::max<std::size_t>(places.index_offset + std::size_t{lod.IndexCount()} * lod.IndexSize(), 4);
    void* block =
        options.allocator != nullptr ? options.allocator->Allocate(size) : ::operator new(size, std::nothrow);
    if (block == nullptr) return Error{ErrorCode::kSystem, "there is no memory to decode it in"};
    DecodedLod& decoded =
        unsent_.emplace_back(DecodedLod{{static_cast<std::uint8_t*>(block), {options.allocator, size}}});
    GALLEY_TRY(Decode(mesh, lod, places, decoded.All()));
    GALLEY_TRY(made->buffer.Make({size}, kMeshUsage | options.extra_buffer_usage, MemoryUse::kBuffer));
    places.level = level;
    decoded.target = places.buffer = made->buffer.Get();
    lods_.push_back(std::move(made));
    return {};
  }

  std::vector<std::shared_ptr<const LodBuffer>> lods_;  ///< Finest first.
  std::vector<DecodedLod> unsent_;
};

}  // namespace

Result<std::unique_ptr<PendingUpload>> PrepareMesh(Gpu& gpu, const SlicedBytes& bytes,
                                                   const UploaderOptions& options,
                                                   const PendingUpload* previous) {
  GALLEY_ASSIGN(const MeshView mesh, MeshView::Open(bytes));
  if (mesh.StreamCount() > GpuLod::kMostStreams)
    return Unsupported("it has more vertex streams than a GPU takes");
  GALLEY_TRY(CheckVertexFormats(gpu.device, mesh));
  auto upload = std::make_unique<MeshUpload>();
  GALLEY_TRY(upload->Make(gpu, mesh, options, static_cast<const MeshUpload*>(previous)));
  return upload;
}

std::uint32_t FormatOf(VertexFormat format) {
  constexpr std::array kFormats = {
      VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,    VK_FORMAT_R32G32B32A32_SFLOAT,
      VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R8G8B8A8_UINT,
      VK_FORMAT_R16G16_UINT,   VK_FORMAT_R16G16B16A16_UINT,   VK_FORMAT_R8G8B8A8_UNORM,
      VK_FORMAT_R16G16_UNORM,  VK_FORMAT_R16G16B16A16_UNORM,  VK_FORMAT_R8G8B8A8_SNORM,
      VK_FORMAT_R16G16_SNORM,  VK_FORMAT_R16G16B16A16_SNORM,  VK_FORMAT_A2B10G10R10_SNORM_PACK32};
  assert(static_cast<std::size_t>(format) < kFormats.size());
  return static_cast<std::uint32_t>(kFormats[static_cast<std::size_t>(format)]);
}

}  // namespace galley::vulkan
