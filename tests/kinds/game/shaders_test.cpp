#include <fmt/core.h>

#include <set>

#include "galley/material_view.h"
#include "galley/pipeline_view.h"
#include "kinds/game/game_project.h"
#include "support/heap_calls.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kPlainVertex =
    "#version 450\n#pragma variant SKINNED 0 1\nvoid main() { gl_Position = vec4(SKINNED); }";

/// Writes `colour` after `head`.
std::string Fragment(std::string_view head, std::string_view colour) {
  return fmt::format("#version 450\n{}\nlayout(location = 0) out vec4 c;\nvoid main() {{ c = vec4({}); }}\n",
                     head, colour);
}

/// Whether the code holds that number as a constant.
bool Holds(const ShaderVariant& variant, float number) {
  return AsText(variant.Code())
             .find(std::string_view(reinterpret_cast<const char*>(&number), sizeof(number))) !=
         std::string_view::npos;
}

std::vector<std::string> CookedVariants(const VariantList& list) {
  std::vector<std::string> all(list.Count());
  for (std::uint32_t i = 0; i < list.Count(); ++i) {
    for (std::uint32_t keyword = 0; keyword < list.KeywordCount(); ++keyword)
      all[i] += list.ValueIn(list.KeyAt(i), keyword);
  }
  return all;
}

class Shaders : public GameProject {
 protected:
  ShaderView Shader(std::string_view name) { return Ok(held_.emplace_back(Load<ShaderView>(name)).Get()); }

  void ExpectCookFails(const std::string& words) {
    EXPECT_THAT([&] { Cook(); }, ThrowsMessage<std::runtime_error>(HasSubstr(words)));
  }

 private:
  std::vector<Handle<ShaderView>> held_;
};

TEST_F(Shaders, EachVariantIsCompiledWithItsOwnValuesAndFoundWithoutAllocating) {
  Write("a.frag", Fragment("#pragma variant A 10 20 30\n#pragma variant B 1 2", "A + B + 0.5"));
  Cook();
  const ShaderView shader = Shader("a.frag");
  const std::size_t calls = HeapCalls();
  const std::array found = {
      shader.Find(""), shader.Find("B=2"), shader.Find("B=2, A=30,OF_ANOTHER_STAGE=1"),
      shader.Find(shader.Variants().KeyOf("A=20", shader.Variants().KeyOf("B=2").value()).value()),
      shader.Find("A=40,B=2")};
  EXPECT_EQ(HeapCalls(), calls);
  const std::array expected = {11.5F, 12.5F, 32.5F, 22.5F, 11.5F};
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_TRUE(Holds(found[i], expected[i])) << i;
    EXPECT_EQ(found[i].IsFallback(), i == 4);
  }
}

TEST_F(Shaders, RulesExcludeAndCollapse) {
  Write("a.frag", Fragment("#pragma variant_collapse B=0 C\n#pragma variant A 0 1 2\n#pragma variant B 0 "
                           "1\n#pragma variant C 0 1\n"
                           "#pragma variant_collapse A=2 B\n#pragma variant_exclude A!=0 C=1",
                           "100.5 * A + 10 * B + C"));
  Cook();
  const ShaderView shader = Shader("a.frag");
  EXPECT_THAT(CookedVariants(shader.Variants()), ElementsAre("000", "100", "200", "010", "110", "011"));
  // The second rule makes the first one hold, and then the exclusion does not.
  EXPECT_TRUE(Holds(shader.Find("A=2,B=1,C=1"), 201));
  EXPECT_FALSE(shader.Find("A=2,B=1,C=1").IsFallback());
  EXPECT_TRUE(shader.Find("A=1,B=1,C=1").IsFallback());
}

