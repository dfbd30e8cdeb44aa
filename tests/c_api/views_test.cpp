#include "c_api/c_project.h"
#include "galley/clip_view.h"
#include "galley/mesh_view.h"
#include "galley/shader_view.h"
#include "galley/texture_view.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

using CViews = CProject;

std::string_view TextOf(galley_text text) {
  return {text.data, text.size};
}

TEST_F(CViews, ATextureGivesEachMip) {
  Paint("a.tga", 200, 100);
  Start();
  const galley_data data = DataOf("a.tga");
  galley_texture texture;
  Must(galley_texture_open(&data, &texture));
  EXPECT_EQ(std::tuple(texture.depth, texture.original_width, texture.original_height),
            std::tuple(0U, 200U, 100U));
  EXPECT_STREQ(texture.swizzle, "rgba");
  const auto handle = Load<TextureView>("a.tga");
  const TextureView view = Ok(handle.Get());
  EXPECT_EQ(std::tuple(texture.width, texture.height, texture.mip_count, texture.vulkan_format),
            std::tuple(200U, 100U, 8U, view.VulkanFormat()));
  galley_mip mip;
  for (std::uint32_t level = 0; level < texture.mip_count; ++level) {
    Must(galley_texture_mip(&texture, level, 0, &mip));
    EXPECT_EQ(mip.width, 200U >> level);
    EXPECT_THAT(view.Mip(level).bytes, ElementsAreArray(mip.bytes.data, mip.bytes.size));
  }
  EXPECT_EQ(galley_texture_mip(&texture, 8, 0, &mip), GALLEY_INVALID);
  EXPECT_EQ(galley_texture_mip(&texture, 0, 1, &mip), GALLEY_INVALID);
  galley_mesh mesh;
  EXPECT_NE(galley_mesh_open(&data, &mesh), GALLEY_OK);
}

TEST_F(CViews, PartsAndJointsGiveTheirPropertiesAndAMeshItsVariants) {
  Write("a.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1],"extras":{"gravity":9.5}}],
    "nodes":[{"name":"door","mesh":0,"extras":{"key":"brass"}},{"name":"hinge","extras":{"range":[0,90]}}],
    "skins":[{"joints":[1]}],"materials":[{"name":"oak"},{"name":"iron","doubleSided":true}],
    "extensions":{"KHR_materials_variants":{"variants":[{"name":"Iron"}]}},
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0,
      "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}}]}],
    "accessors":[{"bufferView":0,"componentType":5121,"type":"VEC3","count":3}],
    "bufferViews":[{"buffer":0,"byteLength":9}],
    "buffers":[{"byteLength":9,"uri":"data:application/octet-stream;base64,AAAAAQAAAAEA"}]})");
  Start();
  const galley_data data = DataOf("a.gltf");
  galley_mesh mesh;
  Must(galley_mesh_open(&data, &mesh));
  galley_parameter property;
  galley_text name;
  Must(galley_mesh_property(&mesh, 0, "key", &property));
  EXPECT_EQ(TextOf(property.text), "brass");
  Must(galley_mesh_property_at(&mesh, GALLEY_NONE, 0, &name, &property));
  EXPECT_EQ(std::pair(TextOf(name), property.numbers[0]), std::pair(std::string_view("gravity"), 9.5F));
  EXPECT_EQ(galley_mesh_property(&mesh, 0, "gravity", &property), GALLEY_NOT_FOUND);
  EXPECT_EQ(galley_mesh_property(&mesh, 1, "key", &property), GALLEY_INVALID);
  EXPECT_EQ(galley_mesh_property_at(&mesh, 0, 1, &name, &property), GALLEY_INVALID);
  EXPECT_FALSE(galley_mesh_ignores_colors(&mesh, 0));

  ASSERT_EQ(galley_mesh_variant_count(&mesh), 1);
  Must(galley_mesh_variant_name(&mesh, 0, &name));
  EXPECT_EQ(TextOf(name), "Iron");
  std::uint32_t reference = 0;
  Must(galley_mesh_variant_material(&mesh, 0, 0, &reference));
  EXPECT_EQ(Load<MeshView>("a.gltf").DependencyId(reference),
            Load<MaterialView>("a.gltf#material/iron").Id());
  EXPECT_EQ(galley_mesh_variant_material(&mesh, 1, 0, &reference), GALLEY_INVALID);

  const galley_data bones = DataOf("a.gltf#skeleton/skeleton");
  galley_skeleton skeleton;
  Must(galley_skeleton_open(&bones, &skeleton));
  Must(galley_skeleton_property(&skeleton, 1, "range", &property));
  EXPECT_THAT(property.numbers, ElementsAre(0, 90, 0, 0));
  Must(galley_skeleton_property_at(&skeleton, 1, 0, &name, &property));
  EXPECT_EQ(TextOf(name), "range");
  EXPECT_EQ(galley_skeleton_property(&skeleton, 2, "range", &property), GALLEY_INVALID);
}

