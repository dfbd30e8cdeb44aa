// A program for the tests to start. Its first argument says what it does.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "platform/file_lock.h"
#include "platform/files.h"
#include "platform/program.h"
#include "platform/system.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace galley::test {
namespace {

using namespace std::chrono_literals;
using Arguments = std::vector<std::string>;

int Print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  return std::fflush(stdout);
}

int PrintArguments(const Arguments& arguments) {
  for (const std::string& argument : arguments) Print('[' + argument + "]\n");
  return 0;
}

int PrintVariables(const Arguments& names) {
  for (const std::string& name : names) Print(EnvironmentVariable(name.c_str()).value_or("unset") + ';');
  return 0;
}

int PrintProgram(const Arguments& names) {
  return Print(FindProgram(names[0], "GALLEY_PUPPET_TOOL").value_or(DiskPath("none")).Text());
}

int Flood(const Arguments& /*arguments*/) {
  Print(std::string(std::size_t{1} << 20U, 'x'));
  std::fputs("the end", stderr);
  return 0;
}

int Echo(const Arguments& /*arguments*/) {
  const std::unique_ptr<Channel> parent = ConnectToParent();
  if (!parent) return 2;
  while (const std::optional<Bytes> message = parent->Receive()) parent->Send(*message);
  return 0;
}

int Crash(const Arguments& /*arguments*/) {
  const std::unique_ptr<Channel> parent = ConnectToParent();
#ifdef _WIN32
  SetErrorMode(SEM_NOGPFAULTERRORBOX);
  RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, nullptr);
#endif
  std::abort();
}

int Sleep(const Arguments& /*arguments*/) {
  std::this_thread::sleep_for(60s);
  return 0;
}

/// The lock tells a test whether this process still runs.
int Hold(const Arguments& files) {
  const auto lock = FileLock::Take(DiskPath(files[0]), "the puppet");
  return lock && WriteFile(DiskPath(files[0] + ".held"), {}, WriteMode::kCreate) ? Sleep({}) : 1;
}

/// Starts a holder by the system's plainest means, so that nothing here ties its life to this one's.
int StartHolder(const Arguments& files) {
  const std::string self = ThisProgram()->Text();
#ifdef _WIN32
  _spawnl(_P_NOWAIT, self.c_str(), "puppet", "hold", ('"' + files[0] + '"').c_str(), nullptr);
#else
  if (fork() == 0) _exit(execl(self.c_str(), "puppet", "hold", files[0].c_str(), nullptr));
#endif
  for (int waits = 0; waits < 3000 && !StatFile(DiskPath(files[0] + ".held")); ++waits)
    std::this_thread::sleep_for(10ms);
  return 0;
}

/// Ends with no chance to tidy up, while RunProgram has a holder running.
int AbandonHolder(const Arguments& files) {
  ProgramCall call{*ThisProgram(), {"hold", files[0]}};
  call.is_cancelled = [&] {
    if (StatFile(DiskPath(files[0] + ".held"))) std::_Exit(0);
    return false;
  };
  return RunProgram(call) ? 1 : 2;
}

int Allocate(const Arguments& limit) {
  if (!limit.empty()) LimitOwnMemory(Mebibytes(std::stoull(limit[0])));
  for (const ByteSize size : {Mebibytes(1), Mebibytes(512)})
    Print(AllocatePages(size.bytes) != nullptr ? "yes " : "no ");
  return 0;
}

int Interrupt(const Arguments& /*arguments*/) {
  CatchInterrupts();
  if (WasInterrupted()) return 1;
#ifdef _WIN32
  GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
#else
  std::raise(SIGINT);
#endif
  for (int waits = 0; waits < 500 && !WasInterrupted(); ++waits) std::this_thread::sleep_for(10ms);
  return Print(WasInterrupted() ? "caught" : "missed");
}

int Run(const std::string& command, const Arguments& arguments) {
  const std::map<std::string, int (*)(const Arguments&)> commands = {
      {"abandon-holder", AbandonHolder},
      {"allocate", Allocate},
      {"arguments", PrintArguments},
      {"crash", Crash},
      {"echo", Echo},
      {"exit", [](const Arguments& code) { return std::stoi(code[0]); }},
      {"find", PrintProgram},
      {"flood", Flood},
      {"folder", [](const Arguments&) { return Print(RealPath(DiskPath("."))->Text()); }},
      {"hold", Hold},
      {"interrupt", Interrupt},
      {"sleep", Sleep},
      {"start-holder", StartHolder},
      {"start-holder-and-sleep", [](const Arguments& files) { return StartHolder(files) + Sleep({}); }},
      {"terminal", [](const Arguments&) { return Print(TerminalWidth() ? "yes" : "no"); }},
      {"variables", PrintVariables}};
  return commands.at(command)(arguments);
}

}  // namespace
}  // namespace galley::test

int main(int argc, char** argv) {
  galley::PrepareStandardStreams();
  return argc < 2 ? 2 : galley::test::Run(argv[1], {argv + 2, argv + argc});
}
