#include "cli/command.h"
#include "platform/system.h"

int main(int argc, char** argv) {
  galley::PrepareStandardStreams();
  return static_cast<int>(galley::cli::RunCommandLine(argc, argv));
}
