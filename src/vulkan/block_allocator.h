#pragma once

#include <memory>

#include "galley/vulkan_device.h"

namespace galley::vulkan {

/// Shares out large blocks, since a driver may allow only 4,096 allocations. `buffer_usage` is
/// `UploaderOptions::extra_buffer_usage`.
std::unique_ptr<GpuAllocator> MakeBlockAllocator(const Device& device, std::uint32_t buffer_usage);

}  // namespace galley::vulkan
