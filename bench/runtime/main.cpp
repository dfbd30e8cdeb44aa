// bench-runtime make COOKED SCRATCH | read SCRATCH | stream SCRATCH
#include <iostream>

#include "runtime_bench.h"

int main(int argc, char** argv) {
  using namespace galley::bench;
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.at(0) == "make") {
      MakeData(arguments.at(1), arguments.at(2));
    } else if (arguments.at(0) == "read") {
      TimeReading(arguments.at(1));
      TimeMounting(arguments.at(1));
    } else {
      TimeStreaming(arguments.at(1));
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
