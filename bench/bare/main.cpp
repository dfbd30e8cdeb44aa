// bench-bare FOLDER: the least that a cold cook has to do. For each file below FOLDER it creates one sidecar
// and one output, on one thread, and reads nothing.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace {

bool Create(const std::string& path, std::size_t size) {
  static constexpr std::array<char, 512> kBytes{};
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  return file >= 0 && write(file, kBytes.data(), size) >= 0 && close(file) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  if (argc != 2) return 2;
  std::vector<std::string> sources;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(argv[1])) {
    if (entry.is_regular_file()) sources.push_back(entry.path().string());
  }
  const std::string outputs = std::string(argv[1]) + "/GameData/desktop/";
  fs::create_directories(outputs);

  for (const std::string& source : sources) {
    std::array<char, 33> name{};
    const std::size_t hash = std::hash<std::string>()(source);
    std::snprintf(name.data(), name.size(), "%016zx%016zx", hash, ~hash);
    if (Create(source + ".meta", 56) && Create(outputs + name.data(), 320)) continue;
    std::perror(source.c_str());
    return 1;
  }
}
