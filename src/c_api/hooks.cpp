#include "c_api/hooks.h"

#include "base/try.h"
#include "c_api/convert.h"

namespace galley::c_api {
namespace {

static_assert(AreNumberedAlike(AssetEvent::kSkipped, GALLEY_EVENT_SKIPPED));

Error HookFailed(const char* hook, galley_status status) {
  return {static_cast<ErrorCode>(status - 1), std::string("the game's ") + hook + " failed"};
}

}  // namespace

Status Hooks::Check(const galley_options& options) {
  if ((options.allocate == nullptr) != (options.deallocate == nullptr))
    return Invalid("galley_options has only one of allocate and deallocate", "set both, or neither");
  const bool uploads = options.prepare_upload != nullptr;
  if (uploads != (options.send_upload != nullptr) || uploads != (options.destroy_upload != nullptr))
    return Invalid("galley_options has only some of prepare_upload, send_upload and destroy_upload",
                   "set all three, or none");
  return {};
}

RuntimeOptions Hooks::Install(RuntimeOptions options) {
  if (options_.allocate != nullptr) options.allocator = this;
  if (options_.submit != nullptr) options.job_system = this;
  if (options_.prepare_upload != nullptr) options.uploader = this;
  return options;
}

AssetCallback Hooks::Callback() {
  if (options_.on_event == nullptr) return {};
  return {[](void* context, const AssetHandle& asset, AssetEvent event) {
            const galley_options& options = *static_cast<const galley_options*>(context);
            options.on_event(options.context, std::bit_cast<galley_asset>(asset.Weak()),
                             static_cast<galley_event>(event));
          },
          &options_};
}

void* Hooks::Allocate(std::size_t size) {
  return options_.allocate(options_.context, size);
}

void Hooks::Free(void* block, std::size_t size) {
  options_.deallocate(options_.context, block, size);
}

void Hooks::Submit(void (*job)(void* context), void* context) {
  options_.submit(options_.context, job, context);
}

Result<UploadId> Hooks::Prepare(const UploadSource& source) {
  const galley_upload_source plain{std::bit_cast<galley_id>(source.id), ToC(source.name), ToC(source.kind),
                                   ToC(source.bytes), static_cast<std::uint64_t>(source.previous)};
  std::uint64_t upload = 0;
  const galley_status status = options_.prepare_upload(options_.context, &plain, &upload);
  if (status != GALLEY_OK) return HookFailed("prepare_upload", status);
  return UploadId{upload};
}

Result<UploadProgress> Hooks::Upload(UploadId upload, ByteSize budget) {
  UploadProgress progress;
  const galley_status status = options_.send_upload(options_.context, static_cast<std::uint64_t>(upload),
                                                    budget.bytes, &progress.sent.bytes, &progress.is_done);
  if (status != GALLEY_OK) return HookFailed("send_upload", status);
  return progress;
}

void Hooks::Destroy(UploadId upload) {
  options_.destroy_upload(options_.context, static_cast<std::uint64_t>(upload));
}

}  // namespace galley::c_api
