// A cooked project and a real device, under the validation layers. A complaint from those fails the test.
#pragma once

#include "kinds/game/game_project.h"
#include "view/gpu/frame.h"

namespace galley::test {

class GpuGame : public GameProject {
 protected:
  /// One device serves every test of the program.
  static const view::Context& Gpu();

  void TearDown() override { EXPECT_EQ(Gpu().Complaints(), complaints_before_); }

  /// Calls `frame` until `is_done`, and throws if that takes a minute.
  static void RunUntil(const std::function<void()>& frame, const std::function<bool()>& is_done);

  /// Has `record` write `size` bytes to a buffer, and returns them.
  static Bytes ReadBack(std::size_t size, const std::function<void(view::Frame&, VkBuffer)>& record);

 private:
  unsigned complaints_before_ = Gpu().Complaints();
};

}  // namespace galley::test
