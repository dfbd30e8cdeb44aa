// A studio's own galley. It has every command, and two more kinds.
#include "galley/main.h"

#include "modules.h"

int main(int argc, char** argv) {
  return galley::Main(argc, argv, {PaletteModule(), SkylineModule()});
}
