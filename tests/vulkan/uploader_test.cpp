#include <random>

#include "base/byte_io.h"
#include "galley/mesh_view.h"
#include "galley/texture_view.h"
#include "galley/vulkan_uploader.h"
#include "vulkan/gpu_game.h"

namespace {
std::atomic<bool> lacks_snorm10 = false;
}

// This takes the place of the loader's function, so that a test can play a GPU that lacks an optional format.
// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format,
                                         VkFormatProperties* properties) {
  VkFormatProperties2 all{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2};
  if (!lacks_snorm10 || format != VK_FORMAT_A2B10G10R10_SNORM_PACK32)
    vkGetPhysicalDeviceFormatProperties2(device, format, &all);
  *properties = all.formatProperties;
}

namespace galley::test {
namespace {

/// One allocation for each request, as the plainest game would have it.
class CountingGpuAllocator final : public vulkan::GpuAllocator {
 public:
  explicit CountingGpuAllocator(const vulkan::Device& device) : device_(device.device) {
    vkGetPhysicalDeviceMemoryProperties(device.physical, &properties_);
  }

  Result<vulkan::GpuMemory> Allocate(const VkMemoryRequirements& requirements,
                                     vulkan::MemoryUse use) override {
    if (is_full) return Error{ErrorCode::kSystem, "the game's heap is full"};
    vulkan::GpuMemory made{.size = requirements.size};
    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, made.size};
    const VkMemoryPropertyFlags wanted = use == vulkan::MemoryUse::kStaging
                                             ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                             : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    for (std::uint32_t& type = info.memoryTypeIndex;
         (requirements.memoryTypeBits >> type & 1U) == 0 ||
         (properties_.memoryTypes[type].propertyFlags & wanted) == 0;)
      ++type;
    view::Must(vkAllocateMemory(device_, &info, nullptr, &made.memory), "allocate");
    if (use == vulkan::MemoryUse::kStaging)
      view::Must(vkMapMemory(device_, made.memory, 0, made.size, 0, &made.mapped), "map");
    ++live;
    return made;
  }

  void Free(const vulkan::GpuMemory& memory) override {
    vkFreeMemory(device_, memory.memory, nullptr);
    --live;
  }

  std::atomic<int> live = 0;
  std::atomic<bool> is_full = false;

 private:
  VkDevice device_;
  VkPhysicalDeviceMemoryProperties properties_{};
};

/// While it lives, the queue does nothing that is submitted.
class StalledQueue {
 public:
  explicit StalledQueue(const view::Context& gpu) : gpu_(gpu) {
    const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                             VK_SEMAPHORE_TYPE_TIMELINE};
    gate_ = cleanup_.Make(gpu.Handle(), vkCreateSemaphore, vkDestroySemaphore,
                          {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    const VkTimelineSemaphoreSubmitInfo until{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1,
                                              &kOpen};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, &until, 1, &gate_, &stage};
    view::Must(vkQueueSubmit(gpu.Lent().queue, 1, &submit, nullptr), "stall");
  }

  ~StalledQueue() {
    const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate_, kOpen};
    vkSignalSemaphore(gpu_.Handle(), &signal);
    vkQueueWaitIdle(gpu_.Lent().queue);
  }

 private:
  static constexpr std::uint64_t kOpen = 1;

  const view::Context& gpu_;
  view::Cleanup cleanup_;
  VkSemaphore gate_;
};

class Uploads : public GpuGame {
 protected:
  ~Uploads() override { game.reset(); }

  /// A TGA of noise.
  void Paint(std::string_view path, std::uint8_t width, std::uint8_t height, unsigned seed = 1) const {
    Bytes file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, 24, 0};
    std::minstd_rand random(seed);
    std::generate_n(std::back_inserter(file), 3 * width * height,
                    [&] { return static_cast<std::uint8_t>(random() >> 8U); });
    WriteBytes(folder / path, file);
  }

  void Start(ByteSize frame_bytes, vulkan::UploaderOptions options = {}) {
    Cook();
    frame_bytes_ = frame_bytes;
    uploader = Ok(vulkan::Uploader::Create(Gpu().Lent(), options));
    game = std::make_unique<AssetManager>(
        RuntimeOptions{.frame_bytes = frame_bytes, .grace = {}, .uploader = uploader.get()});
    Ok(game->Mount((folder / "GameData/desktop").string()));
  }

  void OneFrame() {
    const ByteSize before = uploader->Stats().sent;
    game->Update();
    Ok(uploader->Flush());
    EXPECT_LE(uploader->Stats().sent.bytes - before.bytes, frame_bytes_.bytes);
  }

  void Settle() {
    RunUntil([&] { OneFrame(); }, [&] { return !game->Stats().is_busy; });
  }

  void ExpectGpuHasTheCookedMips(const AssetHandle& handle) {
    const TextureView view = Ok(handle.As<TextureView>());
    const vulkan::GpuTexture texture = uploader->Texture(handle).value();
    ASSERT_EQ(texture.first_mip, view.FirstMip());
    ASSERT_EQ(texture.first_mip + texture.mip_count, view.MipCount());
    for (std::uint32_t part = 0; part < texture.mip_count * view.SliceCount(); ++part) {
      const std::uint32_t level = part / view.SliceCount();
      const TextureMip mip = view.Mip(texture.first_mip + level, part % view.SliceCount());
      const Bytes on_gpu = ReadBack(mip.bytes.size(), [&](view::Frame& frame, VkBuffer target) {
        const VkBufferImageCopy copy{
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, part % view.SliceCount(), 1},
            .imageExtent = {mip.width, mip.height, 1}};
        view::ChangeLayout(frame.Commands(), texture.image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(frame.Commands(), texture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                               1, &copy);
        view::ChangeLayout(frame.Commands(), texture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
      });
      EXPECT_TRUE(AsText(on_gpu) == AsText(mip.bytes)) << handle.Name() << " part " << part;
    }
  }

  CountingGpuAllocator allocator{Gpu().Lent()};
  std::unique_ptr<vulkan::Uploader> uploader;

 private:
  ByteSize frame_bytes_;
};

