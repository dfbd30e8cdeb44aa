// What every call of Vulkan needs.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <utility>

#include "base/try.h"
#include "galley/vulkan_device.h"

namespace galley::vulkan {

/// `action` is what could not be done, such as "create an image".
inline Status Check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return {};
  const std::string cause = result == VK_ERROR_OUT_OF_DEVICE_MEMORY ? "the GPU is out of memory"
                            : result == VK_ERROR_OUT_OF_HOST_MEMORY ? "out of memory"
                            : result == VK_ERROR_DEVICE_LOST        ? "the device was lost"
                                                                    : "VkResult " + std::to_string(result);
  return Error{ErrorCode::kSystem, std::string("Vulkan cannot ") + action + ": " + cause,
               result == VK_ERROR_OUT_OF_DEVICE_MEMORY ? "lower the budgets of the memory pools" : ""};
}

/// An object of a device, which is destroyed with this.
template <typename Object, auto Destroy>
class Owned {
 public:
  explicit Owned(const Device& device) : device_(device.device), callbacks_(device.callbacks) {}
  Owned(Owned&& other) noexcept
      : device_(other.device_),
        callbacks_(other.callbacks_),
        object_(std::exchange(other.object_, nullptr)) {}
  Owned& operator=(Owned&&) = delete;
  ~Owned() { Reset(); }

  /// Calls a function such as vkCreateImage.
  Status Create(auto create, const auto& info, const char* action) {
    return Check(create(device_, &info, callbacks_, &object_), action);
  }

  void Reset() {
    if (object_ != nullptr) Destroy(device_, std::exchange(object_, nullptr), callbacks_);
  }

  const Object& Get() const { return object_; }
  Object* Target() { return &object_; }

 private:
  VkDevice device_;
  const VkAllocationCallbacks* callbacks_;
  Object object_ = nullptr;
};

}  // namespace galley::vulkan
