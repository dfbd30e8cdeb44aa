#include <fmt/core.h>

#include <deque>

#include "base/byte_io.h"
#include "galley/vulkan_pipelines.h"
#include "support/heap_calls.h"
#include "vulkan/gpu_game.h"

namespace galley::test {
namespace {

using testing::HasSubstr;
using vulkan::PipelineSetId;

/// Runs nothing until it is told to.
class HeldJobs final : public JobSystem {
 public:
  void Submit(void (*job)(void*), void* context) override { jobs_.emplace_back(job, context); }

  void RunAll() {
    for (; !jobs_.empty(); jobs_.pop_front()) jobs_.front().first(jobs_.front().second);
  }

 private:
  std::deque<std::pair<void (*)(void*), void*>> jobs_;
};

std::string Compute(std::string_view value, std::string_view more = "") {
  return fmt::format(
      "#version 450\n#pragma variant A 1 2 3\n#pragma variant UNUSED 0 1\n{}\n"
      "layout(binding = 3) buffer Out {{ uint result; }};\nvoid main() {{ result = {}; }}\n",
      more, value);
}

class Pipelines : public GpuGame {
 protected:
  void SetUp() override {
    Write("a.comp", Compute("10 * A"));
    Write("a.pipeline", "stages.compute = 'a.comp'\nvariants = { A = [1, 2], UNUSED = '*' }");
  }

  void Start(const vulkan::PipelineLibraryOptions& options = {}) {
    library = Ok(vulkan::PipelineLibrary::Create(Gpu().Lent(), options));
  }

  PipelineSetId Add(std::string_view name, vulkan::PipelineRequest request = {}) {
    request.list = Ok(game->RequestStream<PipelineView>(SpeltName(name)));
    return library->Add(std::move(request));
  }

  void OneFrame() {
    game->Update();
    library->Update();
  }

  void Settle() {
    RunUntil([&] { OneFrame(); }, [&] { return !library->IsBusy(); });
  }

  /// The game goes on with the same manager.
  void CookAgain() {
    std::unique_ptr<AssetManager> running = std::move(game);
    Cook();
    game = std::move(running);
  }

  static std::uint32_t ResultOf(const vulkan::Pipeline* pipeline) {
    if (pipeline == nullptr) throw std::runtime_error("there is no such pipeline");
    const Bytes result = ReadBack(4, [&](view::Frame& frame, VkBuffer target) {
      const VkDescriptorBufferInfo buffer{target, 0, VK_WHOLE_SIZE};
      VkDescriptorSet set = frame.MakeSet(pipeline->set_layouts[0]);
      const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,
                                       pipeline->bindings[0].binding,          0,       1,
                                       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &buffer};
      vkUpdateDescriptorSets(Gpu().Handle(), 1, &write, 0, nullptr);
      vkCmdBindPipeline(frame.Commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->pipeline);
      vkCmdBindDescriptorSets(frame.Commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1, &set,
                              0, nullptr);
      vkCmdDispatch(frame.Commands(), 1, 1, 1);
    });
    return LoadAt<std::uint32_t>(result, 0);
  }

