#include "platform/system.h"
#include "view/app/command_line.h"

int main(int argc, char** argv) {
  galley::PrepareStandardStreams();
  return static_cast<int>(galley::view::RunCommandLine(argc, argv));
}
