// What every shader of one frame gets: the camera and the lights. See frame.glsl.
#pragma once

#include <vulkan/vulkan_core.h>

#include "view/app/options.h"
#include "view/app/snapshot.h"

namespace galley::view {

struct FrameInputs {
  NamedInputs named;
  glm::vec3 camera{};
  std::array<float, 3> background{};
};

/// Fits them all on the screen, as it is at the start.
Framing FrameAll(std::span<const glm::vec3> points, const Options& options);

/// Drags the scene right and down, by heights of the screen.
void Pan(Switches& switches, glm::vec2 drag);

FrameInputs InputsOf(const Snapshot& snapshot, const Switches& switches, VkExtent2D size);

bool HasDirectLights(const Snapshot& snapshot);

}  // namespace galley::view
