// The runtime in C99, for engines in other languages. Link galley::c. The manual is docs/c-api.md.
//
// Each call has the same contract as the C++ call that it stands for, in asset_manager.h or asset_handle.h.
// No pointer may be null unless its comment says so.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Counts the versions of this interface, for `#if`. The first release does not define it, and counts as 1.
#define GALLEY_API_VERSION 2

/// Returns the `GALLEY_API_VERSION` of the library, which must be at least that of the header.
uint32_t galley_api_version(void);

// Errors and plain data.

/// The outcome of a call. The failures mean the same as those of `galley::ErrorCode` in result.h. Later
/// versions may add values to any enum, but never renumber them.
typedef enum galley_status {
  GALLEY_OK,
  GALLEY_INVALID,
  GALLEY_UNSUPPORTED,
  GALLEY_NOT_FOUND,
  GALLEY_EXISTS,
  GALLEY_BUSY,  ///< Try again later. For example, the asset is still loading.
  GALLEY_SYSTEM,
  GALLEY_CANCELLED,
  GALLEY_NOT_INSTALLED  ///< The asset is in a pak group that this installation does not have.
} galley_status;

/// Describe the last failure on this thread: what went wrong, and what to do about it. The text is never
/// null. galley owns it, and it stays valid until another call fails on this thread.
const char* galley_error_message(void);
const char* galley_error_help(void);

/// UTF-8 text, which need not end in a zero. Text that galley returns points into an asset's data, and stays
/// valid as long as that does.
typedef struct galley_text {
  const char* data;
  size_t size;
} galley_text;

/// A range of bytes. The struct does not own them.
typedef struct galley_bytes {
  const uint8_t* data;
  size_t size;
} galley_bytes;

/// An asset's or an actor's UUID.
typedef struct galley_id {
  uint8_t bytes[16];
} galley_id;

/// The value of an index or a reference slot that is absent.
#define GALLEY_NONE UINT32_MAX

/// The part of a struct that only galley reads. Copy it with the struct, and do not change it.
typedef struct galley_private {
  uint64_t words[40];
} galley_private;

/// The part of an asset's cooked bytes that is in memory. It does not own them.
typedef struct galley_data {
  galley_bytes head;  ///< The whole asset, or only its first slice if it has mips or levels of detail.
  galley_private inner;
} galley_data;

/// Wraps the bytes of a whole asset that the game has read itself, so that a view can open them.
galley_data galley_data_of(galley_bytes whole);

// The manager.

/// Owns the assets in memory. It is safe on any thread.
typedef struct galley_manager galley_manager;

/// One request for an asset. It is plain data that goes stale when it is released, so using or releasing it
/// again is harmless. A struct of all zeros is stale too.
typedef struct galley_asset {
  uint32_t index;
  uint32_t generation;
} galley_asset;

/// What has happened to an asset. `galley::AssetEvent` in stream_options.h explains each value.
typedef enum galley_event {
  GALLEY_EVENT_READY,
  GALLEY_EVENT_RELOADED,
  GALLEY_EVENT_DETAIL_CHANGED,
  GALLEY_EVENT_DEPENDENCY_RELOADED,
  GALLEY_EVENT_UPDATE_FAILED,
  GALLEY_EVENT_FAILED,
  GALLEY_EVENT_SKIPPED
} galley_event;

/// A memory budget that all assets of some kinds share.
typedef struct galley_pool {
  const char* const* kinds;  ///< The names of the kinds, such as "texture".
  uint32_t kind_count;
  uint64_t budget_bytes;
} galley_pool;

/// The asset that `prepare_upload` is to prepare. Its name and kind are valid only during that call.
typedef struct galley_upload_source {
  galley_id id;
  galley_text name;
  galley_text kind;
  galley_data data;
  uint64_t previous;  ///< The upload of the same version at another level of detail, or zero.
} galley_upload_source;

