// Gives each view the first index that is past its count. The assets are those of tests/frozen/1.
#include <deque>

#include "formats/manifest.h"
#include "formats/pak_view.h"
#include "galley/atlas_view.h"
#include "galley/audio_decoder.h"
#include "galley/bake_views.h"
#include "galley/material_view.h"
#include "galley/mesh_view.h"
#include "galley/pipeline_view.h"
#include "galley/skeleton_view.h"
#include "support/assertions.h"
#include "support/disk.h"
#include "support/results.h"

namespace galley::test {
namespace {

constexpr const char* kPastTheTable = "past the end of the table";

class ViewDeathTest : public AssertionTest {
 protected:
  ByteSpan Read(const std::string& path) {
    return files_.emplace_back(ReadBytes(TestsFolder() / "frozen/1" / path));
  }
  ManifestView Manifest() { return Ok(ManifestView::Open(Read("cooked/desktop/assets.manifest"))); }

  ByteSpan Cooked(const ManifestAsset& asset) { return Read("cooked/desktop/" + asset.output.ToString()); }
  ByteSpan Cooked(std::string_view name) { return Cooked(Manifest().Find(AssetName::Of(name)).value()); }

  template <typename View>
  View Open(std::string_view name) {
    return Ok(View::Open(Cooked(name)));
  }