TEST_F(Shaders, NamedValuesCanBeComparedOrPasted) {
  Write("a.frag", Fragment("#pragma variant Q LOW MID HIGH\n#pragma variant F floor ceil\n#if Q >= "
                           "MID\n#define K 7.5\n#else\n#define K 3.5\n#endif",
                           "F(K) + 0.25"));
  Cook();
  const ShaderView shader = Shader("a.frag");
  EXPECT_TRUE(Holds(shader.Find("Q=LOW"), 3.25F));
  EXPECT_TRUE(Holds(shader.Find("Q=HIGH,F=ceil"), 8.25F));
}

TEST_F(Shaders, AnIfNeverComparesNamesWrongly) {
  const auto choosing = [](std::string_view head, std::string_view condition) {
    return Fragment(fmt::format("{}\n#if {}\n#define K 7.5\n#else\n#define K 3.5\n#endif", head, condition),
                    "K");
  };
  const std::string two = "#pragma variant Q LOW MID HIGH\n#pragma variant S OFF LOW HIGH";
  const std::vector<std::array<std::string, 3>> true_with = {
      {two, "S >= S_LOW", "S=LOW"},
      {two, "S", "S=HIGH"},
      {two + "\n#define SSR (Q == HIGH)", "SSR", "Q=HIGH"},
      {"#pragma variant FOG false true", "FOG", "FOG=1"}};
  for (const auto& [head, condition, keywords] : true_with) {
    Write("a.frag", choosing(head, condition));
    Cook();
    EXPECT_TRUE(Holds(Shader("a.frag").Find(""), 3.5F) && Holds(Shader("a.frag").Find(keywords), 7.5F))
        << condition;
  }
  const std::vector<std::array<std::string, 3>> refused = {
      {two, "S >= LOW", "LOW is a value of S"},
      {"#pragma variant N 0 2 AUTO", "N == AUTO", "mixes names"},
      {"#pragma variant S NONE PCF\n#if 0\n#define PCF 1\n#endif", "S == PCF", "also means something else"},
      {"#pragma variant M color normal\n#define BUMPY (M == normal)", "BUMPY", "would take for 0"}};
  for (const auto& [head, condition, words] : refused) {
    Write("a.frag", choosing(head, condition));
    ExpectCookFails(words);
  }
}

TEST_F(Shaders, TwoFilesOfTheSameTextAreEachIncludedOnce) {
  for (const std::string name : {"a", "b"}) {
    Write(name + "/all.glsl", "#pragma once\n#include \"own.glsl\"\n");
    Write(name + "/own.glsl", fmt::format("const float {} = 1.25;", name));
  }
  Write("fx/a.frag",
        Fragment("#include \"../a/all.glsl\"\n#include \"/b/all.glsl\"\n#include <a/all.glsl>", "a + b"));
  Cook();
  EXPECT_TRUE(Holds(Shader("fx/a.frag").Find(""), 2.5F));
}

TEST_F(Shaders, AnHlslStageComesFromItsEntryPointAndOnlyWhatItUsesIsBound) {
  Write("types.hlsli",
        "struct Out { float4 c : COLOR; float4 p : SV_Position; };\nTexture2D unused; Texture2D used;");
  const std::string all =
      "#include \"types.hlsli\"\nOut V(float3 p : POSITION) { return (Out)0; }\nvoid W(out Out o) { o = "
      "(Out)0; }\n"
      "float4 P(Out i) : SV_Target { return used.Load(0); }\nvoid D(float4 p : SV_Position) { discard; }";
  for (const std::string entry : {"V", "W", "P"}) {
    Write(entry + ".hlsl", all);
    Write(entry + ".hlsl.meta", "settings.entry_point = '" + entry + "'");
  }
  Cook();
  EXPECT_EQ(std::tuple(Shader("V.hlsl").Stage(), Shader("W.hlsl").Stage(), Shader("P.hlsl").Stage()),
            std::tuple(ShaderStage::kVertex, ShaderStage::kVertex, ShaderStage::kFragment));
  ASSERT_EQ(Shader("P.hlsl").Find("").BindingCount(), 1U);
  EXPECT_EQ(Shader("P.hlsl").Find("").Binding(0).name, "used");
  Write("P.hlsl.meta", "settings.entry_point = 'D'");
  ExpectCookFails("does not say which stage");
}