/// Configures a manager. Fill it with `galley_options_init` first. `galley::RuntimeOptions` in
/// asset_manager.h explains the numbers. `galley_create` copies what it needs, so only `context` must outlive
/// that call.
typedef struct galley_options {
  size_t struct_size;  ///< Tells galley which fields the game knows, so that later versions can add more.
  const galley_pool* pools;
  uint32_t pool_count;
  uint64_t budget_bytes;  ///< The budget shared by all kinds that no pool names.
  uint64_t frame_bytes;
  uint32_t frame_microseconds;
  uint32_t frames_in_flight;
  uint32_t grace_milliseconds;
  uint32_t reload_milliseconds;
  uint32_t max_assets;
  uint32_t threads;
  bool use_io_uring;

  /// Is passed to each of the functions below. Every group of them may be left null.
  void* context;

  /// Is called inside `galley_update`, for assets from `galley_request`. It is the only one of these
  /// functions that may call the manager.
  void (*on_event)(void* context, galley_asset asset, galley_event event);

  /// Supply the manager's memory, and are called on any thread. A block must be aligned to 16 bytes. Return
  /// null if there is no memory.
  void* (*allocate)(void* context, size_t size);
  void (*deallocate)(void* context, void* block, size_t size);

  /// Hands decoding to the game's job system. It must call `job(job_context)` once, soon, on any thread.
  void (*submit)(void* context, void (*job)(void* job_context), void* job_context);

  /// Take assets to the GPU. `prepare_upload` runs on background threads, and leaves `*upload` zero if the
  /// asset has nothing to upload. The other two run on the game's thread. `send_upload` is called each frame
  /// until it sets `*is_done`, and `destroy_upload` once no frame can use the upload.
  galley_status (*prepare_upload)(void* context, const galley_upload_source* source, uint64_t* upload);
  galley_status (*send_upload)(void* context, uint64_t upload, uint64_t budget_bytes, uint64_t* sent_bytes,
                               bool* is_done);
  void (*destroy_upload)(void* context, uint64_t upload);

  /// Whether to map each pak instead of reading it. If so, the game crashes when a mounted pak is overwritten
  /// in place.
  bool map_paks;
} galley_options;

/// Fills `options` with the defaults. Pass `sizeof(galley_options)` as `struct_size`.
void galley_options_init(galley_options* options, size_t struct_size);

/// Makes a manager, which the caller must pass to `galley_destroy`. `options` may be null for the defaults.
galley_status galley_create(const galley_options* options, galley_manager** manager);

/// Frees the manager and all of its assets. No frame may be in flight. Passing null does nothing.
void galley_destroy(galley_manager* manager);

/// Makes the assets at `path` available, in preference to those already mounted. It names a cook's output
/// folder such as "GameData/desktop", a folder of paks, or one pak.
galley_status galley_mount(galley_manager* manager, const char* path);

/// Names one mount. Zero names none.
typedef struct galley_mount_id {
  uint32_t number;
} galley_mount_id;

/// Does what `galley_mount` does, and gives the mount's id. That is set after an error too, if any file was
/// mounted.
galley_status galley_mount_path(galley_manager* manager, const char* path, galley_mount_id* mount);

/// Gives the bytes of one pak from wherever the game keeps them.
typedef struct galley_pak_reader {
  void* context;
  uint64_t size;

  /// Fills all of `out`. It is called on any thread, and on several at once, and must not call the manager.
  galley_status (*read)(void* context, uint64_t offset, uint8_t* out, size_t size);

  /// Is called once, on any thread, when nothing more will be read, even if mounting failed. It may be null.
  void (*close)(void* context);
} galley_pak_reader;

/// These mount one pak or patch, which `name` stands for in messages. The first reads through the game's own
/// functions. The second needs `bytes` until the manager and its streams are destroyed. The third takes a
/// range of a file descriptor, or on Windows of a HANDLE, which the game may then close.
galley_status galley_mount_reader(galley_manager* manager, const char* name, const galley_pak_reader* reader,
                                  galley_mount_id* mount);
galley_status galley_mount_memory(galley_manager* manager, const char* name, galley_bytes bytes,
                                  galley_mount_id* mount);
galley_status galley_mount_file_range(galley_manager* manager, const char* name, intptr_t file,
                                      uint64_t offset, uint64_t size, galley_mount_id* mount);

/// Takes a mount away. An asset that is held falls back to the version beneath, or else stays until it is
/// released.
galley_status galley_unmount(galley_manager* manager, galley_mount_id mount);

/// Calls `visit` for each mount, from the first to the last. The path is valid only during that call.
void galley_list_mounts(galley_manager* manager,
                        void (*visit)(void* context, galley_mount_id mount, const char* path), void* context);

/// One asset that can be requested. Its texts are valid only during the call that it is given to.
typedef struct galley_mounted_asset {
  galley_id id;
  const char* name;
  const char* kind;
  uint64_t size;          ///< The size of its cooked bytes.
  galley_mount_id mount;  ///< The mount whose version of it a request gets.
} galley_mounted_asset;

/// Calls `visit` for each asset whose name starts with `name_prefix`, in order of name. `name_prefix` and
/// `kind` may be null for any. `visit` may call the manager.
void galley_list_assets(galley_manager* manager, const char* name_prefix, const char* kind,
                        void (*visit)(void* context, const galley_mounted_asset* asset), void* context);

/// Call this once a frame, before drawing. It puts assets that have arrived into use, starts reads and
/// uploads, and calls `on_event`. It never waits for the disk.
void galley_update(galley_manager* manager);