TEST_F(CViews, AMeshDecodesAsInCpp) {
  Write("a.obj", "o lid\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 1 2 3\nf 1 2 3\nf 2 4 3\n");
  Start();
  const galley_data data = DataOf("a.obj");
  galley_mesh mesh;
  Must(galley_mesh_open(&data, &mesh));
  EXPECT_THAT(mesh.bounds.max, ElementsAre(1, 2, 3));
  EXPECT_EQ(mesh.skeleton_slot, GALLEY_NONE);
  const auto handle = Load<MeshView>("a.obj");
  const MeshView view = Ok(handle.Get());
  const galley_lod lod = galley_mesh_lod(&mesh, 0);
  galley_attribute normal;
  EXPECT_EQ(galley_mesh_attribute(&mesh, GALLEY_JOINTS, &normal), GALLEY_NOT_FOUND);
  Must(galley_mesh_attribute(&mesh, GALLEY_NORMAL, &normal));
  EXPECT_EQ(normal.offset, view.FindAttribute(VertexSemantic::kNormal).value().offset);
  Bytes ours(std::size_t{lod.vertex_count} * normal.stride);
  Bytes theirs(ours.size());
  Must(galley_mesh_decode_vertices(&mesh, 0, normal.stream, ours.data(), ours.size()));
  Ok(view.Lod(0).DecodeVertices(normal.stream, theirs));
  EXPECT_EQ(ours, theirs);
  EXPECT_NE(galley_mesh_decode_vertices(&mesh, 0, normal.stream, ours.data(), ours.size() - 1), GALLEY_OK);
  EXPECT_EQ(galley_mesh_decode_vertices(&mesh, 0, 99, ours.data(), ours.size()), GALLEY_INVALID);

  std::array<std::uint16_t, 6> narrow{};
  std::array<std::uint32_t, 6> wide{};
  Must(galley_mesh_decode_indices(&mesh, 0, narrow.data(), sizeof(narrow)));
  Must(galley_mesh_decode_indices(&mesh, 0, wide.data(), sizeof(wide)));
  EXPECT_THAT(narrow, testing::AllOf(ElementsAreArray(wide), testing::Contains(3)));
  EXPECT_EQ(galley_mesh_decode_indices(&mesh, 0, wide.data(), 6), GALLEY_INVALID);
  galley_range range;
  galley_part part;
  Must(galley_mesh_range(&mesh, 0, 0, &range));
  Must(galley_mesh_part(&mesh, range.part, &part));
  EXPECT_EQ(std::pair(range.index_count, TextOf(part.name)), std::pair(6U, std::string_view("lid")));
  EXPECT_EQ(galley_mesh_range(&mesh, 0, lod.range_count, &range), GALLEY_INVALID);
  EXPECT_EQ(galley_mesh_part(&mesh, mesh.part_count, &part), GALLEY_INVALID);
}

