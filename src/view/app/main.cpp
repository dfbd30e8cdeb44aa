#include "view/app/command_line.h"

int main(int argc, char** argv) {
  return static_cast<int>(galley::view::RunCommandLine(argc, argv));
}