/// Frees every asset that nothing holds. Call it on the game's thread, with no frame in flight.
void galley_collect_all(galley_manager* manager);

/// `galley::RuntimeStats` in asset_manager.h explains these numbers.
typedef struct galley_stats {
  uint32_t assets;
  uint32_t requests;
  uint64_t memory_bytes;
  bool is_busy;
} galley_stats;

galley_stats galley_get_stats(galley_manager* manager);

// Assets.

/// Says which asset is meant: the one called `name`, or the one with `id` if `name` is null.
typedef struct galley_key {
  const char* name;
  galley_id id;
} galley_key;

/// Says how much a request wants its asset.
typedef struct galley_demand {
  float priority;    ///< A higher priority loads first. The default is 1.
  uint32_t finest;   ///< The mip or level of detail to stop at. Zero is the finest.
  bool is_optional;  ///< Whether the asset may be skipped or evicted when its pool has no room.
} galley_demand;

/// Starts streaming an asset and all that it references, and returns at once. `demand` may be null for the
/// defaults. The caller ends the request with `galley_release`.
galley_status galley_request(galley_manager* manager, galley_key key, const galley_demand* demand,
                             galley_asset* asset);

/// Loads an asset and all that it references in full detail, and blocks until they are ready. The caller ends
/// the request with `galley_release`.
galley_status galley_load(galley_manager* manager, galley_key key, galley_asset* asset);

/// Makes a new request for the asset in a reference slot of the ready asset `of`, such as a mesh's material.
/// Release it like any other. Returns GALLEY_NOT_FOUND if there is no such slot, and GALLEY_NOT_INSTALLED if
/// the reference is on demand and leads into a pak group that the player lacks.
galley_status galley_dependency(galley_manager* manager, galley_asset of, uint32_t slot, galley_asset* asset);

/// Returns the number of reference slots of a ready asset, and otherwise zero.
uint32_t galley_dependency_count(galley_manager* manager, galley_asset asset);

/// Ends a request. Its asset is freed after the grace period, unless something else holds it.
void galley_release(galley_manager* manager, galley_asset asset);

/// Blocks until the asset is ready or has failed.
galley_status galley_wait(galley_manager* manager, galley_asset asset);

/// Change the `galley_demand` of a request. If its asset was skipped, the manager tries it again.
void galley_set_priority(galley_manager* manager, galley_asset asset, float priority);
void galley_set_finest(galley_manager* manager, galley_asset asset, uint32_t finest);

/// How far a request has come. `galley::LoadState` in asset_handle.h explains each value.
typedef enum galley_state {
  GALLEY_STATE_STALE,
  GALLEY_STATE_LOADING,
  GALLEY_STATE_READY,
  GALLEY_STATE_SKIPPED,
  GALLEY_STATE_FAILED
} galley_state;

typedef struct galley_asset_info {
  galley_state state;
  uint32_t revision;  ///< Rises whenever the asset is reloaded, or gains or loses detail.
  galley_id id;
  uint64_t upload;  ///< The value that `prepare_upload` gave, or zero.
} galley_asset_info;

galley_asset_info galley_get_info(galley_manager* manager, galley_asset asset);

/// Returns the failure that says why the asset is stale, failed or skipped, why its last update failed, or
/// why its source no longer cooks. Returns GALLEY_OK if none of those is so.
galley_status galley_get_error(galley_manager* manager, galley_asset asset);

/// Copies the asset's name as snprintf would: it writes what fits in `size` bytes, ends that with a zero, and
/// returns the length of the whole name.
size_t galley_get_name(galley_manager* manager, galley_asset asset, char* buffer, size_t size);

/// Gives the asset's cooked bytes, which the functions of galley_views.h read. Returns GALLEY_BUSY while the
/// asset is loading. Fails if the asset is not of `kind`, which may be null to accept any. The bytes stay
/// valid while the asset is held and its revision is unchanged, and after that for the frames in flight.
galley_status galley_get_data(galley_manager* manager, galley_asset asset, const char* kind,
                              galley_data* data);

// Streams read an asset that is too long to load, such as music, in pieces. Use a stream on one thread at a
// time. Opening and reading may wait for the disk.

typedef struct galley_stream galley_stream;

/// Opens a stream, which the caller must pass to `galley_stream_close`.
galley_status galley_stream_open(galley_manager* manager, galley_key key, galley_stream** stream);
uint64_t galley_stream_size(const galley_stream* stream);

/// Fills `out` with `size` bytes from `offset`. Fails if that range goes past the end of the asset.
galley_status galley_stream_read(galley_stream* stream, uint64_t offset, uint8_t* out, size_t size);
void galley_stream_close(galley_stream* stream);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming, modernize-use-using)