TEST_F(Uploads, TexturesArriveWholeThroughABudgetAndARingOfLessThanARow) {
  const std::map<std::string, std::string> settings = {{"a.tga", "format = 'bc1'"},
                                                       {"b.tga", "format = 'bc7'"},
                                                       {"c.tga", "format = 'rgba8'"},
                                                       {"d.tga", "rows = 3"}};
  for (const auto& [path, lines] : settings) {
    Paint(path, 101, 27);
    Write(path + ".meta", "[settings]\n" + lines);
  }
  Start({300}, {.staging = {1000}});
  std::vector<AssetHandle> handles;
  handles.reserve(settings.size());
  for (const auto& [path, lines] : settings) handles.push_back(Ok(game->RequestStream(SpeltName(path))));
  Settle();
  for (const AssetHandle& handle : handles) ExpectGpuHasTheCookedMips(handle);
  EXPECT_EQ(Ok(handles.back().As<TextureView>()).LayerCount(), 3U);
}

TEST_F(Uploads, MipsStreamInAndOutAndEachIsSentOnce) {
  Paint("a.tga", 250, 250);
  Start({20000});
  const AssetHandle handle = Ok(game->RequestStream(AID("a.tga"), {.finest = {2}}));
  Settle();
  EXPECT_EQ(uploader->Texture(handle)->first_mip, 2U);
  const ByteSize coarse = uploader->Stats().gpu_memory;

  handle.SetFinest({0});
  Settle();
  ExpectGpuHasTheCookedMips(handle);
  const TextureView view = Ok(handle.As<TextureView>());
  std::uint64_t all = 0;
  for (std::uint32_t mip = 0; mip < view.MipCount(); ++mip) all += view.Mip(mip).bytes.size();
  EXPECT_EQ(uploader->Stats().sent.bytes, all);
  EXPECT_GT(uploader->Stats().gpu_memory, coarse);

  handle.SetFinest({2});
  RunUntil([&] { OneFrame(); }, [&] { return uploader->Stats().gpu_memory == coarse; });
  ExpectGpuHasTheCookedMips(handle);
  EXPECT_EQ(uploader->Stats().sent.bytes, all);
}

TEST_F(Uploads, EveryLevelOfAMeshIsOnTheGpuAsItDecodes) {
  Write("a.level", ActorText(1, "mesh = 'builtin:sphere'"));
  Write("galley.toml", "settings.vertex_layout = 'position | normal uv0'");
  Start({777}, {.extra_buffer_usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT});
  const AssetHandle level = Ok(game->RequestStream(AID("a.level")));
  Settle();
  const auto handle = Ok(level.Dependency<MeshView>(0));
  const MeshView mesh = Ok(handle.Get());
  ASSERT_GT(mesh.LodCount(), 1U);
  EXPECT_EQ(uploader->Lod(handle, 99)->level, mesh.LodCount() - 1);
  EXPECT_FALSE(uploader->Texture(handle));
  for (std::uint32_t index = 0; index < mesh.LodCount(); ++index) {
    const vulkan::GpuLod places = uploader->Lod(handle, index).value();
    const auto expect_at = [&](std::uint64_t offset, ByteSpan expected) {
      const Bytes on_gpu = ReadBack(expected.size(), [&](view::Frame& frame, VkBuffer target) {
        const VkBufferCopy copy{offset, 0, expected.size()};
        vkCmdCopyBuffer(frame.Commands(), places.buffer, target, 1, &copy);
      });
      EXPECT_TRUE(AsText(on_gpu) == AsText(expected)) << "level " << index << " at " << offset;
    };
    const MeshLod lod = mesh.Lod(index);
    for (std::uint32_t stream = 0; stream < 2; ++stream) {
      Bytes vertices(std::size_t{lod.VertexCount()} * mesh.Stride(stream));
      Ok(lod.DecodeVertices(stream, vertices));
      expect_at(places.stream_offsets.at(stream), vertices);
    }
    std::vector<std::uint16_t> indices(lod.IndexCount());
    Ok(lod.DecodeIndices(indices));
    expect_at(places.index_offset, BytesOf(indices));
  }
}

