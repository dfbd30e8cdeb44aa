#include "c_api/manager.h"

#include <algorithm>

#include "base/try.h"

using namespace galley;
using namespace galley::c_api;

namespace {

static_assert(AreNumberedAlike(LoadState::kFailed, GALLEY_STATE_FAILED));

/// The size of galley_options in programs that were compiled against the first release.
constexpr std::size_t kFirstOptionsSize = offsetof(galley_options, map_paks);

RuntimeOptions ToRuntimeOptions(const galley_options& given) {
  RuntimeOptions options{.budget = std::min(ByteSize{given.budget_bytes}, kNoLimit),
                         .frame_bytes = {given.frame_bytes},
                         .frame_time = std::chrono::microseconds(given.frame_microseconds),
                         .frames_in_flight = given.frames_in_flight,
                         .grace = std::chrono::milliseconds(given.grace_milliseconds),
                         .reload_interval = std::chrono::milliseconds(given.reload_milliseconds),
                         .max_assets = given.max_assets,
                         .threads = given.threads,
                         .use_io_uring = given.use_io_uring,
                         .map_paks = given.map_paks};
  for (const galley_pool& pool : std::span(given.pools, given.pool_count))
    options.pools.push_back(
        {{pool.kinds, pool.kinds + pool.kind_count}, std::min(ByteSize{pool.budget_bytes}, kNoLimit)});
  return options;
}

AssetKey ToKey(const galley_key& key) {
  return key.name != nullptr ? AssetKey(SpeltName(key.name)) : AssetKey(std::bit_cast<AssetId>(key.id));
}

}  // namespace

struct galley_stream {
  std::unique_ptr<AssetStream> reader;
};

uint32_t galley_api_version() {
  return GALLEY_API_VERSION;
}

void galley_options_init(galley_options* options, size_t struct_size) {
  const RuntimeOptions usual;
  const galley_options defaults{
      .struct_size = struct_size,
      .budget_bytes = usual.budget.bytes,
      .frame_bytes = usual.frame_bytes.bytes,
      .frame_microseconds = static_cast<std::uint32_t>(usual.frame_time.count()),
      .frames_in_flight = usual.frames_in_flight,
      .grace_milliseconds = static_cast<std::uint32_t>(usual.grace.count()),
      .reload_milliseconds = static_cast<std::uint32_t>(usual.reload_interval.count()),
      .max_assets = usual.max_assets,
      .threads = usual.threads,
      .use_io_uring = usual.use_io_uring,
      .map_paks = usual.map_paks};
  std::memcpy(options, &defaults, std::min(struct_size, sizeof(defaults)));
}

galley_status galley_create(const galley_options* options, galley_manager** manager) {
  *manager = nullptr;
  galley_options chosen;
  galley_options_init(&chosen, sizeof(chosen));
  if (options != nullptr && options->struct_size != sizeof(chosen) &&
      options->struct_size != kFirstOptionsSize)
    return Failed(Invalid("galley_options is not of this version's size",
                          "start from galley_options_init, and use a library as new as the header"));
  if (options != nullptr) std::memcpy(&chosen, options, options->struct_size);
  if (const Status checked = Hooks::Check(chosen); !checked) return ToStatus(checked);
  *manager = new galley_manager(chosen, ToRuntimeOptions(chosen));
  return GALLEY_OK;
}

void galley_destroy(galley_manager* manager) {
  delete manager;
}

void galley_update(galley_manager* manager) {
  manager->assets.Update();
}

void galley_collect_all(galley_manager* manager) {
  manager->assets.CollectAll();
}

galley_stats galley_get_stats(galley_manager* manager) {
  const RuntimeStats stats = manager->assets.Stats();
  return {stats.assets, stats.requests, stats.memory.bytes, stats.is_busy};
}

galley_status galley_request(galley_manager* manager, galley_key key, const galley_demand* demand,
                             galley_asset* asset) {
  StreamOptions options;
  if (demand != nullptr)
    options = {{demand->priority}, {demand->finest}, demand->is_optional ? Need::kOptional : Need::kRequired};
  options.callback = manager->hooks.Callback();
  return manager->Hold(manager->assets.RequestStream(ToKey(key), options), asset);
}

galley_status galley_load(galley_manager* manager, galley_key key, galley_asset* asset) {
  return manager->Hold(manager->assets.Load(ToKey(key)), asset);
}

galley_status galley_dependency(galley_manager* manager, galley_asset of, uint32_t slot,
                                galley_asset* asset) {
  return manager->Hold(manager->Find(of).Dependency(slot), asset);
}

uint32_t galley_dependency_count(galley_manager* manager, galley_asset asset) {
  return manager->Find(asset).DependencyCount();
}

void galley_release(galley_manager* manager, galley_asset asset) {
  manager->Release(asset);
}

galley_status galley_wait(galley_manager* manager, galley_asset asset) {
  return ToStatus(manager->assets.Wait(manager->Find(asset)));
}

void galley_set_priority(galley_manager* manager, galley_asset asset, float priority) {
  manager->Find(asset).SetPriority({priority});
}

void galley_set_finest(galley_manager* manager, galley_asset asset, uint32_t finest) {
  manager->Find(asset).SetFinest({finest});
}

galley_asset_info galley_get_info(galley_manager* manager, galley_asset asset) {
  const AssetHandle handle = manager->Find(asset);
  return {static_cast<galley_state>(handle.State()), handle.Revision(), std::bit_cast<galley_id>(handle.Id()),
          static_cast<std::uint64_t>(handle.Upload())};
}

galley_status galley_get_error(galley_manager* manager, galley_asset asset) {
  const AssetHandle handle = manager->Find(asset);
  if (std::optional<Error> error = handle.GetError()) return Failed(*std::move(error));
  if (std::optional<std::string> text = handle.CookError()) return Failed(Invalid(*std::move(text)));
  return GALLEY_OK;
}

size_t galley_get_name(galley_manager* manager, galley_asset asset, char* buffer, size_t size) {
  const std::string name = manager->Find(asset).Name();
  if (size > 0) buffer[name.copy(buffer, size - 1)] = '\0';
  return name.size();
}

galley_status galley_get_data(galley_manager* manager, galley_asset asset, const char* kind,
                              galley_data* data) {
  const Result<SlicedBytes> bytes = manager->Find(asset).Data(kind != nullptr ? kind : "");
  *data = bytes ? ToC(*bytes) : galley_data{};
  return bytes ? GALLEY_OK : Failed(bytes.GetError());
}

galley_status galley_stream_open(galley_manager* manager, galley_key key, galley_stream** stream) {
  Result<std::unique_ptr<AssetStream>> opened = manager->assets.OpenStream(ToKey(key));
  *stream = opened ? new galley_stream{std::move(*opened)} : nullptr;
  return opened ? GALLEY_OK : Failed(opened.GetError());
}

uint64_t galley_stream_size(const galley_stream* stream) {
  return stream->reader->Size().bytes;
}

galley_status galley_stream_read(galley_stream* stream, uint64_t offset, uint8_t* out, size_t size) {
  return ToStatus(stream->reader->Read(offset, {out, size}));
}

void galley_stream_close(galley_stream* stream) {
  delete stream;
}
