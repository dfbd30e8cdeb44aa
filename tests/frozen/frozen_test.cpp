// What the first release cooked and packed opens whole. The expected values are those of its sources.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "formats/pak_view.h"
#include "fuzz/targets/seeds.h"
#include "fuzz/targets/walks.h"
#include "galley/asset_manager.h"
#include "galley/atlas_view.h"
#include "galley/audio_decoder.h"
#include "galley/bake_views.h"
#include "galley/clip_view.h"
#include "galley/environment_view.h"
#include "galley/material_view.h"
#include "galley/mesh_view.h"
#include "galley/pipeline_view.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley {
namespace {

using fuzz::Frozen;
using test::Ok;
using testing::ElementsAre;
using testing::FloatNear;

class FirstRelease : public testing::TestWithParam<const char*> {
 protected:
  FirstRelease() { Ok(assets_.Mount(Frozen(GetParam()).string())); }

  AssetManager& Assets() { return assets_; }
  AssetHandle Load(std::string_view name) { return held_.emplace_back(Ok(assets_.Load(SpeltName(name)))); }

  template <typename View>
  View Open(std::string_view name) {
    return Ok(Load(name).As<View>());
  }

 private:
  AssetManager assets_;
  std::vector<AssetHandle> held_;
};

TEST_P(FirstRelease, EveryAssetLoadsAndDecodes) {
  const Bytes file = test::ReadBytes(Frozen("cooked/desktop") / kManifestFile);
  const ManifestView manifest = Ok(ManifestView::Open(file));
  ASSERT_EQ(manifest.Count(), 34);
  for (std::size_t row = 0; row < manifest.Count(); ++row) {
    const ManifestAsset listed = manifest.At(row);
    const AssetHandle asset = Load(listed.name);
    EXPECT_EQ(asset.Id(), listed.id);
    EXPECT_NE(fuzz::WalkCooked(listed.kind, Ok(asset.Data(listed.kind))), false) << listed.name;
  }
  EXPECT_EQ(AsText(Ok(Load("sign.note").Data()).Head()), "Keep out\n");
  EXPECT_EQ(AsText(Ok(Load("start.lua").Data()).Head()), test::ReadText(Frozen("project/start.lua")));
}

TEST_P(FirstRelease, Textures) {
  const auto brick = Open<TextureView>("textures/brick.png");
  EXPECT_TRUE(brick.IsSrgb());
  EXPECT_EQ(brick.Width() * 2, brick.Height() * 3);
  EXPECT_EQ(brick.Mip(brick.MipCount() - 1).width, 1);
  EXPECT_EQ(Open<TextureView>("textures/layers.png").LayerCount(), 2);
  const ByteSpan corner = Open<TextureView>("ui/badge.png").Mip(0).bytes.last(4);
  EXPECT_THAT(Bytes(corner.begin(), corner.end()), ElementsAre(20, 20, 30, 253));
  EXPECT_NEAR(Open<EnvironmentView>("textures/sky.hdr").Irradiance({0, 1, 0})[0], std::numbers::pi, 0.05);

  const Sprite sprite = Open<AtlasView>("icons.atlas").FindSprite("a").value();
  EXPECT_EQ(std::pair(sprite.width, sprite.height), std::pair(4U, 2U));
  EXPECT_THAT(sprite.pivot, ElementsAre(0.25F, 1));
  EXPECT_THAT(sprite.border, ElementsAre(1, 0, 1, 0));
}

TEST_P(FirstRelease, Meshes) {
  EXPECT_EQ(Load("old/mound.obj").Id(), Load("hill").Id());
  const auto hill = Open<MeshView>("hill");
  EXPECT_GT(hill.LodCount(), 1);
  EXPECT_EQ(hill.Lod(0).IndexCount(), 12 * 12 * 6);
  const VertexAttribute position = hill.FindAttribute(VertexSemantic::kPosition).value();
  const std::size_t stride = hill.Stride(position.stream);
  Bytes vertices(hill.Lod(0).VertexCount() * stride);
  Ok(hill.Lod(0).DecodeVertices(position.stream, vertices));
  for (std::size_t at = 0; at < vertices.size(); at += stride) {
    const auto [x, y, z, w] = position.Read(ByteSpan(vertices).subspan(at));
    EXPECT_NEAR(y, 0.25 * std::cos(std::numbers::pi * x / 6) * std::cos(std::numbers::pi * z / 6), 0.002);
  }

  const auto flag = Open<MeshView>("models/flag.gltf");
  EXPECT_EQ(flag.MorphTarget(0).name, "billow");
  EXPECT_EQ(flag.Binding(1).inverse_bind[7], -1);
  std::array<MorphDelta, 2> deltas;
  Ok(flag.Lod(0).DecodeMorphDeltas(deltas));
  EXPECT_NEAR(deltas[1].position[2], 0.5, 0.001);
}

TEST_P(FirstRelease, Clips) {
  const AssetHandle wave = Load("models/flag.gltf#animation/Wave");
  const auto skeleton = Ok(Ok(wave.Dependency(0)).As<SkeletonView>());
  const auto clip = Ok(wave.As<ClipView>());
  std::vector<JointTransform> pose(skeleton.JointCount());
  std::array<float, 1> weights{};
  clip.Sample(skeleton, 1, pose, weights);
  const JointTransform& tip = pose.at(skeleton.FindJoint("tip").value());
  EXPECT_THAT(tip.translation, ElementsAre(0, 1, 0));
  EXPECT_NEAR(tip.rotation[2], std::sqrt(0.5), 0.002);
  EXPECT_NEAR(weights[0], 1, 0.002);
  EXPECT_NEAR(clip.RootMotion(clip.Duration()).translation[0], 4, 0.002);
}

TEST_P(FirstRelease, MaterialsShadersAndPipelines) {
  const auto wall = Open<MaterialView>("wall.material");
  EXPECT_THAT(wall.Factors().base_color, ElementsAre(1, 0.5F, 0.25F, 1));
  EXPECT_EQ(wall.FindParameter("sway").value().numbers[0], 0.125F);
  const MaterialTexture normal = wall.FindTexture("normal").value();
  EXPECT_EQ(normal.sampler.wrap_u, TextureWrap::kClamp);
  EXPECT_EQ(Load("wall.material").DependencyId(normal.reference_slot),
            Load("textures/brick_normal.png").Id());

  const auto shader = Open<ShaderView>("shaders/flat.frag");
  const ShaderVariant foggy = shader.Find(wall.Keywords());
  EXPECT_FALSE(foggy.IsFallback());
  EXPECT_TRUE(shader.Find("FOG=1,TONE=LIGHT").IsFallback());
  EXPECT_TRUE(AsText(foggy.Code()).starts_with("\x03\x02\x23\x07"));
  EXPECT_EQ(foggy.Binding(0).name, "Tint");
  EXPECT_EQ(Open<ShaderView>("shaders/flat.vert").VariantAt(0).PushConstants().size, 64);
  const Bytes summary = Load("shaders/flat.frag").Summary();
  EXPECT_EQ(Ok(VariantList::Open(summary)).Count(), 3);

  const auto pipeline = Open<PipelineView>("shaders/flat.pipeline");
  EXPECT_EQ(pipeline.VariantCount(), 2);
  EXPECT_EQ(pipeline.State().depth_bias, 1.5F);
  EXPECT_EQ(pipeline.Target(0).format, TargetFormat::kRgba16f);
  EXPECT_EQ(pipeline.Stream(0).stride, 12);
}

TEST_P(FirstRelease, ConfigsAndLevels) {
  const ConfigValue goblin = Open<ConfigView>("goblin.asset").Root();
  EXPECT_EQ(goblin["speed"].Number(), 4.5);
  EXPECT_EQ(goblin["name"].Text(), "Snaggle");
  EXPECT_EQ(goblin["drops"][0U]["count"].Integer(), 3);
  EXPECT_EQ(Load("goblin.asset").DependencyId(goblin["cry"].ReferenceSlot().value()),
            Load("sounds/vorbis.wav").Id());

  const auto field = Open<LevelView>("levels/field.level");
  EXPECT_EQ(field.ActorAt(0).name, "Ground");
  EXPECT_EQ(field.LightAt(0).intensity, 2.5F);
  EXPECT_EQ(field.Properties()["gravity"].Number(), 9.5);
  const Actor post = Open<LevelView>("levels/field.level#level/tile_1_0").ActorAt(0);
  EXPECT_THAT(post.transform.translation, ElementsAre(20, 0.5F, 2.5F));
  EXPECT_EQ(post.properties["health"].Integer(), 20);
}

TEST_P(FirstRelease, Bakes) {
  const RayHit hit =
      Open<BvhView>("levels/field.level#bvh/baked").Raycast({{20, 3, 2.5F}, {0, -1, 0}}).value();
  EXPECT_NEAR(hit.distance, 2, 0.001);
  EXPECT_TRUE(Open<LightmapView>("levels/field.level#lightmap/baked").FindRegion(hit.triangle.instance));
  EXPECT_THAT(Open<TileGridView>("levels/field.level#tile_grid/baked").TileBounds(0).max,
              ElementsAre(FloatNear(20.25F, 0.01F), FloatNear(1, 0.01F), FloatNear(2.75F, 0.01F)));
  EXPECT_TRUE(AsText(Open<NavMeshView>("levels/field.level#navmesh/baked").Tile(0)).starts_with("VAND"));
}

TEST_P(FirstRelease, Sounds) {
  for (const std::string codec : {"vorbis", "opus", "adpcm", "pcm"}) {
    AudioDecoder decoder =
        Ok(AudioDecoder::Open(Ok(Assets().OpenStream(AssetName::Of("sounds/" + codec + ".wav")))));
    const AudioInfo info = decoder.Info();
    EXPECT_EQ(info.end, FrameIndex{info.sample_rate / 10}) << codec;
    EXPECT_EQ(info.loop == AudioLoop({FrameIndex{100}, FrameIndex{700}}), codec == "vorbis");
    std::vector<float> samples(info.sample_rate / 20);
    ASSERT_EQ(Ok(decoder.Read(samples)), samples.size());
    for (std::size_t i = samples.size() / 2; i < samples.size(); ++i)
      ASSERT_NEAR(samples[i], 0.5 * std::sin(800 * std::numbers::pi * i / info.sample_rate), 0.1) << codec;
  }
}

INSTANTIATE_TEST_SUITE_P(Frozen, FirstRelease, testing::Values("cooked/desktop", "cooked/mobile", "paks"));

TEST(FirstReleasePatch, ChangesAddsAndRemoves) {
  AssetManager assets;
  Ok(assets.Mount(Frozen("paks").string()));
  Ok(assets.Mount(Frozen("update.pak").string()));
  EXPECT_EQ(Ok(Ok(assets.Load(AID("goblin.asset"))).As<ConfigView>()).Root()["speed"].Number(), 6);
  EXPECT_TRUE(assets.Load(AID("late.asset")));
  EXPECT_FALSE(assets.Load(AID("sign.note")));
}

TEST(FirstReleasePatch, IsFollowedByPatchesOfVersion2) {
  AssetManager assets;
  Ok(assets.Mount(Frozen("paks").string()));
  Ok(assets.Mount(Frozen("from-1.pak", 2).string()));
  EXPECT_EQ(Ok(Ok(assets.Load(AID("goblin.asset"))).As<ConfigView>()).Root()["speed"].Number(), 7);
  EXPECT_EQ(AsText(Ok(Ok(assets.Load(AID("start.lua"))).Data()).Head()), "start()\n");
  EXPECT_TRUE(assets.Load(AID("sounds/pcm.wav")));
}

std::optional<std::int64_t> VersionIn(AssetManager& assets, std::string_view config) {
  return Ok(Ok(assets.Load(SpeltName(config))).As<ConfigView>()).Root()["version"].Integer();
}

TEST(PaksOfVersion2, OpenWithAndWithoutTheirOptionalGroupAndTakeTheirPatches) {
  AssetManager assets({.grace = {}});
  Ok(assets.Mount(Frozen("paks/main.pak", 2).string()));
  EXPECT_EQ(VersionIn(assets, "menu.asset"), 1);
  EXPECT_EQ(test::ErrorOf(Ok(assets.Load(AID("menu.asset"))).Dependency(0)).code, ErrorCode::kNotInstalled);
  Ok(assets.Mount(Frozen("paks/dlc.pak", 2).string()));
  EXPECT_EQ(VersionIn(assets, "dlc/sword.asset"), 1);
  EXPECT_EQ(VersionIn(assets, "dlc/shield.asset"), 1);

  Ok(assets.Mount(Frozen("update.pak", 2).string()));
  EXPECT_EQ(VersionIn(assets, "menu.asset"), 2);
  EXPECT_EQ(VersionIn(assets, "dlc/sword.asset"), 2);
  EXPECT_FALSE(assets.Load(AID("dlc/shield.asset")));
}

/// Mounts a pak of `count` assets whose chunks are blocks, and reads each of them.
void ExpectBlocksDecode(AssetManager& assets, const std::filesystem::path& path, std::size_t count) {
  Ok(assets.Mount(path.string()));
  const Bytes file = test::ReadBytes(path);
  const PakView pak = Ok(PakView::Open(file));
  ASSERT_EQ(pak.Manifest().Count(), count);
  for (std::size_t row = 0; row < count; ++row) {
    const ManifestAsset listed = pak.Manifest().At(row);
    Bytes bytes(listed.size.bytes);
    Ok(Ok(assets.OpenStream(listed.id))->Read(0, bytes));
    EXPECT_EQ(Hash::Of(bytes), listed.output) << listed.name;
    EXPECT_EQ(pak.FindContent(listed.output).value().codec, PakCodec::kBlocks);
    EXPECT_EQ(pak.FindContent(listed.output).value().Inherits(), pak.Identity().IsPatch());
  }
}

TEST(PaksOfVersion3, DecodeToTheBytesThatTheirManifestsName) {
  AssetManager assets({.grace = {}});
  ExpectBlocksDecode(assets, Frozen("paks/main.pak", 4), 8);
  ExpectBlocksDecode(assets, Frozen("update.pak", 4), 1);
}

TEST(PaksOfVersion4, DecodeToTheBytesThatTheirManifestsName) {
  AssetManager assets({.grace = {}});
  ExpectBlocksDecode(assets, Frozen("paks/main.pak", 5), 7);

  const Bytes file = test::ReadBytes(Frozen("paks/main.pak", 5));
  const PakView pak = Ok(PakView::Open(file));
  for (std::size_t content = 0; content < 7; ++content)
    EXPECT_EQ(static_cast<ChunkMethod>(file[pak.ContentAt(content).chunks.back().offset]),
              ChunkMethod::kTile);
}

TEST(MeshesOfVersion2, HaveTheirPropertiesVariantsAndColorFlag) {
  AssetManager assets;
  Ok(assets.Mount(Frozen("cooked/desktop", 3).string()));
  const AssetHandle door = Ok(assets.Load(AID("door.gltf")));
  const auto mesh = Ok(door.As<MeshView>());
  const CustomProperties properties = mesh.Part(mesh.FindPart("door").value()).properties;
  EXPECT_EQ(properties.Find("lock.key").value().text, "brass");
  EXPECT_EQ(properties.Find("lock.id").value().text, "16777217");
  EXPECT_EQ(mesh.Properties().Find("indoors").value().type, ParameterType::kFlag);
  EXPECT_TRUE(mesh.Slot(0).ignores_colors);

  const AssetHandle iron = Ok(door.Dependency(mesh.VariantMaterial(mesh.FindVariant("Iron").value(), 0)));
  EXPECT_EQ(iron.Id(), Ok(assets.Load(AID("door.gltf#material/iron"))).Id());
  const auto skeleton = Ok(Ok(door.Dependency(mesh.SkeletonSlot().value())).As<SkeletonView>());
  EXPECT_THAT(skeleton.Joint(0).properties.Find("range").value().numbers, ElementsAre(0, 90, 0, 0));
}

}  // namespace
}  // namespace galley
