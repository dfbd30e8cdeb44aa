#pragma once

#include "galley/asset_manager.h"
#include "galley/galley.h"

namespace galley::c_api {

/// The game's C functions, as the interfaces that the manager calls.
class Hooks final : Allocator, JobSystem, Uploader {
 public:
  explicit Hooks(const galley_options& options) : options_(options) {}

  /// Whether each group of functions is whole, or absent.
  static Status Check(const galley_options& options);

  RuntimeOptions Install(RuntimeOptions options);
  AssetCallback Callback();

 private:
  void* Allocate(std::size_t size) override;
  void Free(void* block, std::size_t size) override;
  void Submit(void (*job)(void* context), void* context) override;
  Result<UploadId> Prepare(const UploadSource& source) override;
  Result<UploadProgress> Upload(UploadId upload, ByteSize budget) override;
  void Destroy(UploadId upload) override;

  galley_options options_;
};

}  // namespace galley::c_api