  HeldJobs jobs;
  std::unique_ptr<vulkan::PipelineLibrary> library;
};

TEST_F(Pipelines, AreBuiltOnceEachByJobsAndNeverByALookUp) {
  Write("b.pipeline", "stages.compute = 'a.comp'\nvariants.A = 2");
  Cook();
  Start({.job_system = &jobs});
  const PipelineSetId a = Add("a.pipeline");
  const PipelineSetId b = Add("b.pipeline");
  RunUntil([&] { OneFrame(); }, [&] { return !game->Stats().is_busy; });
  EXPECT_EQ(library->Find(a), nullptr);
  EXPECT_EQ(library->Stats().built, 0U);
  EXPECT_TRUE(library->IsBusy());

  jobs.RunAll();
  Settle();
  const std::size_t calls = HeapCalls();
  OneFrame();
  const std::array found = {library->Find(a), library->Find(a, "A=2,UNUSED=1"), library->Find(b, "A=2"),
                            library->Find(a, "A=3")};
  EXPECT_EQ(HeapCalls(), calls);
  EXPECT_EQ(ResultOf(found[0]), 10U);
  EXPECT_EQ(ResultOf(found[1]), 20U);
  EXPECT_EQ(found[1], found[2]);
  EXPECT_EQ(found[3], nullptr);
  EXPECT_EQ(library->Find(a, "A=9"), nullptr);
  EXPECT_EQ(library->Stats().built, 2U);
}

TEST_F(Pipelines, AReloadRebuildsOnlyWhatChangedAndAFailureKeepsTheLastBuild) {
  Cook();
  Start({.threads = 2});
  const PipelineSetId set = Add("a.pipeline");
  Settle();
  const vulkan::Pipeline* old = library->Find(set, "A=2");

  Write("a.comp", Compute("VALUE", "#if A == 1\n#define VALUE 10\n#else\n#define VALUE 7\n#endif"));
  CookAgain();
  RunUntil([&] { OneFrame(); }, [&] { return library->Find(set, "A=2") != old; });
  EXPECT_EQ(ResultOf(library->Find(set, "A=2")), 7U);
  EXPECT_EQ(ResultOf(old), 20U) << "a frame in flight may still use it";
  EXPECT_EQ(library->Stats().built, 3U);

  Write("a.comp", Compute("1", "layout(binding = 3) uniform sampler2D picture;"));
  CookAgain();
  RunUntil([&] { OneFrame(); }, [&] { return library->GetError(set).has_value(); });
  EXPECT_THAT(library->GetError(set)->message, testing::ContainsRegex("a.pipeline.*both have binding 3"));
  EXPECT_EQ(ResultOf(library->Find(set, "A=2")), 7U);
}

TEST_F(Pipelines, ARequestMayBringItsOwnShaderAndKeywords) {
  Write("b.comp", Compute("100 + A"));
  Cook();
  Start();
  const PipelineSetId set = Add("a.pipeline", {.shaders = {Load<ShaderView>("b.comp")}, .keywords = "A=3"});
  Settle();
  EXPECT_EQ(ResultOf(library->Find(set)), 103U);
  library->Remove(set);
  EXPECT_EQ(library->Find(set), nullptr);
}

TEST_F(Pipelines, EveryStageAndStateBuildsAndStagesThatDoNotFitAreRefused) {
  Write("a.vert",
        "#version 450\nlayout(location = 0) in vec3 p; layout(location = 2) in uvec4 j; layout(location = 1) "
        "out vec2 uv;"
        "void main() { uv = vec2(j.xy); gl_Position = vec4(p, 1); }");
  Write("a.tesc", "#version 450\nlayout(vertices = 3) out; void main() { gl_TessLevelInner[0] = 1.0; }");
  Write("a.tese", "#version 450\nlayout(triangles) in; void main() { gl_Position = vec4(gl_TessCoord, 1); }");
  Write("a.geom",
        "#version 450\nlayout(triangles) in; layout(triangle_strip, max_vertices = 1) out; void main() { "
        "EmitVertex(); }");
  Write("v.hlsl", "cbuffer Camera { float4 eye; }; float4 main() : SV_Position { return eye; }");
  Write("p.hlsl", "cbuffer Look { float4 tint; }; float4 main() : SV_Target { return tint; }");
  Write("plain.hlsl", "float4 main() : SV_Target { return 1; }");
  Write("a.frag",
        "#version 450\nlayout(location = 1) in vec4 wide; layout(location = 0) out vec4 c; void main() { c = "
        "wide; }");
  const auto streams = [](const char* format) {
    return fmt::format(
        "\nvertex_streams = [{{ attributes = [{{ location = 0, format = 'snorm16x4' }}] }}, {{ per_instance "
        "= true, attributes = [{{ location = 2, format = '{}' }}] }}]\n",
        format);
  };
  Write("all.pipeline",
        "stages = { vertex = 'a.vert', tess_control = 'a.tesc', tess_evaluation = 'a.tese', geometry = "
        "'a.geom', fragment = 'plain.hlsl' }" +
            streams("uint8x4") +
            "depth = { format = 'd32s8', bias = 1 }\nstencil.pass = 'invert'\ntargets = [{ blend = "
            "'multiply', format = 'rgba16f' }]");
  Write("shadow.pipeline", "stages.vertex = 'a.vert'" + streams("uint16x4") + "[depth]");
  const std::map<std::string, std::pair<std::string, std::string>> refused = {
      {"type.pipeline",
       {"stages.vertex = 'a.vert'" + streams("unorm8x4"), "j, at location 2, as another type"}},
      {"lack.pipeline", {"stages.vertex = 'a.vert'", "p, at location 0, and no attribute"}},
      {"wide.pipeline",
       {"stages = { vertex = 'a.vert', fragment = 'a.frag' }" + streams("uint8x4"), "wide, at location 1"}},
      {"blocks.pipeline", {"stages = { vertex = 'v.hlsl', fragment = 'p.hlsl' }", "Camera and Look differ"}},
      {"stage.pipeline", {"stages.compute = 'plain.hlsl'", "another stage"}}};
  for (const auto& [path, wrong] : refused) Write(path, wrong.first);
  Cook();
  Start();
  for (const char* path : {"all.pipeline", "shadow.pipeline"}) {
    const PipelineSetId set = Add(path);
    Settle();
    EXPECT_NE(library->Find(set), nullptr) << library->GetError(set).value_or(Error()).message;
  }
  for (const auto& [path, wrong] : refused) {
    const PipelineSetId set = Add(path);
    Settle();
    EXPECT_THAT(library->GetError(set).value_or(Error()).message, HasSubstr(wrong.second));
  }
}

TEST_F(Pipelines, ACacheIsSavedShippedAndRefusedIfItIsNotThisDevices) {
  const TempFolder saves;
  const std::string file = (saves / "new/pipelines.vkcache").string();
  Cook();
  Start({.cache_file = file});
  Add("a.pipeline");
  Settle();
  EXPECT_EQ(library->Stats().caches_taken + library->Stats().caches_refused.size(), 0U);
  Ok(library->SaveCache());
  library.reset();

  const Bytes saved = ReadBytes(file);
  WriteBytes(folder / "gpu.vkcache", saved);
  Cook();
  const AssetHandle shipped = Ok(game->Load(AID("gpu.vkcache")));
  Start({.cache_file = file, .shipped_caches = {Ok(shipped.Data()).Head()}});
  EXPECT_EQ(library->Stats().caches_taken, 2U);

  for (std::size_t at = 0; at < std::min<std::size_t>(saved.size(), 128); ++at) {
    Bytes changed = saved;
    changed[at] ^= 1U;
    Start({.shipped_caches = {changed, ByteSpan(saved).first(at)}});
    ASSERT_EQ(library->Stats().caches_refused.size(), 2U) << at;
    if (at == 12) {
      EXPECT_THAT(library->Stats().caches_refused[0].message, HasSubstr("another device or driver"));
    }
  }
}

}  // namespace
}  // namespace galley::test
