// The viewer is a program with nothing to save, so what it cannot go on from is thrown, and ends it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <string>
#include <vector>

#include "galley/result.h"

namespace galley::view {

struct Failure : std::exception {
  explicit Failure(Error why) : error(std::move(why)) {}
  const char* what() const noexcept override { return error.message.c_str(); }

  Error error;
};

template <typename T>
T Must(Result<T> result) {
  if (!result) throw Failure(result.GetError());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// `action` is what could not be done.
inline void Must(VkResult result, const char* action) {
  if (result < VK_SUCCESS)
    throw Failure({ErrorCode::kSystem,
                   std::string("Vulkan cannot ") + action + " (VkResult " + std::to_string(result) + ')'});
}

/// Undoes what its owner has made, last first, even if the owner's constructor throws.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() {
    for (; !actions_.empty(); actions_.pop_back()) actions_.back()();
  }

  void Add(std::function<void()> action) { actions_.push_back(std::move(action)); }

  /// Calls a function such as vkCreateImage now, and one such as vkDestroyImage at the end.
  template <typename Info, typename Object>
  Object Make(VkDevice device,
              VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
              void (*destroy)(VkDevice, Object, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Object object = nullptr;
    Must(create(device, &info, nullptr, &object), "create an object");
    Add([=] { destroy(device, object, nullptr); });
    return object;
  }

 private:
  std::vector<std::function<void()>> actions_;
};

template <typename T>
std::vector<T> Enumerate(const auto& function, const auto&... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<T> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace galley::view
