// How a game asks for an asset.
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

/// An id or a name. Text is only referred to, so a key is for passing and not for keeping.
struct AssetKey {
  // NOLINTBEGIN(google-explicit-constructor): each is just another way to say which asset.
  AssetKey(AssetId by_id) : id(by_id), is_id(true) {}
  AssetKey(AssetName by_name) : name(by_name) {}
  AssetKey(SpeltName by_name) : name(by_name), text(by_name.text) {}
  // NOLINTEND(google-explicit-constructor)

  AssetId id;
  AssetName name;
  std::string_view text;  ///< The name, for an error, if it is known.
  bool is_id = false;
};

/// Higher loads first. When memory is short, it buys detail in proportion: four times the weight is one more
/// mip.
struct StreamPriority {
  float weight = 1;
};

/// A mip or a level of detail. Zero is the finest.
struct DetailLevel {
  std::uint32_t index = 0;
};

enum class Need : std::uint8_t {
  kRequired,  ///< Waits for room, and is never evicted while it is held.
  kOptional,  ///< Skipped if there is no room, and evicted to make room for what is required.
};

enum class AssetEvent : std::uint8_t {
  kReady,
  kReloaded,
  kDetailChanged,
  kDependencyReloaded,  ///< Something that it refers to, however indirectly.
  kUpdateFailed,        ///< A reload or more detail could not be had. It stays as it was.
  kFailed,
  kSkipped,
};

/// Called in `AssetManager::Update`, and free to call the manager.
struct AssetCallback {
  void (*function)(void* context, const AssetHandle& asset, AssetEvent event) = nullptr;
  void* context = nullptr;
};

/// All but the callback also apply to what the asset refers to. Of several requests, the most demanding
/// counts.
struct StreamOptions {
  StreamPriority priority;
  DetailLevel finest;
  Need need = Need::kRequired;
  AssetCallback callback;
};

/// Where a request was made, for the leak report.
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
