#include <deque>

#include "platform/system.h"
#include "view/app/banner.h"
#include "view/app/loops.h"
#include "view/app/swapchain.h"
#include "view/app/viewer.h"
#include "view/app/window.h"

namespace galley::view {
namespace {

/// The canvas and the swapchain, which follow the window's size.
class Screen {
 public:
  Screen(const Context& context, const Window& window)
      : context_(context), surface_(window.MakeSurface(context, cleanup_)) {}

  bool Fits(VkExtent2D size) const {
    return is_current_ && canvas_->Size().width == size.width && canvas_->Size().height == size.height;
  }

  const Canvas& CanvasFor(VkExtent2D size) {
    if (Fits(size)) return *canvas_;
    vkDeviceWaitIdle(context_.Handle());
    canvas_.emplace(context_, size);
    swapchain_.emplace(context_, surface_, size);
    is_current_ = true;
    return *canvas_;
  }

  void Present(Frame& frame) { is_current_ = swapchain_->Present(frame, *canvas_); }

 private:
  const Context& context_;
  Cleanup cleanup_;
  VkSurfaceKHR surface_;
  std::optional<Canvas> canvas_;
  std::optional<Swapchain> swapchain_;
  bool is_current_ = false;
};

/// Draws only when something has changed, so an idle window costs next to nothing.
void ShowUntilClosed(const Context& context, Window& window, const Options& options) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<float>;
  Screen screen(context, window);
  std::deque<Frame> frames;
  while (frames.size() < Viewer::kFramesInFlight) frames.emplace_back(context);
  Viewer viewer(context, options);
  Report report(options);
  Switches& switches = window.GetSwitches();

  Clock::time_point last = Clock::now();
  bool is_due = true;
  bool has_drawn = false;
  for (std::size_t turn = 0; !window.IsClosed() && !WasInterrupted(); ++turn) {
    const bool is_playing = viewer.Shown().clip.IsReady() && !window.IsPaused();
    is_due = window.TakeInput(Seconds(is_playing && has_drawn ? 0 : 0.01F)) || is_due || is_playing;
    const Clock::time_point before = std::exchange(last, Clock::now());
    if (is_playing) switches.seconds += Seconds(last - before).count();

    Frame& frame = frames[turn % frames.size()];
    frame.Wait();
    is_due = viewer.Update(switches) || is_due;
    const Problems problems = viewer.GetProblems();
    const VkExtent2D size = window.Size();
    is_due = report.SetProblems(problems) || is_due || !screen.Fits(size);
    has_drawn = is_due && viewer.CanDraw() && size.width > 0 && size.height > 0;
    if (!has_drawn) continue;

    const Canvas& canvas = screen.CanvasFor(size);
    VkCommandBuffer commands = frame.Begin();
    viewer.Draw(frame, canvas, switches);
    DrawBanner(commands, size, problems);
    canvas.End(commands);
    screen.Present(frame);
    is_due = false;
  }
  viewer.Finish();
}

}  // namespace

ExitCode RunInWindow(const Options& options) {
  CatchInterrupts();
  Window window(options);
  const Context context(window.NeedsOfContext());
  ShowUntilClosed(context, window, options);
  return context.Complaints() == 0 ? ExitCode::kDone : ExitCode::kFailed;
}

}  // namespace galley::view