 private:
  std::deque<Bytes> files_;
};

TEST_F(ViewDeathTest, Mesh) {
  const auto mesh = Open<MeshView>("models/flag.gltf");
  EXPECT_FALSE(mesh.Part(mesh.PartCount() - 1).name.empty());
  EXPECT_DEATH(mesh.Part(999), kPastTheTable);
  EXPECT_DEATH(mesh.Part(mesh.PartCount()), kPastTheTable);
  EXPECT_DEATH(mesh.Stride(mesh.StreamCount()), kPastTheTable);
  EXPECT_DEATH(mesh.Slot(mesh.SlotCount()), kPastTheTable);
  EXPECT_DEATH(mesh.Binding(mesh.BindingCount()), kPastTheTable);
  EXPECT_DEATH(mesh.MorphTarget(mesh.MorphTargetCount()), kPastTheTable);

  const MeshLod lod = mesh.Lod(0);
  EXPECT_DEATH(lod.Range(lod.RangeCount()), kPastTheTable);
  EXPECT_DEATH(lod.GetMeshlet(lod.MeshletCount()), kPastTheTable);
  EXPECT_DEATH(lod.MorphDeltasOf(mesh.MorphTargetCount()), kPastTheTable);
  EXPECT_DEATH((void)lod.DecodeVertices(mesh.StreamCount(), {}), kPastTheTable);

  const Bytes short_vertex(2);
  EXPECT_DEATH(mesh.FindAttribute(VertexSemantic::kPosition).value().Read(short_vertex), "too short");
}

TEST_F(ViewDeathTest, Skeleton) {
  const ManifestView manifest = Manifest();
  const AssetId id = manifest.Find(AssetName::Of("models/flag.gltf#animation/Wave")).value().dependencies[0];
  const SkeletonView skeleton = Ok(SkeletonView::Open(Cooked(manifest.Find(id).value())));
  EXPECT_DEATH(skeleton.Joint(skeleton.JointCount()), "index < JointCount");
  EXPECT_DEATH(skeleton.Weight(skeleton.WeightCount()), "index < WeightCount");
}

TEST_F(ViewDeathTest, Atlas) {
  const auto atlas = Open<AtlasView>("icons.atlas");
  EXPECT_DEATH(atlas.PageSize(atlas.PageCount()), "page < PageCount");
  EXPECT_DEATH(atlas.SpriteAt(atlas.SpriteCount()), "index < SpriteCount");
}

TEST_F(ViewDeathTest, Material) {
  const auto material = Open<MaterialView>("wall.material");
  EXPECT_DEATH(material.Texture(material.TextureCount()), "index < TextureCount");
  EXPECT_DEATH(material.Parameter(material.ParameterCount()), "index < ParameterCount");
  EXPECT_DEATH(material.ShaderSlot(material.ShaderCount()), "index < ShaderCount");
}

TEST_F(ViewDeathTest, Shader) {
  const auto shader = Open<ShaderView>("shaders/flat.frag");
  const VariantList& list = shader.Variants();
  EXPECT_DEATH(list.KeyAt(list.Count()), kPastTheTable);
  EXPECT_DEATH(list.KeywordName(list.KeywordCount()), kPastTheTable);
  EXPECT_DEATH(list.ValueIn(VariantKey::kDefault, list.KeywordCount()), kPastTheTable);
  EXPECT_DEATH(shader.VariantAt(list.Count()), kPastTheTable);
  EXPECT_DEATH(shader.EntryPoint(ShaderTarget{3}), "target <= ");

  const ShaderVariant variant = shader.VariantAt(0);
  EXPECT_DEATH(variant.Code(ShaderTarget{3}), "target <= ");
  EXPECT_DEATH(variant.Binding(variant.BindingCount()), kPastTheTable);
  EXPECT_DEATH(variant.Outputs()[variant.Outputs().Count()], "index < Count");
}

TEST_F(ViewDeathTest, Pipeline) {
  const auto pipeline = Open<PipelineView>("shaders/flat.pipeline");
  EXPECT_DEATH(pipeline.Stage(pipeline.StageCount()), kPastTheTable);
  EXPECT_DEATH(pipeline.Variant(pipeline.VariantCount()), kPastTheTable);
  EXPECT_DEATH(pipeline.Target(pipeline.TargetCount()), kPastTheTable);
  EXPECT_DEATH(pipeline.Stream(pipeline.StreamCount()), kPastTheTable);
  EXPECT_DEATH(pipeline.Attribute(pipeline.AttributeCount()), kPastTheTable);
}

TEST_F(ViewDeathTest, LevelAndBakes) {
  const auto level = Open<LevelView>("levels/field.level");
  EXPECT_DEATH(level.ActorAt(level.ActorCount()), kPastTheTable);
  EXPECT_DEATH(level.LightAt(level.LightCount()), kPastTheTable);
  EXPECT_DEATH(level.BakeSlot(LevelBake{4}), "bake <= ");

  const auto navmesh = Open<NavMeshView>("levels/field.level#navmesh/baked");
  EXPECT_DEATH(navmesh.Tile(navmesh.TileCount()), kPastTheTable);
  const auto lightmap = Open<LightmapView>("levels/field.level#lightmap/baked");
  EXPECT_DEATH(lightmap.Region(lightmap.RegionCount()), kPastTheTable);
  const auto grid = Open<TileGridView>("levels/field.level#tile_grid/baked");
  EXPECT_DEATH(grid.TileBounds(grid.TileCount()), kPastTheTable);
}

TEST_F(ViewDeathTest, ManifestPakAndSlices) {
  const ManifestView manifest = Manifest();
  EXPECT_DEATH(manifest.At(manifest.Count()), "row < Count");
  EXPECT_DEATH(manifest.At(0).SizeOfFirst(manifest.At(0).SliceCount() + 1), "count <= SliceCount");
  const PakView pak = Ok(PakView::Open(Read("paks/main.pak")));
  EXPECT_DEATH(pak.ContentAt(pak.ContentCount()), "index < ContentCount");

  SlicedBytes full;
  for (std::uint32_t i = 0; i < kMaxSlices; ++i) full.Append({});
  EXPECT_DEATH(full.Append({}), "count_ < kMaxSlices");
}

TEST_F(ViewDeathTest, AudioDecoderThatHasBeenMovedFrom) {
  AudioDecoder decoder = Ok(AudioDecoder::Open(Cooked("sounds/pcm.wav")));
  const AudioDecoder other = std::move(decoder);
  std::array<float, 4> samples{};
  // NOLINTBEGIN(bugprone-use-after-move): that is the misuse.
  EXPECT_DEATH((void)decoder.Read(samples), "moved from");
  EXPECT_DEATH((void)decoder.Seek({}), "moved from");
  // NOLINTEND(bugprone-use-after-move)
}

TEST_F(ViewDeathTest, CallsThatAreDocumentedToTakeAnyIndexStillDo) {
  const auto mesh = Open<MeshView>("hill");
  EXPECT_EQ(mesh.Lod(999).IndexCount(), mesh.Lod(mesh.LodCount() - 1).IndexCount());
  const auto texture = Open<TextureView>("textures/brick.png");
  EXPECT_TRUE(texture.Mip(999).bytes.empty());
  EXPECT_TRUE(texture.Mip(0, 999).bytes.empty());
  EXPECT_FALSE(Open<ConfigView>("goblin.asset").Root()["drops"][999]);
}

}  // namespace
}  // namespace galley::test
