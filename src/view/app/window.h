// The window, and what its keys and mouse do.
#pragma once

#include <chrono>

#include "view/app/options.h"
#include "view/gpu/context.h"

struct GLFWwindow;

namespace galley::view {

class Window {
 public:
  explicit Window(const Options& options);

  ContextOptions NeedsOfContext() const;
  VkSurfaceKHR MakeSurface(const Context& context, Cleanup& owner) const;

  /// Waits up to `longest` for input. Returns whether any came that needs a new picture.
  bool TakeInput(std::chrono::duration<double> longest);

  bool IsClosed() const;
  bool IsPaused() const { return is_paused_; }
  Switches& GetSwitches() { return switches_; }

  /// In pixels. Zero while it is minimised.
  VkExtent2D Size() const;

 private:
  static Window& Of(GLFWwindow* window);
  void OnKey(int key, bool is_shifted);
  void OnMove(double x, double y);
  void SetTitle() const;

  const Options& options_;
  Switches switches_;
  Cleanup cleanup_;
  GLFWwindow* window_ = nullptr;
  double x_ = 0;
  double y_ = 0;
  bool is_paused_ = false;
  bool is_dirty_ = true;
};

}  // namespace galley::view
