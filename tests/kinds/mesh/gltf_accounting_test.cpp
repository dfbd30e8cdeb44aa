// The glTF reader uses, or reports by name, all that a file holds.
#include <gmock/gmock.h>

#include "kinds/animation/canonical.h"
#include "kinds/mesh/cooked_mesh.h"
#include "kinds/mesh/gltf_builder.h"

namespace galley::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(GltfAccounting, WhatCannotAffectTheResultIsQuiet) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle(Member("JOINTS_0", gltf.Floats(std::vector<float>(12), 4)),
                          R"("extras":{"targetNames":["a"]})"),
            R"("extras":{},"extensions":{"KHR_xmp_json_ld":{"packet":0}})");
  gltf.Add("accessors", R"("name":"unused","componentType":5126,"type":"VEC3","count":1)");
  gltf.Add("cameras", R"("type":"perspective")");
  gltf.Add("samplers", R"("wrapS":10497)");
  gltf.top_level = R"("extensionsUsed":["KHR_xmp_json_ld"],"nothing":null,)";
  const Imported model = Ok(ImportGltf(gltf.Glb()));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.notes, IsEmpty());
}

TEST(GltfAccounting, AnUnknownExtensionIsNamedWhereverItIs) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, R"("material":0,"extensions":{"ACME_primitive":{}})"),
            R"("extensions":{"ACME_node":{"a":1}})");
  gltf.Add("materials", R"("pbrMetallicRoughness":{"extensions":{"ACME_pbr":{}}},
      "normalTexture":{"index":0,"extensions":{"ACME_info":{}}})");
  gltf.Add("textures", R"("source":0,"sampler":0,"extensions":{"ACME_texture":{}})");
  gltf.Add("samplers", R"("extensions":{"ACME_sampler":{}})");
  gltf.Add("images", R"("uri":"a.png","extensions":{"ACME_image":{}})");
  gltf.top_level = R"("extensions":{"ACME_root":{}},)";
  EXPECT_THAT(Ok(ImportGltf(gltf.Glb())).warnings,
              ElementsAre(R"(these extensions are not read: "ACME_image", "ACME_info", "ACME_node", )"
                          R"("ACME_pbr", "ACME_primitive", "ACME_root", "ACME_sampler", "ACME_texture")"));
}

TEST(GltfAccounting, UnknownMembersAndStrayExtrasAreNamedOnce) {
  GltfBuilder gltf;
  const std::string mesh = gltf.Triangle({}, R"("extras":{"a":1})");
  const std::string ids = gltf.Floats({7}, 1);
  gltf.Node(mesh, R"("glow":true)");
  gltf.Node(mesh,
            R"("glow":false,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"_ID":)" + ids + "}}}");
  EXPECT_THAT(Ok(ImportGltf(gltf.Glb())).notes,
              UnorderedElementsAre(
                  EndsWith(R"(: "nodes.extensions.EXT_mesh_gpu_instancing.attributes._ID", "nodes.glow")"),
                  AllOf(HasSubstr("custom properties"), EndsWith(R"(: "meshes.primitives.extras.a")"))));
}

TEST(GltfAccounting, LightsAndCamerasShareOneNote) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle());
  gltf.Add("nodes", R"("name":"eye","camera":0,"extras":{"a":1})");
  gltf.Add("nodes", R"("name":"sun","extensions":{"KHR_lights_punctual":{"light":0}})");
  gltf.Add("cameras", R"("type":"perspective")");
  gltf.top_level = R"("extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}},)";
  const Imported model = Ok(ImportGltf(gltf.Glb()));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.notes,
              ElementsAre(AllOf(HasSubstr("lights and cameras"), EndsWith(R"(: "eye", "sun")"))));
}

TEST(GltfAccounting, FurtherScenesAndMeshesInNoSceneAreNamed) {
  GltfBuilder gltf;
  const std::string mesh = gltf.Triangle();
  gltf.Node(mesh);
  gltf.Node(gltf.Triangle(), R"("translation":[1,0,0])");
  gltf.Node(gltf.Triangle());
  gltf.Add("scenes", R"("nodes":[0])");
  gltf.Add("scenes", R"("name":"Same","nodes":[0])");
  gltf.Add("scenes", R"("name":"Night","nodes":[0,1])");
  EXPECT_THAT(Ok(ImportGltf(gltf.Glb())).notes,
              ElementsAre(EndsWith(R"(other scenes are left out: "Night")"),
                          EndsWith(R"(in no scene, and are left out: "meshes[2]")")));
}

/// A node with two morph targets, and a clip with one channel.
Imported ImportAnimated(const std::string& target, const std::vector<float>& values, int components) {
  GltfBuilder gltf;
  const std::string deltas = R"({"POSITION":)" + gltf.Floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, 3) + '}';
  gltf.Node(gltf.Triangle({}, R"("targets":[)" + deltas + ',' + deltas + ']'), R"("name":"door")");
  const std::string input = gltf.Floats({0, 1}, 1);
  gltf.Add("animations", R"("name":"Open","samplers":[{"input":)" + input + R"(,"output":)" +
                             gltf.Floats(values, components) + R"(}],"channels":[{"sampler":0,"target":{)" +
                             target + "}}]");
  return Ok(ImportGltf(gltf.Glb()));
}

