// Each file is sound with one record, and is refused when many records all point to the same table.
#include <gtest/gtest.h>

#include "formats/bvh/bvh_layout.h"
#include "formats/shader/shader_layout.h"
#include "formats/shader/variant_table.h"
#include "support/results.h"

namespace galley::test {
namespace {

constexpr std::size_t kMany = 1000;

Bytes VariantsWithRules(std::size_t count) {
  ByteWriter file;
  variant_layout::Header header;
  file.Write(header);
  variant_layout::Keyword keyword;
  keyword.values = AppendTable(file, std::vector<ByteTable>(1));
  keyword.stride = 1;
  header.keywords = AppendTable(file, std::vector{keyword});
  const variant_layout::Rule rule{.keywords = AppendTable(file, std::vector<std::uint32_t>(kMany))};
  header.rules = AppendTable(file, std::vector(count, rule));
  header.keys = AppendTable(file, std::vector{VariantKey::kDefault});
  return Ok(FinishFile(file, header));
}

Bytes ShaderWith(std::size_t reflections, std::size_t bindings) {
  ByteWriter blob;
  shader_layout::Reflection reflection;
  blob.Write(reflection);
  shader_layout::Binding binding;
  binding.block.members = AppendTable(blob, std::vector<shader_layout::Variable>(kMany));
  reflection.bindings = AppendTable(blob, std::vector(bindings, binding));
  blob.Overwrite(0, reflection);

  ByteWriter file;
  shader_layout::Header header;
  file.Write(header);
  header.variant_list = AppendTable(file, VariantsWithRules(1));
  header.entry_points.fill(AppendTable(file, Bytes(1)));
  header.variants = AppendTable(file, std::vector<shader_layout::Variant>(1));
  header.reflections = AppendTable(file, std::vector(reflections, AppendTable(file, blob.Take())));
  return Ok(FinishFile(file, header));
}

Bytes BvhWithMeshes(std::size_t count) {
  std::vector<bvh_layout::Node> nodes(kMany + 1);
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    const bool is_leaf = 2 * i + 1 >= nodes.size();
    nodes[i].first = is_leaf ? 0 : 2 * i + 1;
    nodes[i].count = is_leaf ? 1 : 0;
  }
  ByteWriter file;
  bvh_layout::Header header;
  file.Write(header);
  bvh_layout::Mesh mesh;
  mesh.nodes = AppendTable(file, nodes);
  mesh.triangles.count = mesh.positions.count = mesh.surfaces.count = 1;
  header.meshes = AppendTable(file, std::vector(count, mesh));
  return Ok(FinishFile(file, header));
}

TEST(OverlappingTables, AreRefusedInAListOfVariants) {
  EXPECT_TRUE(VariantTable::Open(VariantsWithRules(1)));
  EXPECT_FALSE(VariantTable::Open(VariantsWithRules(kMany)));
}

TEST(OverlappingTables, AreRefusedInAShader) {
  EXPECT_TRUE(ShaderView::Open(ShaderWith(1, 1)));
  EXPECT_FALSE(ShaderView::Open(ShaderWith(kMany, 1)));
  EXPECT_FALSE(ShaderView::Open(ShaderWith(1, kMany)));
}

TEST(OverlappingTables, AreRefusedInABvh) {
  EXPECT_TRUE(BvhView::Open(BvhWithMeshes(1)));
  EXPECT_FALSE(BvhView::Open(BvhWithMeshes(kMany)));
}

}  // namespace
}  // namespace galley::test