TEST_F(CViews, AMaterialLeadsToTheVariantOfItsShader) {
  Write(
      "a.frag",
      "#version 450\n#pragma variant RED 0 1\nlayout(location = 0) out float c;\nvoid main() { c = RED; }\n");
  Write("a.material",
        "base_color = [0.5, 0.25, 1]\nroughness = 0.75\nshader = 'a.frag'\nkeywords.RED = 1\nparameters.at = "
        "[2, 3]\n");
  Start();
  galley_data data = DataOf("a.material");
  galley_material material;
  Must(galley_material_open(&data, &material));
  EXPECT_THAT(material.base_color, ElementsAre(0.5F, 0.25F, 1, 1));
  EXPECT_EQ(std::pair(material.roughness, material.shader_count), std::pair(0.75F, 1U));
  galley_parameter parameter;
  EXPECT_EQ(galley_material_parameter(&material, "other", &parameter), GALLEY_NOT_FOUND);
  Must(galley_material_parameter(&material, "at", &parameter));
  EXPECT_THAT(std::span(parameter.numbers, parameter.count), ElementsAre(2, 3));

  data = DataOf("a.frag");
  galley_shader_code code;
  EXPECT_EQ(galley_shader_find(&data, material.keywords, GALLEY_DXIL, &code), GALLEY_NOT_FOUND);
  Must(galley_shader_find(&data, material.keywords, GALLEY_SPIRV, &code));
  const auto handle = Load<ShaderView>("a.frag");
  EXPECT_THAT(Ok(handle.Get()).Find("RED=1").Code(), ElementsAreArray(code.code.data, code.code.size));
  EXPECT_EQ(std::tuple(code.vulkan_stage, code.is_fallback, std::string(code.entry_point)),
            std::tuple(16U, false, "main"));
}

TEST_F(CViews, ALevelGivesActorsLightsAndProperties) {
  Write("a.level", ActorText(7,
                             "name = 'box'\nmesh = 'builtin:cube'\nposition = [1, 2, 3]\n"
                             "properties = {open = true, loot = [1.5, 'gold'], next = 'asset:b.asset'}") +
                       "[[lights]]\ntype = 'point'\nposition = [4, 5, 6]\nintensity = 2\n");
  Write("b.asset", "speed = 3");
  Start();
  const galley_data data = DataOf("a.level");
  galley_level level;
  galley_actor actor;
  galley_light light;
  Must(galley_level_open(&data, &level));
  EXPECT_EQ(galley_level_actor(&level, 1, &actor), GALLEY_INVALID);
  EXPECT_EQ(galley_level_light(&level, 1, &light), GALLEY_INVALID);
  Must(galley_level_actor(&level, 0, &actor));
  Must(galley_level_light(&level, 0, &light));
  EXPECT_EQ(std::tuple(TextOf(actor.name), actor.id.bytes[15], actor.prefab_slot),
            std::tuple("box", 7, GALLEY_NONE));
  EXPECT_THAT(actor.transform.translation, ElementsAre(1, 2, 3));
  EXPECT_EQ(std::pair(light.type, light.intensity), std::pair(GALLEY_POINT, 2.0F));
  EXPECT_THAT(light.position, ElementsAre(4, 5, 6));

  const galley_value loot = galley_value_find(actor.properties, "loot");
  EXPECT_EQ(std::tuple(loot.type, loot.count, TextOf(loot.key)), std::tuple(GALLEY_ARRAY, 2U, "loot"));
  EXPECT_EQ(galley_value_at(loot, 0).number, 1.5);
  EXPECT_EQ(TextOf(galley_value_at(loot, 1).text), "gold");
  EXPECT_EQ(galley_value_find(galley_value_at(loot, 2), "more").type, GALLEY_ABSENT);
  EXPECT_EQ(galley_value_find(actor.properties, "open").integer, 1);

  galley_asset asset;
  galley_asset next;
  galley_data config;
  Must(galley_load(manager, {"a.level"}, &asset));
  EXPECT_EQ(galley_dependency_count(manager, asset), 2U);
  Must(galley_dependency(manager, asset,
                         static_cast<std::uint32_t>(galley_value_find(actor.properties, "next").integer),
                         &next));
  EXPECT_EQ(galley_get_data(manager, next, "config", &config), GALLEY_OK);
}

