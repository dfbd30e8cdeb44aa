#include "cli/progress_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "cli/output.h"
#include "platform/system.h"

namespace galley::cli {

using namespace std::chrono_literals;

ProgressLine::ProgressLine() : width_(TerminalWidth()) {}

void ProgressLine::Update(const ImportProgress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.IsIdle()) {
    Clear();
    start_ = last_drawn_ = now;
    done_before_ = progress.completed + progress.failed;
    return;
  }
  if (now - last_drawn_ < (width_ ? 100ms : 2000ms)) return;
  last_drawn_ = now;

  const std::size_t done = progress.completed + progress.failed - done_before_;
  const std::size_t total = done + progress.queued + progress.importing;
  std::string text = fmt::format("{}/{} sources", done, total);
  if (done > 0)
    text += fmt::format(", about {} left", TimeText((now - start_) * (static_cast<double>(total - done) /
                                                                      static_cast<double>(done))));
  if (now - job_time_ < 3s) text += job_;
  if (!width_) return PrintErrorLine("cooking: " + text);

  constexpr std::size_t kTextRoom = 64;
  const std::size_t cells = std::min<std::size_t>(std::max<std::size_t>(*width_, kTextRoom) - kTextRoom, 40);
  const std::size_t filled = cells * done / total;
  const std::string line =
      fmt::format("[{}{}] {}", std::string(filled, '#'), std::string(cells - filled, '.'), text);
  std::fputs(("\r" + Printable(line).substr(0, *width_ - 1) + "\x1b[K").c_str(), stderr);
  on_screen_ = true;
}

void ProgressLine::SetJob(std::string_view path, float fraction) {
  job_ = fraction < 1 ? fmt::format("; {} {:.0f}%", path.substr(path.rfind('/') + 1), fraction * 100) : "";
  job_time_ = Clock::now();
}

void ProgressLine::Clear() {
  if (std::exchange(on_screen_, false)) std::fputs("\r\x1b[K", stderr);
}

void Pump(ImportCoordinator& coordinator, ProgressLine& progress) {
  constexpr std::size_t kSourcesInTick = 1024;
  coordinator.WaitForTick(std::chrono::milliseconds(100));
  coordinator.Tick(kSourcesInTick);
  progress.Update(coordinator.GetProgress());
}

}  // namespace galley::cli
