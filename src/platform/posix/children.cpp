#include "platform/posix/children.h"

#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

namespace galley::posix {

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

ProcessEnd Reap(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFSIGNALED(status))
    return {ProcessEnd::Cause::kExited, "exit code " + std::to_string(WEXITSTATUS(status)),
            WEXITSTATUS(status)};
  const int signal = WTERMSIG(status);
  const bool outside = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
  return {outside ? ProcessEnd::Cause::kKilled : ProcessEnd::Cause::kCrashed, strsignal(signal)};
}

}  // namespace galley::posix
