#include "view/gpu/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace galley::view {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";
constexpr const char* kDriverHelp =
    "install or update the GPU's driver. Without a GPU, Debian's mesa-vulkan-drivers has lavapipe";

VKAPI_ATTR VkBool32 VKAPI_CALL Complain(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                        VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                        const VkDebugUtilsMessengerCallbackDataEXT* data, void* count) {
  fmt::print(stderr, "validation: {}\n", data->pMessage);
  ++*static_cast<std::atomic<unsigned>*>(count);
  return VK_FALSE;
}

bool HasExtension(VkPhysicalDevice device, std::string_view name) {
  return std::ranges::any_of(
      Enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr),
      [&](const VkExtensionProperties& each) { return each.extensionName == name; });
}

/// Zero for one that will not do.
int Merit(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3 ||
      !HasExtension(device, VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME))
    return 0;
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
         : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                                       : 2;
}

}  // namespace

Context::Context(const ContextOptions& options) {
  MakeInstance(options);
  ChooseDevice(options);
  MakeDevice(options);
}

void Context::MakeInstance(const ContextOptions& options) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "galley-view",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      nullptr,
      0,
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      Complain,
      &complaints_};
  const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards};
  std::vector<const char*> extensions = options.window_extensions;
  if (options.validates)
    extensions.insert(extensions.end(),
                      {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  options.validates ? &features : nullptr,
                                  0,
                                  &application,
                                  options.validates ? 1U : 0U,
                                  &kValidationLayer,
                                  static_cast<std::uint32_t>(extensions.size()),
                                  extensions.data()};
  const VkResult made = vkCreateInstance(&info, nullptr, &instance_);
  if (made == VK_ERROR_LAYER_NOT_PRESENT)
    throw Failure(
        {ErrorCode::kSystem, "Vulkan's validation layers were not found", "install vulkan-validationlayers"});
  if (made != VK_SUCCESS) throw Failure({ErrorCode::kSystem, "no Vulkan driver starts", kDriverHelp});
  cleanup_.Add([this] { vkDestroyInstance(instance_, nullptr); });
  if (!options.validates) return;

  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"));
  VkDebugUtilsMessengerEXT listener = nullptr;
  Must(create(instance_, &messenger, nullptr, &listener), "listen to the validation layers");
  cleanup_.Add([this, destroy, listener] { destroy(instance_, listener, nullptr); });
}

void Context::ChooseDevice(const ContextOptions& options) {
  int best = 0;
  for (VkPhysicalDevice device : Enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
    const auto families =
        Enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (std::uint32_t family = 0; family < families.size() && Merit(device) > best; ++family) {
      if ((families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0 ||
          (options.can_present && !options.can_present(instance_, device, family)))
        continue;
      best = Merit(device);
      device_ = {.physical = device, .queue_family = family};
    }
  }
  if (best == 0)
    throw Failure(
        {ErrorCode::kSystem, "no device has Vulkan 1.3 and VK_EXT_vertex_input_dynamic_state", kDriverHelp});
}

void Context::MakeDevice(const ContextOptions& options) {
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT vertex_input{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT};
  VkPhysicalDeviceVulkan13Features newest{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          &vertex_input};
  VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &newest};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
  // All that it has, since a project's own shaders may use any.
  vkGetPhysicalDeviceFeatures2(device_.physical, &features);
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device_.physical, &properties);
  // It multiplies the texels that are read, which a CPU cannot spare.
  if (features.features.samplerAnisotropy == VK_TRUE && properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
    most_anisotropy_ = properties.limits.maxSamplerAnisotropy;

  const std::array extensions = {VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME,
                                 VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, device_.queue_family, 1, &priority};
  const VkDeviceCreateInfo info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,        0, 1, &queue, 0, nullptr,
      options.can_present ? 2U : 1U,        extensions.data()};
  Must(vkCreateDevice(device_.physical, &info, nullptr, &device_.device), "create a device");
  cleanup_.Add([this] { vkDestroyDevice(device_.device, nullptr); });
  vkGetDeviceQueue(device_.device, device_.queue_family, 0, &device_.queue);
  set_vertex_input_ = reinterpret_cast<PFN_vkCmdSetVertexInputEXT>(
      vkGetDeviceProcAddr(device_.device, "vkCmdSetVertexInputEXT"));
}

VkDeviceMemory Context::Allocate(Cleanup& owner, const VkMemoryRequirements& needs,
                                 VkMemoryPropertyFlags wanted) const {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(device_.physical, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) != 0 &&
        (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
      return owner.Make(Handle(), vkAllocateMemory, vkFreeMemory,
                        {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  }
  throw Failure({ErrorCode::kSystem, "the device has no suitable type of memory", kDriverHelp});
}

HostBuffer Context::MakeHostBuffer(Cleanup& owner, ByteSize size) const {
  constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  VkBuffer buffer = owner.Make(Handle(), vkCreateBuffer, vkDestroyBuffer,
                               {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size.bytes, kUsage});
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(Handle(), buffer, &needs);
  VkDeviceMemory memory =
      Allocate(owner, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* mapped = nullptr;
  Must(vkBindBufferMemory(Handle(), buffer, memory, 0), "bind a buffer's memory");
  Must(vkMapMemory(Handle(), memory, 0, size.bytes, 0, &mapped), "map memory");
  return {buffer, {static_cast<std::uint8_t*>(mapped), size.bytes}};
}

VkImage Context::MakeImage(Cleanup& owner, const VkImageCreateInfo& info) const {
  VkImage image = owner.Make(Handle(), vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(Handle(), image, &needs);
  Must(vkBindImageMemory(Handle(), image, Allocate(owner, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
       "bind an image's memory");
  return image;
}

VkCommandBuffer Context::MakeCommands(Cleanup& owner) const {
  VkCommandPool pool = owner.Make(Handle(), vkCreateCommandPool, vkDestroyCommandPool,
                                  {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                   VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, device_.queue_family});
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = nullptr;
  Must(vkAllocateCommandBuffers(Handle(), &one, &commands), "allocate commands");
  return commands;
}

void Context::SetVertexInput(VkCommandBuffer commands,
                             std::span<const VkVertexInputBindingDescription2EXT> streams,
                             std::span<const VkVertexInputAttributeDescription2EXT> attributes) const {
  set_vertex_input_(commands, static_cast<std::uint32_t>(streams.size()), streams.data(),
                    static_cast<std::uint32_t>(attributes.size()), attributes.data());
}

void ChangeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                  VkImageAspectFlags aspect) {
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     from,
                                     to,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image,
                                     {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace galley::view
