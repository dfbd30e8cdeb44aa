#include "view/app/window.h"

// After Vulkan's header, so that it declares its functions for Vulkan.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "galley/sliced_bytes.h"
#include "view/app/frame_inputs.h"

namespace galley::view {
namespace {

constexpr float kDegreesForPixel = 0.3F;
constexpr float kZoomForNotch = 1.15F;
constexpr std::uint32_t kLastMip = 14;

Failure NoWindow() {
  const char* why = nullptr;
  glfwGetError(&why);
  return Failure(
      {ErrorCode::kSystem,
       fmt::format("no window can be opened ({})", why != nullptr ? why : "there is no Vulkan driver"),
       "write a file instead, with -o out.png"});
}

}  // namespace

Window::Window(const Options& options) : options_(options), switches_(options.switches) {
  if (glfwInit() != GLFW_TRUE) throw NoWindow();
  cleanup_.Add(glfwTerminate);
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  window_ = glfwCreateWindow(static_cast<int>(options.width), static_cast<int>(options.height), "galley-view",
                             nullptr, nullptr);
  if (window_ == nullptr) throw NoWindow();
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*code*/, int action, int modifiers) {
    if (action != GLFW_RELEASE) Of(window).OnKey(key, (modifiers & GLFW_MOD_SHIFT) != 0);
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { Of(window).OnMove(x, y); });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*across*/, double notches) {
    float& zoom = Of(window).switches_.zoom;
    zoom = std::clamp(zoom * std::pow(kZoomForNotch, static_cast<float>(notches)), 0.01F, 1000.0F);
    Of(window).is_dirty_ = true;
  });
  glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { Of(window).is_dirty_ = true; });
  SetTitle();
}

Window& Window::Of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

ContextOptions Window::NeedsOfContext() const {
  std::uint32_t count = 0;
  const char** names = glfwGetRequiredInstanceExtensions(&count);
  if (names == nullptr) throw NoWindow();
  return {options_.validates,
          {names, names + count},
          [](VkInstance instance, VkPhysicalDevice device, std::uint32_t family) {
            return glfwGetPhysicalDevicePresentationSupport(instance, device, family) == GLFW_TRUE;
          }};
}

VkSurfaceKHR Window::MakeSurface(const Context& context, Cleanup& owner) const {
  VkSurfaceKHR surface = nullptr;
  Must(glfwCreateWindowSurface(context.Instance(), window_, nullptr, &surface), "draw in the window");
  owner.Add([&context, surface] { vkDestroySurfaceKHR(context.Instance(), surface, nullptr); });
  return surface;
}

bool Window::TakeInput(std::chrono::duration<double> longest) {
  longest.count() > 0 ? glfwWaitEventsTimeout(longest.count()) : glfwPollEvents();
  return std::exchange(is_dirty_, false);
}

bool Window::IsClosed() const {
  return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

VkExtent2D Window::Size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void Window::OnKey(int key, bool is_shifted) {
  std::optional<std::uint32_t>& mip = switches_.mip;
  if (key == GLFW_KEY_L)
    switches_.lod =
        is_shifted ? std::max(switches_.lod, 1U) - 1 : std::min(switches_.lod + 1, kMaxSlices - 1);
  if (key == GLFW_KEY_M && !is_shifted) mip = mip ? std::min(*mip + 1, kLastMip) : 0;
  if (key == GLFW_KEY_M && is_shifted) mip = mip > 0U ? std::optional(*mip - 1) : std::nullopt;
  if (key == GLFW_KEY_N) switches_.shows_normals = !switches_.shows_normals;
  if (key == GLFW_KEY_V) switches_.shows_navmesh = !switches_.shows_navmesh;
  if (key == GLFW_KEY_C) switches_.shows_collision = !switches_.shows_collision;
  if (key == GLFW_KEY_SPACE) is_paused_ = !is_paused_;
  if (key == GLFW_KEY_R) switches_ = options_.switches;
  if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window_, GLFW_TRUE);
  is_dirty_ = true;
  SetTitle();
}

void Window::OnMove(double x, double y) {
  const auto across = static_cast<float>(x - std::exchange(x_, x));
  const auto down = static_cast<float>(y - std::exchange(y_, y));
  if (glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS) {
    Pan(switches_, glm::vec2(across, down) / static_cast<float>(std::max(Size().height, 1U)));
    is_dirty_ = true;
  }
  if (glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS) return;
  switches_.yaw_degrees -= across * kDegreesForPixel;
  switches_.pitch_degrees = std::clamp(switches_.pitch_degrees + down * kDegreesForPixel, -90.0F, 90.0F);
  is_dirty_ = true;
}

void Window::SetTitle() const {
  const std::string title = fmt::format("{} - LOD {}, mip {} - galley-view", options_.asset, switches_.lod,
                                        switches_.mip ? std::to_string(*switches_.mip) : "by distance");
  glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace galley::view
