// A Vulkan 1.3 device with one queue, as a game would make for itself.
#pragma once

#include <atomic>
#include <span>

#include "galley/bytes.h"
#include "galley/vulkan_device.h"
#include "view/gpu/failure.h"

namespace galley::view {

struct ContextOptions {
  bool validates = false;
  std::vector<const char*> window_extensions;

  /// With a window: whether a queue can show it.
  std::function<bool(VkInstance, VkPhysicalDevice, std::uint32_t family)> can_present;
};

struct HostBuffer {
  VkBuffer buffer = nullptr;
  std::span<std::uint8_t> bytes;
};

class Context {
 public:
  explicit Context(const ContextOptions& options);

  VkInstance Instance() const { return instance_; }
  VkDevice Handle() const { return device_.device; }
  const vulkan::Device& Lent() const { return device_; }
  float MostAnisotropy() const { return most_anisotropy_; }

  /// The warnings and errors of the validation layers so far. Each has been printed.
  unsigned Complaints() const { return complaints_; }

  /// These last until `owner` ends.
  HostBuffer MakeHostBuffer(Cleanup& owner, ByteSize size) const;
  VkImage MakeImage(Cleanup& owner, const VkImageCreateInfo& info) const;
  VkCommandBuffer MakeCommands(Cleanup& owner) const;

  void SetVertexInput(VkCommandBuffer commands, std::span<const VkVertexInputBindingDescription2EXT> streams,
                      std::span<const VkVertexInputAttributeDescription2EXT> attributes) const;

 private:
  void MakeInstance(const ContextOptions& options);
  void ChooseDevice(const ContextOptions& options);
  void MakeDevice(const ContextOptions& options);
  VkDeviceMemory Allocate(Cleanup& owner, const VkMemoryRequirements& needs,
                          VkMemoryPropertyFlags wanted) const;

  std::atomic<unsigned> complaints_ = 0;
  Cleanup cleanup_;
  VkInstance instance_ = nullptr;
  vulkan::Device device_;
  float most_anisotropy_ = 1;
  PFN_vkCmdSetVertexInputEXT set_vertex_input_ = nullptr;
};

/// A barrier that waits for all earlier work, and holds up all later work.
void ChangeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);

}  // namespace galley::view
