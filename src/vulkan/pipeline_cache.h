// A VkPipelineCache as a file. Drivers trust the data that they are given, so none reaches them unless its
// checksum holds and it comes from this very device and driver.
//
//   "GVPC", u32 version 1; u32 vendor, device and driver version; u8 pipelineCacheUUID[16]; the XXH3-128 of
//   the data; then the driver's data.
#pragma once

#include "galley/vulkan_pipelines.h"
#include "vulkan/calls.h"

namespace galley::vulkan {

class PipelineCache {
 public:
  explicit PipelineCache(const Device& device) : device_(device), cache_(device) {}

  Status Start() { return Create(cache_, {}); }

  /// Before any build begins.
  Status Merge(ByteSpan file);

  Result<Bytes> ToFile() const;
  VkPipelineCache Get() const { return cache_.Get(); }

 private:
  using OwnedCache = Owned<VkPipelineCache, vkDestroyPipelineCache>;

  static Status Create(OwnedCache& cache, ByteSpan data);

  Device device_;
  OwnedCache cache_;
};

}  // namespace galley::vulkan
