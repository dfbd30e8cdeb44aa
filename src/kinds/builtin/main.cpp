// galley-worker: the only program that links the large libraries of the built-in kinds.
#include <builtin_tasks.h>

#include <cstdio>

#include "worker/serve.h"

int main(int argc, char** argv) {
  std::vector<galley::WorkerTask> tasks;
  for (const auto list_tasks : galley::kWorkerTaskLists) {
    for (const galley::WorkerTask& task : list_tasks()) tasks.push_back(task);
  }
  if (const std::optional<int> exit_code = galley::ServeTasks(argc, argv, tasks)) return *exit_code;
  std::fputs("This program is started by galley, and is of no use on its own.\n", stderr);
  return 2;
}
