#include "support/disk.h"

#include <fstream>
#include <random>
#include <stdexcept>

namespace galley::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = fs::canonical(fs::temp_directory_path()) / ("galley-test-" + std::to_string(random()));
  } while (!fs::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Bytes ReadBytes(const fs::path& file) {
  Bytes bytes(fs::file_size(file));
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::runtime_error("cannot read " + file.string());
  }
  return bytes;
}

std::string ReadText(const fs::path& file) {
  return std::string(AsText(ReadBytes(file)));
}

void WriteBytes(const fs::path& file, ByteSpan bytes) {
  WriteText(file, AsText(bytes));
}

void WriteText(const fs::path& file, std::string_view text) {
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!stream.write(text.data(), std::ssize(text)).flush())
    throw std::runtime_error("cannot write " + file.string());
}

fs::path TestsFolder() {
  return GALLEY_TESTS;
}

std::optional<fs::path> Corpus() {
  if (!fs::is_directory(GALLEY_CORPUS)) return std::nullopt;
  return fs::path(GALLEY_CORPUS);
}

}  // namespace galley::test
