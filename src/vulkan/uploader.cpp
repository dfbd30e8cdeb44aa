#include <bit>
#include <cassert>

#include "galley/bake_views.h"
#include "galley/environment_view.h"
#include "galley/mesh_view.h"
#include "vulkan/block_allocator.h"
#include "vulkan/upload.h"

namespace galley::vulkan {
namespace {

PendingUpload* UploadOf(UploadId id) {
  return std::bit_cast<PendingUpload*>(id);
}

class RingUploader final : public Uploader {
 public:
  RingUploader(const Device& device, const UploaderOptions& options)
      : options_(options),
        own_allocator_(options.gpu_allocator == nullptr
                           ? MakeBlockAllocator(device, options.extra_buffer_usage)
                           : nullptr),
        gpu_{device, own_allocator_ ? *own_allocator_ : *options.gpu_allocator},
        queue_(gpu_) {}

  ~RingUploader() override {
    queue_.WaitForAll();
    while (to_delete_ != nullptr) delete std::exchange(to_delete_, to_delete_->next_to_delete);
  }

  Status Start() { return queue_.Start(options_.staging); }

  Result<UploadId> Prepare(const UploadSource& source) override {
    GALLEY_ASSIGN(std::unique_ptr<PendingUpload> upload, PrepareKind(source));
    return std::bit_cast<UploadId>(upload.release());
  }

  Result<UploadProgress> Upload(UploadId id, ByteSize budget) override {
    assert(id != UploadId::kNone);
    PendingUpload& upload = *UploadOf(id);
    // It has come round again with no Flush between, as it does within `AssetManager::Load`.
    if (upload.last_batch == queue_.OpenBatch()) GALLEY_TRY(queue_.Submit());
    GALLEY_TRY(Collect());
    if (upload.is_recorded) return UploadProgress{.is_done = queue_.HasEnded(upload.last_batch)};
    if (budget.bytes == 0) return UploadProgress();
    // What fills the ring may belong to an upload that has since been cancelled.
    if (queue_.Room().bytes == 0 &&
        queue_.HasEnded(BatchNumber{static_cast<std::uint64_t>(queue_.OpenBatch()) - 1}))
      GALLEY_TRY(queue_.Submit());
    if (queue_.Room().bytes == 0) return UploadProgress();

    GALLEY_ASSIGN(VkCommandBuffer commands, queue_.Commands());
    if (commands == nullptr) return UploadProgress();
    const ByteSize before = queue_.Staged();
    upload.is_recorded = upload.Record(queue_, commands, budget);
    upload.last_batch = queue_.OpenBatch();
    return UploadProgress{.sent = {queue_.Staged().bytes - before.bytes}};
  }

  void Destroy(UploadId id) override {
    assert(id != UploadId::kNone);
    PendingUpload* upload = UploadOf(id);
    if (queue_.HasEnded(upload->last_batch)) {
      delete upload;
    } else {
      upload->next_to_delete = std::exchange(to_delete_, upload);
    }
  }

  Status Flush() override {
    GALLEY_TRY(queue_.Submit());
    return Collect();
  }

  std::optional<GpuTexture> Texture(const AssetHandle& asset) const override {
    const PendingUpload* upload = UploadOf(asset.Upload());
    return upload != nullptr ? upload->AsTexture() : std::nullopt;
  }

  std::optional<GpuLod> Lod(const AssetHandle& mesh, std::uint32_t level) const override {
    const PendingUpload* upload = UploadOf(mesh.Upload());
    return upload != nullptr ? upload->AsLod(level) : std::nullopt;
  }

  UploaderStats Stats() const override { return {queue_.Staged(), {gpu_.bytes_in_use}}; }

 private:
  Result<std::unique_ptr<PendingUpload>> PrepareKind(const UploadSource& source) {
    PendingUpload* previous = UploadOf(source.previous);
    if (source.kind == MeshView::kKind) return PrepareMesh(gpu_, source.bytes, options_, previous);
    if (source.kind == LightmapView::kKind) {
      GALLEY_ASSIGN(const LightmapView lightmap, LightmapView::Open(source.bytes.Head()));
      if (lightmap.RegionCount() > 0) return PrepareTexture(gpu_, lightmap.Texture(), previous);
    } else if (source.kind == TextureView::kKind || source.kind == EnvironmentView::kKind) {
      GALLEY_ASSIGN(const TextureView texture, TextureView::Open(source.bytes));
      return PrepareTexture(gpu_, texture, previous);
    }
    return std::unique_ptr<PendingUpload>();
  }

  /// Deletes the uploads that only a batch in flight was keeping.
  Status Collect() {
    GALLEY_TRY(queue_.Poll());
    for (PendingUpload** link = &to_delete_; *link != nullptr;) {
      if (queue_.HasEnded((*link)->last_batch)) {
        delete std::exchange(*link, (*link)->next_to_delete);
      } else {
        link = &(*link)->next_to_delete;
      }
    }
    return {};
  }

  UploaderOptions options_;
  std::unique_ptr<GpuAllocator> own_allocator_;
  Gpu gpu_;
  TransferQueue queue_;
  PendingUpload* to_delete_ = nullptr;  ///< An intrusive list, since Destroy must not allocate.
};

}  // namespace

Result<std::unique_ptr<Uploader>> Uploader::Create(const Device& device, const UploaderOptions& options) {
  if (device.physical == nullptr || device.device == nullptr || device.queue == nullptr)
    return Invalid("the uploader needs a device and a queue");
  auto uploader = std::make_unique<RingUploader>(device, options);
  GALLEY_TRY(uploader->Start());
  return uploader;
}

}  // namespace galley::vulkan
