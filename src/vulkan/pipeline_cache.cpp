#include "vulkan/pipeline_cache.h"

#include "base/byte_io.h"
#include "base/hash.h"
#include "formats/format_tag.h"

namespace galley::vulkan {
namespace {

struct DriverIdentity {
  std::uint32_t vendor = 0;
  std::uint32_t device = 0;
  std::uint32_t version = 0;
  std::array<std::uint8_t, VK_UUID_SIZE> uuid{};

  friend bool operator==(const DriverIdentity&, const DriverIdentity&) = default;
};

struct CacheHeader {
  FormatTag tag = {{'G', 'V', 'P', 'C'}, 1};
  DriverIdentity driver;
  Hash data;
};
static_assert(sizeof(CacheHeader) == 52);

DriverIdentity IdentityOf(const Device& device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device.physical, &properties);
  return {properties.vendorID, properties.deviceID, properties.driverVersion,
          std::to_array(properties.pipelineCacheUUID)};
}

}  // namespace

Status PipelineCache::Create(OwnedCache& cache, ByteSpan data) {
  return cache.Create(vkCreatePipelineCache,
                      VkPipelineCacheCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0,
                                                data.size(), data.data()},
                      "create a pipeline cache");
}

Status PipelineCache::Merge(ByteSpan file) {
  GALLEY_TRY(CheckFormatTag(file, CacheHeader().tag, sizeof(CacheHeader), "pipeline cache"));
  const auto header = LoadAt<CacheHeader>(file, 0);
  const ByteSpan data = file.subspan(sizeof(CacheHeader));
  if (header.driver != IdentityOf(device_))
    return Unsupported("the pipeline cache is from another device or driver");
  if (header.data != Hash::Of(data)) return Invalid("the pipeline cache is cut short or damaged");
  // Drivers read it as aligned.
  const Bytes aligned(data.begin(), data.end());
  OwnedCache other(device_);
  GALLEY_TRY(Create(other, aligned));
  return Check(vkMergePipelineCaches(device_.device, cache_.Get(), 1, &other.Get()), "merge pipeline caches");
}

Result<Bytes> PipelineCache::ToFile() const {
  std::size_t size = 0;
  GALLEY_TRY(
      Check(vkGetPipelineCacheData(device_.device, cache_.Get(), &size, nullptr), "read the pipeline cache"));
  // If a build adds to it meanwhile, what fits is still a whole cache.
  Bytes data(size);
  GALLEY_TRY(Check(vkGetPipelineCacheData(device_.device, cache_.Get(), &size, data.data()),
                   "read the pipeline cache"));
  data.resize(size);
  ByteWriter file;
  file.Write(CacheHeader{.driver = IdentityOf(device_), .data = Hash::Of(data)});
  file.Append(data);
  return file.Take();
}

}  // namespace galley::vulkan
