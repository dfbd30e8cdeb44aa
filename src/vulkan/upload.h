// One version of an asset at one level of detail, on its way to the GPU or there.
#pragma once

#include <memory>

#include "galley/texture_view.h"
#include "galley/vulkan_uploader.h"
#include "vulkan/transfer_queue.h"

namespace galley::vulkan {

class PendingUpload {
 public:
  virtual ~PendingUpload() = default;

  /// Records the next of its commands, and stages at most `budget`. Returns whether that was the last.
  virtual bool Record(TransferQueue& queue, VkCommandBuffer commands, ByteSize budget) = 0;

  virtual std::optional<GpuTexture> AsTexture() const { return std::nullopt; }
  virtual std::optional<GpuLod> AsLod(std::uint32_t /*level*/) const { return std::nullopt; }

  BatchNumber last_batch = BatchNumber::kNone;  ///< That writes it, or copies from it.
  bool is_recorded = false;
  PendingUpload* next_to_delete = nullptr;
};

// On workers. `previous` is null, or was made by the same function.

Result<std::unique_ptr<PendingUpload>> PrepareTexture(Gpu& gpu, const TextureView& texture,
                                                      PendingUpload* previous);
Result<std::unique_ptr<PendingUpload>> PrepareMesh(Gpu& gpu, const SlicedBytes& bytes,
                                                   const UploaderOptions& options,
                                                   const PendingUpload* previous);

}  // namespace galley::vulkan