TEST_F(Shaders, EqualTextCompilesOnceAndEqualCodeIsStoredOnce) {
  Write("a.frag", Fragment("#pragma variant UNUSED 0 1\n#pragma variant DEAD 0 1\n#pragma variant LIVE 0 "
                           "1\nfloat Never() { return DEAD; }",
                           "LIVE"));
  EXPECT_EQ(Cook(), (JobCounts{{"shader", 1}, {"shader_variant", 4}}));
  const ShaderView shader = Shader("a.frag");
  std::set<const std::uint8_t*> blobs;
  for (std::uint32_t i = 0; i < shader.Variants().Count(); ++i)
    blobs.insert(shader.VariantAt(i).Code().data());
  EXPECT_EQ(shader.Variants().Count(), 8U);
  EXPECT_EQ(blobs.size(), 2U);
}

TEST_F(Shaders, EditingAnIncludeCompilesOnlyVariantsWhoseTextChanged) {
  Write("a.frag",
        Fragment("#pragma variant FOG 0 1\n#pragma variant N 1 2 3\n#include \"lib/fog.glsl\"", "N + kFog"));
  Write("lib/fog.glsl", "#if FOG\nconst float kFog = 0.5;\n#else\nconst float kFog = 0.0;\n#endif\n");
  EXPECT_EQ(Cook()["shader_variant"], 6);
  Write("lib/fog.glsl",
        "// New lines move the rest.\n#if FOG\nconst float kMore = 0.125;\n\nconst float kFog = "
        "kMore;\n#else\n  const float kFog=0.0;\n#endif\n");
  EXPECT_EQ(Cook()["shader_variant"], 3);
  EXPECT_TRUE(Holds(Shader("a.frag").Find("FOG=1,N=2"), 2.125F));
  EXPECT_FALSE(game->Load(AID("lib/fog.glsl")));
}

TEST_F(Shaders, OnlyUsedVariantsCookAndTheManifestListsThem) {
  std::string head;
  for (int i = 0; i < 30; ++i) head += fmt::format("#pragma variant K{} 0 1\n", i);
  Write("galley.toml", "[settings]\nshader_variants = 'used'");
  Write("a.frag", Fragment(head, "K0 + 2 * K1 + 4 * K29 + 0.5"));
  Write("a.vert", kPlainVertex);
  Write("a.material", "shader = ['a.vert', 'a.frag']\nkeywords = { K29 = true, SKINNED = 1 }");
  Write("a.pipeline", "stages = { vertex = 'a.vert', fragment = 'a.frag' }\n[[variants]]\nK0 = 1\nK1 = '*'");
  EXPECT_EQ(Cook()["shader_variant"], 4 + 2);

  const auto handle = Load<MaterialView>("a.material");
  const MaterialView material = Ok(handle.Get());
  ASSERT_EQ(material.ShaderCount(), 2U);
  const auto fragment = Ok(handle.Dependency<ShaderView>(material.ShaderSlot(1)));
  EXPECT_TRUE(Holds(Ok(fragment.Get()).Find(material.Keywords()), 4.5F));
  EXPECT_TRUE(Ok(fragment.Get()).Find("K2=1").IsFallback());

  Write("a.material", "shader = 'a.frag'");
  EXPECT_EQ(Cook().count("shader_variant"), 0U);
  const AssetHandle unread = Ok(game->RequestStream(AID("a.frag")));
  const Bytes summary = unread.Summary();
  EXPECT_FALSE(unread.IsReady());
  const VariantList list = Ok(VariantList::Open(summary));
  EXPECT_EQ(list.Count(), 3U);
  EXPECT_TRUE(list.Find(list.KeyOf("K0=1,K1=1").value()));
  EXPECT_FALSE(list.Find(list.KeyOf("K29=1").value()));
}

