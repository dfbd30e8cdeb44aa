// Joins the targets to libFuzzer, which passes over flags that start with two dashes.
//
//   galley-fuzz --list
//   galley-fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's flags] [FOLDER or INPUT...]
#include <iostream>

#include "fuzz/targets/target.h"
#include "support/disk.h"

namespace {

galley::fuzz::Target chosen;

std::string FlagOf(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return std::string(argument.substr(flag.size()));
  }
  return {};
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  const std::string name = FlagOf(arguments, "--target=");
  for (const galley::fuzz::Target& target : galley::fuzz::AllTargets()) {
    if (name.empty()) std::cout << target.name << '\n';
    if (target.name == name) chosen = target;
  }
  if (!chosen.run) std::exit(name.empty() ? 0 : 2);

  if (const std::filesystem::path folder = FlagOf(arguments, "--seeds="); !folder.empty()) {
    int number = 0;
    for (const galley::Bytes& seed : chosen.seeds())
      galley::test::WriteBytes(folder / ("seed-" + std::to_string(++number)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({data, size});
  return 0;
}
