// What a galley_manager is.
#pragma once

#include <bit>
#include <mutex>
#include <vector>

#include "c_api/convert.h"
#include "c_api/hooks.h"

/// C has no destructors, so this holds each request's handle, at its index, until the game releases it.
struct galley_manager {
 public:
  galley_manager(const galley_options& options, const galley::RuntimeOptions& numbers)
      : hooks(options), assets(hooks.Install(numbers)) {
    held_.reserve(std::size_t{options.max_assets} * 4);
  }

  galley::AssetHandle Find(galley_asset asset) {
    return assets.Resolve(std::bit_cast<galley::WeakHandle>(asset));
  }

  galley_status Hold(galley::Result<galley::AssetHandle> handle, galley_asset* out) {
    *out = {};
    if (!handle) return galley::c_api::Failed(handle.GetError());
    *out = std::bit_cast<galley_asset>(handle->Weak());
    const std::lock_guard lock(mutex_);
    if (out->index >= held_.size()) held_.resize(out->index + 1);
    held_[out->index] = *std::move(handle);
    return GALLEY_OK;
  }

  void Release(galley_asset asset) {
    const std::lock_guard lock(mutex_);
    if (asset.index < held_.size() && held_[asset.index].Weak() == std::bit_cast<galley::WeakHandle>(asset))
      held_[asset.index] = {};
  }

  galley::c_api::Hooks hooks;
  galley::AssetManager assets;

 private:
  std::mutex mutex_;
  std::vector<galley::AssetHandle> held_;
};
