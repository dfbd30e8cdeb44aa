#pragma once

#include "view/app/report.h"
#include "view/gpu/canvas.h"

namespace galley::view {

/// Writes them across the top of an open canvas. It uses no shader, since any of those may be the problem.
void DrawBanner(VkCommandBuffer commands, VkExtent2D size, const Problems& problems);

}  // namespace galley::view
