#include "pipeline/store/write_turns.h"

#include <chrono>
#include <thread>

#include "base/try.h"

namespace galley {
namespace {

Status AwaitLock(LockFile& file) {
  using namespace std::chrono_literals;
  const auto give_up = std::chrono::steady_clock::now() + 60s;
  for (; std::chrono::steady_clock::now() < give_up; std::this_thread::sleep_for(200us)) {
    GALLEY_ASSIGN(const bool is_taken, file.TryLock(LockMode::kExclusive));
    if (is_taken) return {};
  }
  return Error{ErrorCode::kSystem, "another galley has been writing to the store for a minute",
               "if that process is suspended, resume it or stop it"};
}

struct Unlocker {
  void operator()(LockFile* file) const { file->Unlock(); }
};

}  // namespace

Result<WriteTurns> WriteTurns::Open(const DiskPath& folder) {
  WriteTurns turns;
  GALLEY_ASSIGN(turns.next_, LockFile::Open(folder / "next"));
  GALLEY_ASSIGN(turns.writing_, LockFile::Open(folder / "writing"));
  return turns;
}

Status WriteTurns::Take(const std::function<Status()>& write) {
  GALLEY_TRY(AwaitLock(*next_));
  const Status has_turn = AwaitLock(*writing_);
  next_->Unlock();
  GALLEY_TRY(has_turn);
  const std::unique_ptr<LockFile, Unlocker> turn(writing_.get());
  return write();
}

}  // namespace galley
