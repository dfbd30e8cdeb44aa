// The types with which a game says which asset it wants, and how much it wants it.
#pragma once

#include <cstdint>
#include <string_view>
#include <version>
#ifdef __cpp_lib_source_location
#include <source_location>
#endif

#include "galley/asset_id.h"

namespace galley {

class AssetHandle;

/// Says which asset is meant, by its id or by its name. A key does not own the text of a name, so pass it to
/// a call and do not keep it.
struct AssetKey {
  // NOLINTBEGIN(google-explicit-constructor): each is just another way to say which asset.
  AssetKey(AssetId by_id) : id(by_id), is_id(true) {}
  AssetKey(AssetName by_name) : name(by_name) {}
  AssetKey(SpeltName by_name) : name(by_name), text(by_name.text) {}
  // NOLINTEND(google-explicit-constructor)

  AssetId id;
  AssetName name;
  std::string_view text;  ///< The name's text, if it is known. Only error messages use it.
  bool is_id = false;
};

/// A request with a higher weight loads first. When memory is short, assets get detail in proportion to their
/// weights: four times the weight earns a texture one more mip.
struct StreamPriority {
  float weight = 1;
};

/// The index of a mip or of a mesh's level of detail. Zero is the finest.
struct DetailLevel {
  std::uint32_t index = 0;
};

/// Says what happens to an asset when its pool is full.
enum class Need : std::uint8_t {
  kRequired,  ///< The asset waits for room, and is never evicted while it is held.
  kOptional,  ///< The asset is skipped if there is no room, and is evicted to make room for a required one.
};

/// What a callback is told about its asset.
enum class AssetEvent : std::uint8_t {
  kReady,               ///< The asset has become usable.
  kReloaded,            ///< A newly cooked or mounted version has replaced the old one.
  kDetailChanged,       ///< The asset has gained or lost mips or levels of detail.
  kDependencyReloaded,  ///< An asset that it references, directly or not, was reloaded.
  kUpdateFailed,        ///< A reload or more detail could not be loaded. The asset stays as it was.
  kFailed,              ///< The asset could not be loaded.
  kSkipped,             ///< The asset is optional, and was skipped or evicted.
};

/// A function that is told of changes to an asset. It runs inside `AssetManager::Update`, on that thread, and
/// may call the manager. `context` must stay valid until the request ends.
struct AssetCallback {
  void (*function)(void* context, const AssetHandle& asset, AssetEvent event) = nullptr;
  void* context = nullptr;
};

/// The options of one request. All but the callback also apply to the assets that this one references. If
/// several requests reach one asset, it gets the highest priority, the finest detail and the greatest need
/// among them.
struct StreamOptions {
  StreamPriority priority;
  DetailLevel finest;  ///< Detail finer than this level is not loaded.
  Need need = Need::kRequired;
  AssetCallback callback;
};

/// The place in the game's code that made a request. `AssetManager::LeakReport` prints it.
struct CallSite {
  const char* file = "the game";
  std::uint32_t line = 0;

#ifdef __cpp_lib_source_location
  static CallSite Here(std::source_location place = std::source_location::current()) {
    return {place.file_name(), place.line()};
  }
#else
  static CallSite Here() {
    return {};
  }
#endif
};

}  // namespace galley
