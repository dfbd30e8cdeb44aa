// A project of built-in kinds, cooked and loaded through the public headers alone.
#pragma once

#include <gmock/gmock.h>

#include <map>

#include "galley/asset_manager.h"
#include "galley/import_coordinator.h"
#include "galley/level_view.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {

using JobCounts = std::map<std::string, int>;

class GameProject : public testing::Test, ImportObserver {
 protected:
  void Write(std::string_view path, std::string_view text) const { WriteText(folder / path, text); }
  void CopyFromCorpus(const std::filesystem::path& source) const;

  /// Returns the jobs that ran, and starts the game anew on the result. Throws if anything fails.
  JobCounts Cook(unsigned threads = 2);

  template <typename View>
  Handle<View> Load(std::string_view name) {
    return Ok(game->Load<View>(SpeltName(name)));
  }

  /// The lines of an actor whose id is `number`.
  static std::string ActorText(unsigned number, std::string_view lines);
  static ActorId IdOfActor(unsigned number);

  TempFolder folder;
  std::unique_ptr<AssetManager> game;

 private:
  void OnFinished(const ImportEvent& event) override;

  JobCounts jobs_;
};

/// Every prefix of `bytes` is refused, and any one changed byte is refused or safe for `use`.
template <typename View>
void ExpectDamageIsSafe(ByteSpan bytes, const auto& use) {
  for (std::size_t size = 0; size < bytes.size(); ++size)
    ASSERT_FALSE(View::Open(Bytes(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size)))) << size;
  Bytes changed(bytes.begin(), bytes.end());
  for (std::uint8_t& byte : changed) {
    for (const unsigned flip : {0x01U, 0x80U}) {
      byte ^= flip;
      if (const Result<View> view = View::Open(changed)) use(*view);
      byte ^= flip;
    }
  }
}

}  // namespace galley::test
