// What one frame in flight owns: its commands, its descriptors and the memory of its uniforms.
#pragma once

#include "view/gpu/context.h"

namespace galley::view {

class Frame {
 public:
  explicit Frame(const Context& context);
  ~Frame() { Wait(); }

  /// Waits for its last submission, and takes back all that it gave out for that.
  VkCommandBuffer Begin();
  VkCommandBuffer Commands() const { return commands_; }

  /// The work begins once `wait` is signalled. Either may be null.
  void Submit(VkSemaphore wait = nullptr, VkSemaphore signal = nullptr);
  void Wait();

  /// Copies `bytes` to where the GPU reads them.
  VkDescriptorBufferInfo Put(ByteSpan bytes);
  VkDescriptorSet MakeSet(VkDescriptorSetLayout layout);

 private:
  const Context& context_;
  Cleanup cleanup_;
  VkCommandBuffer commands_;
  VkFence fence_;
  bool is_in_flight_ = false;
  std::vector<HostBuffer> buffers_;
  std::size_t buffer_ = 0;
  std::size_t used_ = 0;  ///< Of that buffer.
  std::vector<VkDescriptorPool> pools_;
  std::size_t pool_ = 0;
};

}  // namespace galley::view