TEST_F(CViews, AnActorGivesItsFlagsItsSpotAndItsCamera) {
  Write("a.level",
        ActorText(7, "collides = false\nlight = {type = 'spot', outer_angle = 30}\ncamera.fov = 50"));
  Start();
  const galley_data data = DataOf("a.level");
  galley_level level;
  galley_actor_details actor;
  galley_light_details light;
  galley_camera camera;
  Must(galley_level_open(&data, &level));
  Must(galley_level_actor_details(&level, 0, &actor));
  Must(galley_level_light_details(&level, actor.light, &light));
  Must(galley_level_camera(&level, 0, &camera));
  EXPECT_EQ(std::tuple(actor.is_visible, actor.collides, actor.collision_slot),
            std::tuple(true, false, GALLEY_NONE));
  EXPECT_EQ(std::pair(light.outer_angle, camera.fov), std::pair(30.0F, 50.0F));
  EXPECT_THAT(camera.direction, ElementsAre(0, 0, -1));
}

TEST_F(CViews, AMeshLeadsToItsCollision) {
  Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
  Write("galley.toml", "[settings]\ncollision = 'mesh'\nsurfaces.default = 'ice'");
  Start();
  const galley_data mesh_data = DataOf("a.obj");
  const galley_data data = DataOf("a.obj#collision/collision");
  galley_mesh mesh;
  galley_collision collision;
  galley_shape shape;
  galley_text surface;
  Must(galley_mesh_open(&mesh_data, &mesh));
  EXPECT_EQ(galley_mesh_collision_slot(&mesh), mesh.material_count);
  Must(galley_collision_open(&data, &collision));
  EXPECT_EQ(galley_collision_shape(&collision, 1, &shape), GALLEY_INVALID);
  Must(galley_collision_shape(&collision, 0, &shape));
  ASSERT_EQ(std::pair(shape.type, shape.triangle_count), std::pair(GALLEY_SHAPE_MESH, 1U));
  Must(galley_collision_surface(&collision, shape.triangle_surfaces[0], &surface));
  EXPECT_EQ(TextOf(surface), "ice");
  EXPECT_THAT(std::vector(shape.vertices, shape.vertices + 9), ElementsAre(0, 0, 0, 1, 0, 0, 0, 2, 0));
}

TEST_F(CViews, AClipPosesASkeletonAsInCpp) {
  if (!Corpus()) GTEST_SKIP() << "needs the corpus";
  CopyFromCorpus("game/characters/knight/Knight.glb");
  Start();
  const char* const name = "Knight.glb#animation/1H_Melee_Attack_Chop";
  const auto clip_handle = Load<ClipView>(name);
  const auto skeleton_handle = Ok(clip_handle.Dependency<SkeletonView>(0));
  const SkeletonView view = Ok(skeleton_handle.Get());
  std::vector<JointTransform> their_pose(view.JointCount());
  std::vector<Matrix3x4> their_model(view.JointCount());
  Ok(clip_handle.Get()).Sample(view, 0.4F, their_pose);
  view.ToModelSpace(their_pose, their_model);

  const galley_data clip_data = DataOf(name);
  const galley_data skeleton_data = DataOf(skeleton_handle.Name().c_str());
  galley_clip clip;
  galley_skeleton skeleton;
  Must(galley_clip_open(&clip_data, &clip));
  Must(galley_skeleton_open(&skeleton_data, &skeleton));
  ASSERT_EQ(skeleton.joint_count, view.JointCount());
  EXPECT_EQ(clip.seconds, Ok(clip_handle.Get()).Duration());
  std::vector<galley_transform> pose(skeleton.joint_count);
  std::vector<galley_matrix> model(skeleton.joint_count);
  galley_clip_sample(&clip, &skeleton, 0.4F, pose.data(), skeleton.joint_count);
  galley_skeleton_to_model(&skeleton, pose.data(), model.data(), skeleton.joint_count);
  for (std::uint32_t index = 0; index < skeleton.joint_count; ++index) {
    galley_joint joint;
    Must(galley_skeleton_joint(&skeleton, index, &joint));
    EXPECT_EQ(TextOf(joint.name), view.Joint(index).name);
    EXPECT_THAT(model[index].values, ElementsAreArray(their_model[index]));
  }
}

}  // namespace
}  // namespace galley::test