TEST_F(Uploads, AMeshHasADeviceAddressIfThatIsAskedFor) {
  Write("a.level", ActorText(1, "mesh = 'builtin:sphere'"));
  Start(Mebibytes(1), {.extra_buffer_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
  const AssetHandle mesh = Ok(Ok(game->Load(AID("a.level"))).Dependency(0));
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                       uploader->Lod(mesh).value().buffer};
  EXPECT_NE(vkGetBufferDeviceAddress(Gpu().Handle(), &info), 0U);
}

TEST_F(Uploads, AVertexFormatThatTheGpuLacksFailsTheMeshByName) {
  Write("a.level", ActorText(1, "mesh = 'builtin:sphere'"));
  Write("galley.toml", "settings.vertex_layout = 'position normal:snorm10'");
  Start(Mebibytes(1));
  lacks_snorm10 = true;
  const Result<AssetHandle> level = game->Load(AID("a.level"));
  lacks_snorm10 = false;
  EXPECT_THAT(ErrorOf(level).message,
              testing::ContainsRegex("sphere.*cannot read vertices in the format snorm10"));
}

TEST_F(Uploads, NothingIsReadyOrFreedUntilTheGpuHasFinished) {
  Paint("kept.tga", 8, 8, 1);
  Paint("dropped.tga", 8, 8, 2);
  Start(Mebibytes(1), {.gpu_allocator = &allocator});
  const AssetHandle kept = Ok(game->RequestStream(AID("kept.tga")));
  {
    const StalledQueue stalled(Gpu());
    const AssetHandle dropped = Ok(game->RequestStream(AID("dropped.tga")));
    // Each has four mips of RGBA8, since block compression would damage such noise.
    RunUntil([&] { OneFrame(); }, [&] { return uploader->Stats().sent.bytes == 2 * 4 * (64 + 16 + 4 + 1); });
    game->Unload(dropped);
    for (int frame = 0; frame < 50; ++frame) OneFrame();
    EXPECT_FALSE(kept.IsReady());
    EXPECT_EQ(allocator.live, 3) << "the ring and both images";
  }
  Settle();
  ExpectGpuHasTheCookedMips(kept);
  EXPECT_EQ(allocator.live, 2);
  game.reset();
  uploader.reset();
  EXPECT_EQ(allocator.live, 0);
}

TEST_F(Uploads, AReloadSwapsTheImageAndTheOldOneOutlastsTheFramesInFlight) {
  Paint("a.tga", 8, 8, 1);
  Start(Mebibytes(1), {.gpu_allocator = &allocator});
  const AssetHandle handle = Ok(game->Load(AID("a.tga")));
  VkImage old = uploader->Texture(handle)->image;

  Paint("a.tga", 16, 4, 2);
  std::unique_ptr<AssetManager> running = std::move(game);
  Cook();
  game = std::move(running);
  RunUntil([&] { OneFrame(); }, [&] { return uploader->Texture(handle)->image != old; });
  EXPECT_EQ(Ok(handle.As<TextureView>()).Width(), 16U);
  ExpectGpuHasTheCookedMips(handle);
  for (std::uint32_t frame = 1; frame < RuntimeOptions().frames_in_flight; ++frame) OneFrame();
  EXPECT_EQ(allocator.live, 3);
  Settle();
  EXPECT_EQ(allocator.live, 2);
}

TEST_F(Uploads, WhatTheGpuCannotTakeFailsThatAssetByName) {
  Paint("a.tga", 8, 8);
  Paint("b.tga", 8, 8);
  Write("b.tga.meta", "settings.format = 'astc6x6'");
  Start(Mebibytes(1), {.gpu_allocator = &allocator});
  VkPhysicalDeviceFeatures features{};
  vkGetPhysicalDeviceFeatures(Gpu().Lent().physical, &features);
  if (features.textureCompressionASTC_LDR == VK_FALSE) {
    EXPECT_THAT(ErrorOf(game->Load(AID("b.tga"))).message,
                testing::ContainsRegex("b.tga.*cannot sample astc6x6"));
  }
  allocator.is_full = true;
  EXPECT_THAT(ErrorOf(game->Load(AID("a.tga"))).message, testing::ContainsRegex("a.tga.*heap is full"));
  allocator.is_full = false;
  ExpectGpuHasTheCookedMips(Ok(game->Load(AID("a.tga"))));
}

}  // namespace
}  // namespace galley::test