std::string PointerTo(const std::string& pointer) {
  return R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" + pointer + R"("}})";
}

TEST(GltfAnimationPointer, ToANodeGivesTheClipOfAPlainChannel) {
  const auto expect_same = [](const std::string& path, const std::vector<float>& values, int components) {
    const Imported model = ImportAnimated(PointerTo("/nodes/0/" + path), values, components);
    const Imported plain = ImportAnimated(R"("node":0,"path":")" + path + '"', values, components);
    EXPECT_EQ(model.Get("animation", "Open").product, plain.Get("animation", "Open").product) << path;
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_THAT(model.notes, IsEmpty());
  };
  expect_same("translation", {0, 0, 0, 1, 2, 3}, 3);
  expect_same("scale", {1, 1, 1, 1, 2, 3}, 3);
  expect_same("rotation", {0, 0, 0, 1, 0, 1, 0, 0}, 4);
  expect_same("weights", {0, 0, 1, 0.5}, 1);
}

TEST(GltfAnimationPointer, MayNameOneWeight) {
  const Imported model = ImportAnimated(PointerTo("/nodes/0/weights/1"), {0, 0.5}, 1);
  const CanonicalClip clip = Unpack<CanonicalClip>(model.Get("animation", "Open").product).value();
  ASSERT_EQ(clip.tracks.size(), 1);
  EXPECT_EQ(clip.tracks[0].target, 1);
  EXPECT_THAT(clip.tracks[0].values, ElementsAre(0, 0.5));
}

TEST(GltfAnimationPointer, AnyOtherIsReported) {
  for (const std::string pointer :
       {"/materials/0/alphaCutoff", "/nodes/0/weights/2", "/nodes/9/scale", "/", ""})
    EXPECT_THAT(ImportAnimated(PointerTo(pointer), {0, 1}, 1).warnings,
                ElementsAre(EndsWith('"' + pointer + '"')));
  EXPECT_THAT(
      ImportAnimated(PointerTo("/nodes/0/extensions/KHR_node_visibility/visible"), {0, 1}, 1).warnings,
      ElementsAre(AllOf(HasSubstr("keyed visibility"), EndsWith(R"("door")"))));
}

Imported ImportBasisu(const std::string& fallback) {
  GltfBuilder gltf;
  gltf.Node(gltf.Triangle({}, R"("material":0)"));
  gltf.Add("materials", R"("name":"wood","pbrMetallicRoughness":{"baseColorTexture":{"index":0}})");
  gltf.Add("textures", fallback + R"("extensions":{"KHR_texture_basisu":{"source":1}})");
  gltf.Add("images", R"("uri":"wood.png")");
  gltf.Add("images", R"("uri":"wood.ktx2")");
  if (fallback.empty()) gltf.top_level = R"("extensionsRequired":["KHR_texture_basisu"],)";
  return Ok(ImportGltf(gltf.Glb()));
}

TEST(GltfBasisu, TakesTheFallbackOrElseCooksWithAWarning) {
  const Imported with_fallback = ImportBasisu(R"("source":0,)");
  EXPECT_EQ(with_fallback.Get("material", "wood").references.at(0).path, "wood.png");
  EXPECT_THAT(with_fallback.warnings, IsEmpty());
  const Imported alone = ImportBasisu("");
  EXPECT_EQ(alone.Get("material", "wood").references.size(), 1);
  EXPECT_THAT(alone.warnings, ElementsAre(AllOf(HasSubstr("placeholder"), HasSubstr("KHR_texture_basisu"))));
}

TEST(GltfVariants, EachSlotHasItsMaterialInEachVariant) {
  GltfBuilder gltf;
  const auto painted = [&](const std::string& name, const std::string& mappings) {
    gltf.Node(gltf.Triangle({}, R"("material":0,"extensions":{"KHR_materials_variants":{"mappings":[)" +
                                    mappings + "]}}"),
              R"("name":")" + name + '"');
  };
  painted("body", R"({"material":1,"variants":[0]},{"material":2,"variants":[1]})");
  painted("door", R"({"material":2,"variants":[0]})");
  for (const std::string name : {"white", "red", "rust"}) gltf.Add("materials", R"("name":")" + name + '"');
  gltf.top_level =
      R"("extensions":{"KHR_materials_variants":{"variants":[{"name":"Red"},{"name":"Rusty"}]}},)";
  Settings split;
  split.Set("split", true);
  const Imported model = Ok(ImportGltf(gltf.Glb(), {}, split));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(model.notes, IsEmpty());

  const auto materials = [&](std::string_view piece, std::string_view variant) {
    const CookedMesh cooked(model, {}, piece);
    const MeshView mesh = cooked.View();
    std::vector<std::string> names;
    for (std::uint32_t slot = 0; slot < mesh.SlotCount(); ++slot) {
      const std::uint32_t reference = mesh.VariantMaterial(mesh.FindVariant(variant).value(), slot);
      names.push_back(model.Get("mesh", piece).references.at(reference).name);
    }
    return names;
  };
  EXPECT_THAT(materials("", "Red"), ElementsAre("red", "rust"));
  EXPECT_THAT(materials("", "Rusty"), ElementsAre("rust", "white"));
  EXPECT_THAT(materials("door", "Red"), ElementsAre("rust"));
  EXPECT_THAT(materials("door", "Rusty"), ElementsAre("white"));
  EXPECT_EQ(model.Get("mesh").references.back().use, ReferenceUse::kOnDemand);
  EXPECT_FALSE(CookedMesh(model).View().FindVariant("Blue"));
}

}  // namespace
}  // namespace galley::test
