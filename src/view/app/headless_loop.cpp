#include <png.h>

#include <thread>

#include "base/text.h"
#include "outputs/output_file.h"
#include "platform/system.h"
#include "view/app/loops.h"
#include "view/app/viewer.h"

namespace galley::view {
namespace {

using namespace std::chrono_literals;

/// Whoever watches the file never sees half of one.
void WritePicture(const std::string& path, VkExtent2D size, Bytes pixels) {
  for (std::size_t i = 0; i < pixels.size() / 4 * 3; ++i) pixels[i] = pixels[i / 3 * 4 + i % 3];
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = size.width, .height = size.height, .format = PNG_FORMAT_RGB};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes file(length);
  if (png_image_write_to_memory(&image, file.data(), &length, 0, pixels.data(), 0, nullptr) == 0)
    throw Failure({ErrorCode::kSystem, std::string("the picture cannot be encoded: ") + image.message});
  const Status written = WriteOutput({DiskPath(path), "galley-view"}, ByteSpan(file).first(length));
  if (!written) throw Failure({ErrorCode::kSystem, written.GetError().message, written.GetError().help});
}

/// Returns whether all was well at the end.
bool DrawPictures(const Context& context, const Options& options) {
  Canvas canvas(context, {options.width, options.height});
  Frame frame(context);
  Viewer viewer(context, options);
  Report report(options);
  bool is_due = true;
  while (!WasInterrupted() && (is_due || options.follows)) {
    is_due = viewer.Update(options.switches) || is_due;
    const bool is_settled = viewer.IsSettled();
    // What cannot be drawn at all is an error, and no picture.
    bool is_drawn = is_settled && std::exchange(is_due, false) && viewer.Shown().is_loaded;
    if (is_drawn) {
      frame.Begin();
      viewer.Draw(frame, canvas, options.switches);
      canvas.End(frame.Commands());
      Bytes pixels = canvas.Read(frame);
      is_drawn = !viewer.LeftSomethingOut();
      if (is_drawn) WritePicture(options.output, canvas.Size(), std::move(pixels));
    }
    if (is_settled) report.SetProblems(viewer.GetProblems());
    if (is_drawn) report.Wrote(viewer.Held().All());
    std::this_thread::sleep_for(is_settled ? 10ms : 1ms);
  }
  viewer.Finish();
  return options.follows || (!is_due && viewer.GetProblems().empty());
}

}  // namespace

ExitCode RunHeadless(const Options& options) {
  if (!AsciiLower(options.output).ends_with(".png"))
    throw Failure({ErrorCode::kSystem, options.output + " is not a .png", "the viewer writes only PNG"});
  CatchInterrupts();
  const Context context({.validates = options.validates});
  return DrawPictures(context, options) && context.Complaints() == 0 ? ExitCode::kDone : ExitCode::kFailed;
}

}  // namespace galley::view
