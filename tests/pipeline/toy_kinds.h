// Two kinds for testing the pipeline alone: "toy", and "paint", which has a placeholder and takes requests.
// A .toy or .paint source is a list of these lines. Any other line is data.
//
//   read PATH           takes that file's text as data
//   use PATH            refers to a toy
//   paint PATH TINT     refers to a paint, and requests a tint. Either PATH may be asset:ID
//   shade NAME          adds a paint as a sub-asset
//   coat PATH           refers to a paint, and passes requests on to it
//   cast PATH           adds a sub-asset cooked from that toy and those below it, and requests a tint
//   part NAME           adds a sub-asset
//   fail, fail to cook  do so
//   hold                the cook waits while the gate is shut
//   stall               the same for a cast of it
//   say TEXT            logs it, and reports half the work done
//   warn TEXT           warns
//   worker              hands the import to tests/pipeline/worker
//   ask                 as the first line, the cook adds its spare setting, which is named "spare"
//
// Toys whose names are the same up to a "~" form a set, and each cooks with the paths of the others.
#pragma once

#include <condition_variable>
#include <mutex>

#include "galley/import_coordinator.h"
#include "pipeline/config/step_table.h"

namespace galley::test {

/// What the toy steps have done, and the controls of a test over them. Safe on any thread.
class ToyBench {
 public:
  void NoteImport(std::string_view source);
  void NoteCook(std::string_view product);

  /// The text of each source imported, or product cooked, since the last call.
  std::vector<std::string> TakeImports();
  std::vector<std::string> TakeCooks();

  void ShutGate();
  void OpenGate();

  /// For a cook: returns once the gate is open or the job is cancelled.
  void PassGate(const JobContext& context);

  bool IsAnyoneHeld();

  std::uint32_t paint_version = 1;

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  std::vector<std::string> imports_;
  std::vector<std::string> cooks_;
  bool shut_ = false;
  unsigned held_ = 0;
};

void RegisterToys(ImportCoordinator& coordinator, ToyBench& bench);
void AddToys(StepTable& steps, ToyBench& bench);

}  // namespace galley::test