TEST_F(Shaders, AUserFailsWhenItsKeywordGoesAndMendsWhenItReturns) {
  const std::string with_fog = Fragment("#pragma variant FOG 0 1", "FOG");
  Write("a.frag", with_fog);
  Write("a.material", "shader = 'a.frag'\nkeywords.FOG = 1");
  Cook();
  Write("a.frag", Fragment("#pragma variant FOGGY 0 1", "FOGGY"));
  ExpectCookFails(R"(a.material: unknown keyword "FOG"; did you mean "FOGGY"?)");
  Write("a.frag", Fragment("#pragma variant FOG 0 1\n#pragma variant_exclude FOG=1", "FOG"));
  ExpectCookFails("FOG=1 is excluded");
  Write("a.frag", with_fog);
  Cook();
  EXPECT_EQ(Ok(Load<MaterialView>("a.material").Get()).Keywords(), "FOG=1");
}

constexpr std::string_view kReflected = R"(#version 450
#pragma variant A 0 1
#pragma variant B 0 1
#pragma variant_collapse A=1 B
layout(constant_id = 7) const int kTaps = 3;
layout(set = 1, binding = 2) uniform samplerCube skies[4];
layout(binding = 5) uniform Lens { vec3 eye; mat4 view; float weights[2]; } lens;
layout(binding = 1) buffer Counts { uint counts[]; };
layout(push_constant) uniform Push { layout(offset = 16) ivec2 corner; } push;
layout(location = 3) in vec2 uv;
layout(location = 1) flat in uint index;
layout(location = 0) out vec4 c;
void main() { c = vec4(uv, index, kTaps + A); })";

TEST_F(Shaders, ReflectionHasNamesAndOffsetsThatTheCodeHasLost) {
  Write("a.frag", kReflected);
  Cook();
  const ShaderView shader = Shader("a.frag");
  const ShaderVariant variant = shader.Find("");
  EXPECT_EQ(shader.Stage(), ShaderStage::kFragment);
  EXPECT_EQ(shader.EntryPoint(), "main");
  EXPECT_THAT(std::string(AsText(variant.Code())), testing::Not(HasSubstr("index")));
  ASSERT_EQ(variant.BindingCount(), 3U);
  const auto place = [](const ShaderBinding& each) {
    return std::tuple(each.name, each.type, each.set, each.binding, each.count);
  };
  EXPECT_EQ(place(variant.Binding(0)), std::tuple("Counts", BindingType::kStorageBuffer, 0U, 1U, 1U));
  EXPECT_EQ(place(variant.Binding(1)), std::tuple("Lens", BindingType::kUniformBuffer, 0U, 5U, 1U));
  EXPECT_EQ(place(variant.Binding(2)), std::tuple("skies", BindingType::kCombinedImageSampler, 1U, 2U, 4U));
  EXPECT_EQ(variant.Binding(2).shape, ImageShape::kCube);

  // By std140.
  const ShaderBlock lens = variant.Binding(1).block;
  const auto all = [](const ShaderVariable& each) { return std::tuple(each.name, each.place, each.type); };
  EXPECT_EQ(lens.size, 112U);
  EXPECT_EQ(all(lens.members[1]), std::tuple("view", 16U, ShaderType{ScalarType::kFloat, 32, 4, 4}));
  EXPECT_EQ(all(lens.members[2]), std::tuple("weights", 80U, ShaderType{ScalarType::kFloat, 32, 1, 1, 2}));
  EXPECT_EQ(variant.PushConstants().size, 24U);
  EXPECT_EQ(all(variant.Inputs()[0]), std::tuple("index", 1U, ShaderType{ScalarType::kUint, 32}));
  EXPECT_EQ(all(variant.Inputs()[1]), std::tuple("uv", 3U, ShaderType{ScalarType::kFloat, 32, 2}));
  EXPECT_EQ(all(variant.Constants()[0]), std::tuple("kTaps", 7U, ShaderType{ScalarType::kInt, 32}));
}

