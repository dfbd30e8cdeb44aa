// The runtime in C99, for engines in other languages. Link galley::c. docs/c-api.md is its manual, and each
// call keeps the contract of the C++ one that it stands for.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Errors and plain data.

/// Later versions may add values to any enum, and never renumber them.
typedef enum galley_status {
  GALLEY_OK,
  GALLEY_INVALID,
  GALLEY_UNSUPPORTED,
  GALLEY_NOT_FOUND,
  GALLEY_EXISTS,
  GALLEY_BUSY,  ///< Such as an asset that is still loading.
  GALLEY_SYSTEM,
  GALLEY_CANCELLED,
  GALLEY_NOT_INSTALLED  ///< The asset is in a pak group that this installation does not have.
} galley_status;

/// Of the last call on this thread that did not return GALLEY_OK. Never null, and good until the next such.
const char* galley_error_message(void);
const char* galley_error_help(void);

/// UTF-8 that lasts as long as the asset's data. No zero need follow it.
typedef struct galley_text {
  const char* data;
  size_t size;
} galley_text;

typedef struct galley_bytes {
  const uint8_t* data;
  size_t size;
} galley_bytes;

typedef struct galley_id {
  uint8_t bytes[16];
} galley_id;

/// Stands for an index or a slot that is not there.
#define GALLEY_NONE UINT32_MAX

/// galley's own part of a struct. It may be copied.
typedef struct galley_private {
  uint64_t words[40];
} galley_private;

/// An asset's cooked bytes, as far as they are in memory.
typedef struct galley_data {
  galley_bytes head;  ///< All of them, unless it has levels of detail.
  galley_private inner;
} galley_data;

/// For the bytes of a whole asset that the game has read itself.
galley_data galley_data_of(galley_bytes whole);

// The manager.

typedef struct galley_manager galley_manager;

/// One request for an asset. It is plain data, and goes stale when it is released, so using or releasing it
/// again is harmless. All zeros is stale too.
typedef struct galley_asset {
  uint32_t index;
  uint32_t generation;
} galley_asset;

typedef enum galley_event {
  GALLEY_EVENT_READY,
  GALLEY_EVENT_RELOADED,
  GALLEY_EVENT_DETAIL_CHANGED,
  GALLEY_EVENT_DEPENDENCY_RELOADED,
  GALLEY_EVENT_UPDATE_FAILED,
  GALLEY_EVENT_FAILED,
  GALLEY_EVENT_SKIPPED
} galley_event;

typedef struct galley_pool {
  const char* const* kinds;  ///< Such as "texture".
  uint32_t kind_count;
  uint64_t budget_bytes;
} galley_pool;

typedef struct galley_upload_source {
  galley_id id;
  galley_text name;
  galley_text kind;
  galley_data data;
  uint64_t previous;  ///< The upload of the same version at another level of detail, or zero.
} galley_upload_source;

/// Start from galley_options_init. Nothing that it points to need last, but `context`.
typedef struct galley_options {
  size_t struct_size;  ///< Lets later versions add fields.
  const galley_pool* pools;
  uint32_t pool_count;
  uint64_t budget_bytes;  ///< For every kind in no pool.
  uint64_t frame_bytes;
  uint32_t frame_microseconds;
  uint32_t frames_in_flight;
  uint32_t grace_milliseconds;
  uint32_t reload_milliseconds;
  uint32_t max_assets;
  uint32_t threads;
  bool use_io_uring;

  /// For all the functions below, each group of which is optional.
  void* context;

  /// Called in galley_update, for assets from galley_request. It alone may call the manager.
  void (*on_event)(void* context, galley_asset asset, galley_event event);

  /// On any thread. Blocks are aligned to 16, and null means no memory.
  void* (*allocate)(void* context, size_t size);
  void (*deallocate)(void* context, void* block, size_t size);

  /// Must call `job(job_context)` once, soon, on any thread.
  void (*submit)(void* context, void (*job)(void* job_context), void* job_context);

  /// The first runs on workers, and leaves `*upload` zero if there is nothing to upload. The others run on
  /// the game's thread: the second each frame until it sets `*is_done`, the third once no frame can use it.
  galley_status (*prepare_upload)(void* context, const galley_upload_source* source, uint64_t* upload);
  galley_status (*send_upload)(void* context, uint64_t upload, uint64_t budget_bytes, uint64_t* sent_bytes,
                               bool* is_done);
  void (*destroy_upload)(void* context, uint64_t upload);

  /// Maps each pak instead of reading it. The game then crashes if a mounted pak is overwritten in place.
  bool map_paks;
} galley_options;

