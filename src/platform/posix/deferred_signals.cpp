#include "platform/posix/deferred_signals.h"

#include <atomic>

namespace galley::posix {
namespace {

std::atomic<int> deferred_signal = 0;

void DeferSignal(int number) {
  deferred_signal = number;
}

}  // namespace

DeferredSignals::DeferredSignals() {
  struct sigaction action {};
  action.sa_handler = DeferSignal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &earlier_[i]);
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &earlier_[i], nullptr);
  if (const int number = deferred_signal.exchange(0); number != 0) (void)std::raise(number);
}

}  // namespace galley::posix