TEST_F(Shaders, ADamagedShaderIsRefusedOrSafe) {
  Write("a.frag", kReflected);
  Cook();
  const auto handle = Load<ShaderView>("a.frag");
  ExpectDamageIsSafe<ShaderView>(Ok(handle.Data()).Head(), [](const ShaderView& shader) {
    CookedVariants(shader.Variants());
    const ShaderVariant variant = shader.Find("A=1,B=1");
    std::string all = std::string(shader.EntryPoint()).append(AsText(variant.Code()));
    std::vector<ShaderVariables> lists = {variant.Inputs(), variant.Outputs(), variant.Constants(),
                                          variant.PushConstants().members};
    for (std::uint32_t i = 0; i < variant.BindingCount(); ++i)
      lists.push_back(variant.Binding(i).block.members);
    for (const ShaderVariables& list : lists) {
      for (std::uint32_t i = 0; i < list.Count(); ++i) all += list[i].name;
    }
  });
}

TEST_F(Shaders, APipelineListsEachDistinctVariantWithItsState) {
  Write("a.vert", kPlainVertex);
  Write("a.frag", Fragment("#pragma variant A 0 1 2\n#pragma variant B 0 1\n#pragma variant_collapse A=1 "
                           "B\n#pragma variant_exclude A=2 B=1",
                           "A + B"));
  Write("a.pipeline", R"(
      stages = { fragment = "a.frag", vertex = "a.vert" }
      variants = [{ A = "*", B = [0, 1] }, { SKINNED = true }, {}]
      state = { cull = "front", samples = 4, dynamic = ["depth_bias"] }
      depth = { format = "d24s8", write = false }
      stencil = { pass = "replace", reference = 9 }
      targets = [{ format = "rgba16f", blend = "alpha", write = "ga" }, { color.op = "max" }]
      [[vertex_streams]]
      attributes = [{ location = 0, format = "float32x3" }, { location = 4, format = "unorm8x4" }])");
  Cook();
  const auto handle = Load<PipelineView>("a.pipeline");
  const auto variants_of = [](const PipelineView& list) {
    std::vector<std::string> variants;
    for (std::uint32_t i = 0; i < list.VariantCount(); ++i) variants.emplace_back(list.Variant(i));
    return variants;
  };
  const PipelineView list = Ok(handle.Get());
  EXPECT_THAT(variants_of(list), ElementsAre("A=0,B=0", "A=0,B=1", "A=1,B=0", "A=2,B=0", "SKINNED=1"));
  EXPECT_EQ(list.Stage(1), ShaderStage::kFragment);
  EXPECT_EQ(Ok(handle.Dependency(1)).Name(), "a.frag");
  const PipelineState state = list.State();
  EXPECT_EQ(std::tuple(state.cull, state.samples, state.depth_format, state.depth_write),
            std::tuple(CullMode::kFront, 4, TargetFormat::kD24S8, 0));
  EXPECT_EQ(std::tuple(state.stencil.pass, state.stencil.reference), std::tuple(StencilOp::kReplace, 9));
  EXPECT_TRUE(state.IsDynamic(DynamicState::kDepthBias) && !state.IsDynamic(DynamicState::kCull));
  EXPECT_EQ(list.Target(0).color, (BlendEquation{BlendFactor::kSrcAlpha, BlendFactor::kOneMinusSrcAlpha}));
  EXPECT_EQ(std::tuple(list.Target(0).format, list.Target(0).write_mask, list.Target(1).color.op),
            std::tuple(TargetFormat::kRgba16f, 0b1010, BlendOp::kMax));
  EXPECT_EQ(std::tuple(list.Stream(0).stride, list.Attribute(1).location, list.Attribute(1).offset),
            std::tuple(16, 4, 12));

  ExpectDamageIsSafe<PipelineView>(Ok(handle.Data()).Head(), [&](const PipelineView& damaged) {
    variants_of(damaged);
    for (std::uint32_t i = 0; i < damaged.AttributeCount(); ++i) damaged.Stream(damaged.Attribute(i).stream);
  });
}

}  // namespace
}  // namespace galley::test
