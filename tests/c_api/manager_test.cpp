#include <atomic>
#include <cstdlib>

#include "c_api/c_project.h"

namespace galley::test {
namespace {

using testing::HasSubstr;

struct Engine {
  std::vector<galley_event> events;
  std::atomic<std::int64_t> bytes = 0;
  std::atomic<int> uploads = 0;
  std::atomic<int> jobs = 0;

  static Engine& Of(void* context) { return *static_cast<Engine*>(context); }
};

class CManager : public CProject {
 protected:
  static galley_options Defaults() {
    galley_options options;
    galley_options_init(&options, sizeof(options));
    return options;
  }

  void UpdateUntil(const std::function<bool()>& is_done) const {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!is_done()) {
      if (std::chrono::steady_clock::now() > limit) throw std::runtime_error("it never happened");
      galley_update(manager);
    }
  }

  Engine engine;
};

TEST_F(CManager, AnAssetIsFoundByNameOrIdAndAReleasedOneIsHarmless) {
  Write("a.asset", "speed = 3");
  Start();
  galley_asset by_name;
  galley_asset by_id;
  Must(galley_request(manager, {"a.asset"}, nullptr, &by_name));
  Must(galley_wait(manager, by_name));
  Must(galley_load(manager, {nullptr, galley_get_info(manager, by_name).id}, &by_id));
  std::array<char, 4> name{};
  EXPECT_EQ(galley_get_name(manager, by_id, name.data(), name.size()), 7U);
  EXPECT_STREQ(name.data(), "a.a");
  EXPECT_EQ(galley_get_stats(manager).requests, 2U);

  galley_release(manager, by_name);
  galley_asset in_its_place;
  Must(galley_load(manager, {"a.asset"}, &in_its_place));
  for (const galley_asset stale : {by_name, galley_asset{}, galley_asset{UINT32_MAX, 1}}) {
    galley_release(manager, stale);
    galley_set_priority(manager, stale, 2);
    galley_data data;
    EXPECT_NE(galley_get_data(manager, stale, nullptr, &data), GALLEY_OK);
    EXPECT_NE(galley_wait(manager, stale), GALLEY_OK);
    EXPECT_NE(galley_get_error(manager, stale), GALLEY_OK);
    EXPECT_EQ(galley_get_info(manager, stale).state, GALLEY_STATE_STALE);
  }
  EXPECT_EQ(galley_get_info(manager, in_its_place).state, GALLEY_STATE_READY);
  EXPECT_EQ(galley_get_stats(manager).requests, 2U);
}

TEST_F(CManager, AnErrorSaysWhatWasWrong) {
  Write("a.asset", "speed = 3");
  Start();
  galley_asset asset;
  EXPECT_EQ(galley_load(manager, {"b.asset"}, &asset), GALLEY_NOT_FOUND);
  EXPECT_THAT(galley_error_message(), HasSubstr("b.asset"));
  Must(galley_load(manager, {"a.asset"}, &asset));
  galley_data data;
  EXPECT_EQ(galley_get_data(manager, asset, "mesh", &data), GALLEY_INVALID);
  EXPECT_THAT(galley_error_message(), HasSubstr("config"));

  galley_manager* other = nullptr;
  galley_options options = Defaults();
  options.destroy_upload = [](void*, std::uint64_t) {};
  EXPECT_EQ(galley_create(&options, &other), GALLEY_INVALID);
  EXPECT_THAT(galley_error_message(), HasSubstr("prepare_upload"));
  options = {};
  EXPECT_EQ(galley_create(&options, &other), GALLEY_INVALID);
  EXPECT_THAT(galley_error_help(), HasSubstr("galley_options_init"));
}

TEST_F(CManager, TheEnginesHooksAllocateRunUploadAndHearOfAReload) {
  galley_options options = Defaults();
  options.context = &engine;
  options.on_event = [](void* self, galley_asset, galley_event event) {
    Engine::Of(self).events.push_back(event);
  };
  options.allocate = [](void* self, std::size_t size) {
    Engine::Of(self).bytes += static_cast<std::int64_t>(size);
    return std::malloc(size);
  };
  options.deallocate = [](void* self, void* block, std::size_t size) {
    Engine::Of(self).bytes -= static_cast<std::int64_t>(size);
    std::free(block);
  };
  options.submit = [](void* self, void (*job)(void*), void* argument) {
    ++Engine::Of(self).jobs;
    job(argument);
  };
  options.prepare_upload = [](void* self, const galley_upload_source* source, std::uint64_t* upload) {
    galley_texture texture;
    const galley_status status = galley_texture_open(&source->data, &texture);
    *upload = texture.width;
    ++Engine::Of(self).uploads;
    return status;
  };
  options.send_upload = [](void*, std::uint64_t, std::uint64_t, std::uint64_t*, bool* is_done) {
    *is_done = true;
    return GALLEY_OK;
  };
  options.destroy_upload = [](void* self, std::uint64_t) { --Engine::Of(self).uploads; };
  Paint("a.tga", 8, 8);
  Start(&options);
  galley_asset asset;
  Must(galley_request(manager, {"a.tga"}, nullptr, &asset));
  UpdateUntil([&] { return engine.events.size() == 1; });
  EXPECT_EQ(galley_get_info(manager, asset).upload, 8U);
  Paint("a.tga", 16, 8);
  Cook();
  UpdateUntil([&] { return engine.events.size() == 2; });
  EXPECT_EQ(galley_get_info(manager, asset).upload, 16U);
  EXPECT_THAT(engine.events, testing::ElementsAre(GALLEY_EVENT_READY, GALLEY_EVENT_RELOADED));
  EXPECT_GT(engine.bytes, 0);
  EXPECT_GT(engine.jobs, 0);
  galley_destroy(std::exchange(manager, nullptr));
  EXPECT_EQ(engine.bytes, 0);
  EXPECT_EQ(engine.uploads, 0);
}

TEST_F(CManager, DemandAndPoolsBoundWhatIsLoaded) {
  Paint("a.tga", 252, 252);
  Write("a.asset", "speed = 3");
  const char* const kind = "config";
  const galley_pool pool{&kind, 1, 1};
  galley_options options = Defaults();
  options.pools = &pool;
  options.pool_count = 1;
  Start(&options);
  galley_asset image;
  galley_asset config;
  const galley_demand demand{1, 1, true};
  Must(galley_request(manager, {"a.tga"}, &demand, &image));
  Must(galley_request(manager, {"a.asset"}, &demand, &config));
  galley_texture texture;
  const auto first_mip = [&] {
    UpdateUntil([&] { return !galley_get_stats(manager).is_busy; });
    galley_data data;
    Must(galley_get_data(manager, image, "texture", &data));
    Must(galley_texture_open(&data, &texture));
    return texture.first_mip;
  };
  EXPECT_EQ(first_mip(), 1U);
  galley_mip mip;
  EXPECT_EQ(galley_texture_mip(&texture, 0, 0, &mip), GALLEY_BUSY);
  EXPECT_NE(galley_get_error(manager, config), GALLEY_OK);
  galley_set_finest(manager, image, 0);
  EXPECT_EQ(first_mip(), 0U);
}

TEST_F(CManager, AStreamGivesTheBytesThatALoadDoes) {
  Write("a.asset", "speed = 3");
  Start();
  galley_stream* stream = nullptr;
  Must(galley_stream_open(manager, {"a.asset"}, &stream));
  Bytes bytes(galley_stream_size(stream));
  EXPECT_EQ(galley_stream_read(stream, 0, bytes.data(), bytes.size()), GALLEY_OK);
  EXPECT_NE(galley_stream_read(stream, 1, bytes.data(), bytes.size()), GALLEY_OK);
  galley_stream_close(stream);
  const galley_bytes head = DataOf("a.asset").head;
  EXPECT_THAT(bytes, testing::ElementsAreArray(head.data, head.size));

  const galley_data own = galley_data_of({bytes.data(), bytes.size()});
  galley_value root;
  Must(galley_config_open(&own, &root));
  EXPECT_EQ(galley_value_find(root, "speed").integer, 3);
}

}  // namespace
}  // namespace galley::test
