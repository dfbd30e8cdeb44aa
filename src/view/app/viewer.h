// The part of the viewer that a window and a PNG share, laid out as a game's loop is.
#pragma once

#include "view/app/renderer.h"

namespace galley::view {

class Viewer {
 public:
  /// The most frames that its user may have in flight.
  static constexpr std::uint32_t kFramesInFlight = 2;

  Viewer(const Context& context, const Options& options);

  /// Waits for the GPU.
  ~Viewer();

  /// Once a frame, when the frame before last has ended. Returns whether the picture may have changed.
  bool Update(const Switches& switches);

  /// Whether Draw would leave out nothing that is loaded.
  bool CanDraw() const { return !techniques_.IsAnyAwaited(); }

  /// Whether all is loaded in full detail, and built.
  bool IsSettled() const;

  void Draw(Frame& frame, const Canvas& canvas, const Switches& switches) {
    renderer_.Draw(frame, canvas, switches);
  }

  /// Whether the last Draw left out something that is loaded.
  bool LeftSomethingOut() const { return !renderer_.GetProblems().empty(); }

  Problems GetProblems() const;
  const Holdings& Held() const { return holdings_; }
  const Snapshot& Shown() const { return renderer_.Shown(); }

  /// Saves the pipeline cache, if it has a file.
  void Finish();

 private:
  const Context& context_;
  const Options& options_;
  std::unique_ptr<vulkan::Uploader> uploader_;
  AssetManager assets_;
  std::unique_ptr<vulkan::PipelineLibrary> pipelines_;
  Holdings holdings_;
  Techniques techniques_;
  Renderer renderer_;
  std::optional<std::vector<std::uint32_t>> shown_revisions_;
  Switches shown_switches_;
  bool was_building_ = false;
};

}  // namespace galley::view
