#pragma once

#include "view/app/binder.h"
#include "view/app/collision.h"
#include "view/app/frame_inputs.h"
#include "view/app/navmesh.h"
#include "view/app/techniques.h"
#include "view/gpu/canvas.h"

namespace galley::view {

class Renderer {
 public:
  Renderer(const Context& context, const vulkan::Uploader& uploader, Techniques& techniques)
      : context_(context), uploader_(uploader), techniques_(techniques), binder_(context, uploader) {}

  /// Asks for its pipelines.
  void Show(Snapshot snapshot, const Switches& switches);

  /// Begins the canvas, and leaves it open. Only the camera, the time, the level of detail and the mip may
  /// have changed since Show.
  void Draw(Frame& frame, const Canvas& canvas, const Switches& switches);

  /// Of the last frame.
  const Problems& GetProblems() const { return problems_; }
  const Snapshot& Shown() const { return snapshot_; }

 private:
  /// One material slot of one instance.
  struct Item {
    const Model* model = nullptr;
    std::uint32_t slot = 0;
    const Instance* instance = nullptr;
    vulkan::PipelineSetId set = vulkan::PipelineSetId::kNone;
    glm::vec3 middle{};
  };

  void AddItems(const Model& model, const Switches& switches);
  const vulkan::Pipeline* Bind(Frame& frame, vulkan::PipelineSetId set, std::string_view keywords,
                               const BinderInputs& inputs);
  void DrawItems(Frame& frame, std::span<const Item> items, const FrameInputs& inputs,
                 const Switches& switches);
  void DrawPicture(Frame& frame, VkExtent2D size, const FrameInputs& inputs, const Switches& switches);
  void DrawNavMesh(Frame& frame, const FrameInputs& inputs);
  void DrawCollision(Frame& frame, const FrameInputs& inputs);

  const Context& context_;
  const vulkan::Uploader& uploader_;
  Techniques& techniques_;
  Binder binder_;
  Snapshot snapshot_;
  AssetHandle white_;
  std::vector<Item> opaque_;
  std::vector<Item> blended_;
  std::vector<OverlayVertex> navmesh_;
  std::vector<CollisionDrawing> collision_;            ///< For each of the snapshot's.
  std::vector<vulkan::PipelineSetId> collision_sets_;  ///< For each pass over them.
  vulkan::PipelineSetId picture_set_ = vulkan::PipelineSetId::kNone;
  vulkan::PipelineSetId overlay_set_ = vulkan::PipelineSetId::kNone;
  Problems problems_;
};

}  // namespace galley::view
