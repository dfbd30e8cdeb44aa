// Reloads a game's own code, from a shared library that is rebuilt while the game runs. This is part of
// galley::runtime.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string_view>

#include "galley/result.h"

/// Put this before each definition in the library that the host program looks up by name.
#ifdef _WIN32
#define GALLEY_MODULE_EXPORT extern "C" __declspec(dllexport)
#else
#define GALLEY_MODULE_EXPORT extern "C"
#endif

namespace galley {

/// The entry points of a reloadable library, which exports them as `GALLEY_MODULE_EXPORT const
/// galley::GameModule galley_module`. Each receives the `host` pointer that was given to
/// `ModuleReloader::Open`. The library is unloaded on a reload, so it must leave the host no pointer to its
/// own code or static data.
struct GameModule {
  static constexpr std::uint32_t kVersion = 1;
  std::uint32_t version = kVersion;

  /// Starts the new code with the state that the old code saved. The first time, `size` is zero. The state is
  /// valid only during the call. Return false to refuse, which keeps the old code running.
  bool (*start)(void* host, const void* state, std::size_t size) = nullptr;

  /// Returns the size of the state to hand over, and writes the state if it fits in `capacity`. It is called
  /// twice: once to learn the size, and once to write. It may be null.
  std::size_t (*save)(void* host, void* state, std::size_t capacity) = nullptr;

  /// Is called on the old code once the new code has started, and when the reloader is destroyed. It may be
  /// null.
  void (*stop)(void* host) = nullptr;
};

/// Owns a loaded library, and replaces it when its file changes. Use a reloader on one thread at a time. No
/// thread may be running the library's code during `Update`.
class ModuleReloader {
 public:
  /// Loads a copy of the library, so that a build can replace the original, and calls its `start`. A rebuilt
  /// file is loaded only once it has stayed unchanged for `settle`, in case the linker is still writing it.
  static Result<ModuleReloader> Open(std::string_view path, void* host,
                                     std::chrono::milliseconds settle = std::chrono::milliseconds(100));

  ModuleReloader(ModuleReloader&& other) noexcept;
  ModuleReloader& operator=(ModuleReloader&& other) noexcept;
  ~ModuleReloader();

  /// Checks the library's file, and loads it if it has been rebuilt. Returns true if new code has taken over.
  /// If a build cannot be loaded or refuses to start, one call returns the error and the old code keeps
  /// running.
  Result<bool> Update();

  /// Returns a function that the current code exports, or null if it has none of that name. A reload
  /// invalidates the pointer, so find it again after each one.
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
