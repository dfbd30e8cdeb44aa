#pragma once

#include <memory>

#include "galley/vulkan_device.h"

namespace galley::vulkan {

/// Shares out large blocks, since a driver may allow only 4,096 allocations.
std::unique_ptr<GpuAllocator> MakeBlockAllocator(const Device& device);

}  // namespace galley::vulkan
