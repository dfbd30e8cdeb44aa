// Reloads a game's own code: a shared library that is rebuilt while the game runs. Part of galley::runtime.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string_view>

#include "galley/result.h"

/// Goes before each definition that the host looks for in the library.
#ifdef _WIN32
#define GALLEY_MODULE_EXPORT extern "C" __declspec(dllexport)
#else
#define GALLEY_MODULE_EXPORT extern "C"
#endif

namespace galley {

/// The library exports one, as `GALLEY_MODULE_EXPORT const galley::GameModule galley_module`. It must leave
/// no pointer to its own code or static data with the host.
struct GameModule {
  static constexpr std::uint32_t kVersion = 1;
  std::uint32_t version = kVersion;

  /// Gets what the old code saved, or nothing the first time. Returning false keeps the old code running.
  bool (*start)(void* host, const void* state, std::size_t size) = nullptr;

  /// Returns the state's size, and writes it if it fits `capacity`. May be null.
  std::size_t (*save)(void* host, void* state, std::size_t capacity) = nullptr;

  /// Called once the new code has started, and at the end. May be null.
  void (*stop)(void* host) = nullptr;
};

/// One thread at a time, and none may be in the module's code during Update.
class ModuleReloader {
 public:
  /// Loads a copy of the library, so that the build may replace it. A new file is left for `settle` after its
  /// last change, in case the linker is still writing.
  static Result<ModuleReloader> Open(std::string_view path, void* host,
                                     std::chrono::milliseconds settle = std::chrono::milliseconds(100));

  ModuleReloader(ModuleReloader&& other) noexcept;
  ModuleReloader& operator=(ModuleReloader&& other) noexcept;
  ~ModuleReloader();

  /// True if new code has taken over. A build that will not load or start is an error once, and the old code
  /// stays.
  Result<bool> Update();

  /// An exported function of the present code, or null. Find it again after a reload.
  template <typename Function>
  Function* Find(const char* name) const {
    return reinterpret_cast<Function*>(FindSymbol(name));
  }

 private:
  struct State;
  explicit ModuleReloader(std::unique_ptr<State> state);
  void* FindSymbol(const char* name) const;

  std::unique_ptr<State> state_;
};

}  // namespace galley
