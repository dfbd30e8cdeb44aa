// Starts steps as the budgets allow, makes room for them, and takes their results back through the uploader.
#pragma once

#include "base/brief_mutex.h"
#include "runtime/graph.h"
#include "runtime/loader.h"
#include "runtime/step_plan.h"

namespace galley::runtime {

using Lock = std::unique_lock<BriefMutex>;

/// Who is doing the work: Update, within the frame's budgets, or a thread that waits for one asset.
enum class Turn : std::uint8_t { kUpdate, kWait };

class Streamer {
 public:
  Streamer(const RuntimeOptions& options, Graph& graph, Memory& memory, Loader& loader);

  void BeginFrame();

  /// Sends steps and blocks to the workers, and takes those that have come back.
  void Exchange(Patience patience);

  /// Each does one small piece of work, and returns false if there was none.
  bool ReceiveOne();
  bool AdmitOne(Turn turn);

  /// After the last AdmitOne, before the lock is let go. False if all that they did was to find who must
  /// wait.
  bool EndAdmitting();

  /// Only on the game's thread. They let go of `lock` around each call of the uploader.
  bool Upload(Lock& lock, ByteSize budget, Clock::time_point deadline);
  bool DestroyOneUpload(Lock& lock);
  void FinishCancelledUploads();

  /// Whether something will come back from the workers.
  bool AreWorkersBusy() const { return with_workers_ > 0; }
  bool HasReceived() const { return !incoming_.IsEmpty(); }
  bool HasUploads() const { return !uploading_.IsEmpty() || !memory_.UploadsToDestroy().IsEmpty(); }
  bool HasSteps() const { return steps_.Count() > 0; }
  bool HasCancelledSteps() const;

  /// Whether later frames may make room that a waiting thread cannot.
  bool CanUpdateHelp() const;

 private:
  enum class Space : std::uint8_t { kEnough, kMadeSome, kComing, kUndecided, kNone };

  bool Admit(Pool& pool, Turn turn);
  Space MakeRoom(Pool& pool, const StepPlan& plan, Turn turn);
  bool FreeSome(Pool& pool, std::optional<float> worth, Turn turn);
  bool SetAside(Slot& slot, ByteSize size);
  bool GiveUp(Slot& slot, StepPlan plan);
  void Start(const StepPlan& plan);
  void Finish(Step& step);

  const RuntimeOptions& options_;
  Graph& graph_;
  Memory& memory_;
  Loader& loader_;
  Table<Step> steps_;

  Mail outgoing_;
  Mail incoming_;
  StepList uploading_;

  /// Freed memory takes some frames to come. Those who wait for it step aside for the next in line, as do
  /// those for whom no room can be made.
  std::array<Slot*, 64> set_aside_{};
  std::size_t set_aside_count_ = 0;
  std::size_t pieces_admitted_ = 0;

  std::size_t with_workers_ = 0;
  std::size_t next_pool_ = 0;
  ByteSize in_flight_;
  ByteSize begun_;  ///< Of this frame's reads, and what earlier frames went over by.
  bool is_in_uploader_ = false;
};

}  // namespace galley::runtime