/// Fills in the defaults. `struct_size` is `sizeof(galley_options)`.
void galley_options_init(galley_options* options, size_t struct_size);

/// `options` may be null.
galley_status galley_create(const galley_options* options, galley_manager** manager);

/// Releases all its assets. No frame may be in flight. Null is harmless.
void galley_destroy(galley_manager* manager);

/// A cook's output such as "GameData/desktop", a folder of paks, or one pak.
galley_status galley_mount(galley_manager* manager, const char* path);

/// Once a frame, before drawing.
void galley_update(galley_manager* manager);

/// Frees now all that nothing holds. On the game's thread, with no frame in flight.
void galley_collect_all(galley_manager* manager);

typedef struct galley_stats {
  uint32_t assets;
  uint32_t requests;
  uint64_t memory_bytes;
  bool is_busy;
} galley_stats;

galley_stats galley_get_stats(galley_manager* manager);

// Assets.

/// Which asset: by its name, or by its id if `name` is null.
typedef struct galley_key {
  const char* name;
  galley_id id;
} galley_key;

typedef struct galley_demand {
  float priority;    ///< Higher loads first. 1 is usual.
  uint32_t finest;   ///< The mip or level of detail to stop at. Zero is the finest.
  bool is_optional;  ///< Skipped or evicted where there is no room.
} galley_demand;

/// Starts streaming an asset and all that it references. `demand` may be null.
galley_status galley_request(galley_manager* manager, galley_key key, const galley_demand* demand,
                             galley_asset* asset);

/// Returns with it in full detail.
galley_status galley_load(galley_manager* manager, galley_key key, galley_asset* asset);

/// What a reference slot of a ready asset resolves to, such as a mesh's material. Release it like any other.
/// GALLEY_NOT_INSTALLED if the reference is on demand, and leads into a pak group that the player lacks.
galley_status galley_dependency(galley_manager* manager, galley_asset of, uint32_t slot, galley_asset* asset);
uint32_t galley_dependency_count(galley_manager* manager, galley_asset asset);

void galley_release(galley_manager* manager, galley_asset asset);
galley_status galley_wait(galley_manager* manager, galley_asset asset);
void galley_set_priority(galley_manager* manager, galley_asset asset, float priority);
void galley_set_finest(galley_manager* manager, galley_asset asset, uint32_t finest);

typedef enum galley_state {
  GALLEY_STATE_STALE,
  GALLEY_STATE_LOADING,
  GALLEY_STATE_READY,
  GALLEY_STATE_SKIPPED,
  GALLEY_STATE_FAILED
} galley_state;

typedef struct galley_asset_info {
  galley_state state;
  uint32_t revision;  ///< Rises with each reload, and each change in detail.
  galley_id id;
  uint64_t upload;  ///< What `prepare_upload` gave, or zero.
} galley_asset_info;

galley_asset_info galley_get_info(galley_manager* manager, galley_asset asset);

/// Why it is stale, failed or skipped, why its last update failed, or why its source now fails to cook.
galley_status galley_get_error(galley_manager* manager, galley_asset asset);

/// As snprintf: writes what fits, with a zero, and returns the whole length.
size_t galley_get_name(galley_manager* manager, galley_asset asset, char* buffer, size_t size);

/// GALLEY_BUSY until it is ready. `kind` may be null for any. The bytes last while the asset is held and its
/// revision stands, and then for the frames in flight. galley_views.h reads them.
galley_status galley_get_data(galley_manager* manager, galley_asset asset, const char* kind,
                              galley_data* data);

// What is too long to load, such as music. One thread at a time.

typedef struct galley_stream galley_stream;

galley_status galley_stream_open(galley_manager* manager, galley_key key, galley_stream** stream);
uint64_t galley_stream_size(const galley_stream* stream);
galley_status galley_stream_read(galley_stream* stream, uint64_t offset, uint8_t* out, size_t size);
void galley_stream_close(galley_stream* stream);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming, modernize-use-using)
