// Files for tests, through the standard library so that they do not depend on the code under test.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "galley/bytes.h"

namespace galley::test {

/// A new, empty folder that goes with the object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& Path() const { return path_; }
  std::filesystem::path operator/(std::string_view relative) const { return path_ / relative; }

 private:
  std::filesystem::path path_;
};

Bytes ReadBytes(const std::filesystem::path& file);
std::string ReadText(const std::filesystem::path& file);

/// Writes in place, making any missing folders.
void WriteBytes(const std::filesystem::path& file, ByteSpan bytes);
void WriteText(const std::filesystem::path& file, std::string_view text);

/// In the checkout.
std::filesystem::path TestsFolder();

/// The corpus of real files, if this machine has it. A test that needs it calls GTEST_SKIP otherwise.
std::optional<std::filesystem::path> Corpus();

}  // namespace galley::test
