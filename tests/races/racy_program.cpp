// Has a data race on purpose, for the test of fail_on_race.sh.
#include <atomic>
#include <thread>

int main() {
  static volatile int shared = 0;
  // A relaxed flag puts the two writes in order without synchronising them.
  std::atomic<bool> has_written = false;
  std::thread other([&] {
    shared = 1;
    has_written.store(true, std::memory_order_relaxed);
  });
  while (!has_written.load(std::memory_order_relaxed)) std::this_thread::yield();
  shared = 2;
  other.join();
  return shared == 2 ? 0 : 1;
}
