#include <numbers>

#include "kinds/models/fbx_text.h"

namespace galley::test::fbx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(FbxImport, AnyUnitAndUpAxisGiveTheSameShape) {
  for (const double centimetres : {1.0, 2.54, 100.0}) {
    for (const bool z_up : {false, true}) {
      const double unit = 100 / centimetres;
      FbxText file;
      file.settings = fmt::format("P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",{}\n", centimetres);
      if (z_up) file.settings += Whole("UpAxis", 2) + Whole("FrontAxis", 1) + Whole("FrontAxisSign", -1);
      file.Mesh(file.Node("sail", "Mesh"),
                {0, 0, 0, unit, 0, 0, 0, unit * (z_up ? -3 : 2), unit * (z_up ? 2 : 3)});
      EXPECT_THAT(Ok(file.Read()).Corners(), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 0), IsAt(0, 2, 3)));
    }
  }
}

TEST(FbxImport, ALidTurnsOnItsHingeWithOneJointAndOneTrack) {
  FbxText file;
  const int lid =
      file.Node("lid", "Mesh", Triple("RotationPivot", {1, 0, 0}) + Triple("Lcl Translation", {0, 0, 3}));
  file.Mesh(lid);
  file.Curve(file.Take("open"), lid, "Lcl Rotation", "d|Z", {0, 90});
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.PartNames(), ElementsAre("lid"));
  EXPECT_THAT(model.JointNames(), ElementsAre("lid"));
  EXPECT_THAT(Widen(model.mesh.parts.at(0).pivot), IsAt(1, 0, 3));
  EXPECT_EQ(model.clips.at("open").tracks.size(), 1);
  EXPECT_THAT(model.Corners(), ElementsAre(IsAt(0, 0, 3), IsAt(1, 0, 3), IsAt(0, 1, 3)));
  EXPECT_THAT(model.Corners("open", 1), ElementsAre(IsAt(1, -1, 3), IsAt(1, 0, 3), IsAt(0, -1, 3)));
}

TEST(FbxImport, AGeometricTransformMovesTheMeshAndNotTheChildren) {
  FbxText file;
  const int body = file.Node("body", "Mesh",
                             Triple("GeometricTranslation", {5, 0, 0}) + Triple("RotationPivot", {0, 7, 0}));
  file.Mesh(body);
  file.Node("socket", "Null", Triple("Lcl Translation", {0, 0, 1}), body);
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.Corners().at(0), IsAt(5, 0, 0));
  EXPECT_THAT(Widen(model.mesh.parts.at(1).pivot), IsAt(0, 0, 1));
}

TEST(FbxImport, CurvesKeepTheirTangentsStepsAndWholeTurns) {
  FbxText file;
  const int bone = file.Node("bone", "LimbNode");
  file.Curve(file.Take("ease"), bone, "Lcl Translation", "d|X", {0, 1}, FbxText::kCubic, 2);
  file.Curve(file.Take("jump"), bone, "Lcl Translation", "d|X", {0, 1}, FbxText::kStepped);
  file.Curve(file.Take("spin"), bone, "Lcl Rotation", "d|Z", {0, 720});
  const Model model = Ok(file.Read());
  // A Hermite curve's middle is the mean of its ends, and an eighth of the difference of their slopes.
  EXPECT_THAT(model.Joint("bone", "ease", 0.5).origin, IsAt(0.75, 0, 0));
  EXPECT_THAT(model.Joint("bone", "jump", 0.99).origin, IsAt(0, 0, 0));
  EXPECT_THAT(model.Joint("bone", "jump", 1).origin, IsAt(1, 0, 0));
  const double angle = 0.4 * std::numbers::pi;
  EXPECT_THAT(model.Joint("bone", "spin", 0.6).x, IsAt(std::cos(angle), std::sin(angle), 0));
}

TEST(FbxImport, AFileOfBonesAndTakesNeedsNoTriangles) {
  FbxText file;
  const int hips = file.Node("hips", "LimbNode", Triple("PreRotation", {0, 0, 90}));
  file.Node("spine", "LimbNode", Triple("Lcl Translation", {1, 0, 0}), hips);
  file.Curve(file.Take("walk", 1, 3), hips, "Lcl Translation", "d|Z", {0, 10, 20, 30, 40});
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.Names("mesh"), ElementsAre());
  EXPECT_THAT(model.JointNames(), ElementsAre("hips", "spine"));
  EXPECT_EQ(model.clips.at("walk").duration, 2);
  EXPECT_THAT(model.Joint("spine", "walk", 0.5).origin, IsAt(0, 1, 15));
}

TEST(FbxImport, AnAdditiveLayerAddsToTheFirst) {
  FbxText file;
  const int bone = file.Node("bone", "LimbNode");
  file.Curve(file.Take("walk"), bone, "Lcl Translation", "d|X", {0, 2});
  file.Curve(file.Layer(), bone, "Lcl Translation", "d|X", {1, 1});
  EXPECT_THAT(Ok(file.Read()).Joint("bone", "walk", 0.5).origin, IsAt(2, 0, 0));
}

TEST(FbxImport, AJointThatCancelsItsParentsScaleKeepsItsSize) {
  FbxText file;
  const int arm = file.Node("arm", "LimbNode");
  file.Node("hand", "LimbNode", Whole("InheritType", 2) + Triple("Lcl Translation", {1, 0, 0}), arm);
  file.Curve(file.Take("reach"), arm, "Lcl Scaling", "d|X", {1, 3});
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.Joint("hand", "reach", 0.5).origin, IsAt(2, 0, 0));
  EXPECT_THAT(model.Joint("hand", "reach", 0.5).x, IsAt(1, 0, 0));
  EXPECT_THAT(model.warnings, ElementsAre());
}

TEST(FbxImport, TwoSkinsFindTheirOwnBonesOfOneName) {
  FbxText file;
  const int layer = file.Take("wave");
  for (const double height : {2.0, 3.0}) {
    const int bone = file.Node("hand", "LimbNode", Triple("Lcl Translation", {1, 0, 0}));
    file.AddCluster(file.Skin(file.Mesh(file.Node("twin", "Mesh"))), bone, 1, 1);
    file.Curve(layer, bone, "Lcl Translation", "d|Z", {0, height});
  }
  EXPECT_THAT(Ok(file.Read()).Corners("wave", 1), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 2), IsAt(0, 1, 0),
                                                              IsAt(0, 0, 0), IsAt(1, 0, 3), IsAt(0, 1, 0)));
}

TEST(FbxImport, ASkinIsStoredAtFullSizeThoughMostOfItsBonesRestShrunk) {
  FbxText file;
  const int skin = file.Skin(file.Mesh(file.Node("body", "Mesh")));
  for (const int vertex : {0, 1, 2}) {
    const double scale = vertex == 2 ? 1 : 0.01;
    file.AddCluster(skin, file.Node("bone", "LimbNode", Triple("Lcl Scaling", {scale, scale, scale})), vertex,
                    0);
  }
  const Model model = Ok(file.Read());
  EXPECT_THAT(Widen(model.mesh.surfaces.at(0).positions.at(2)), IsAt(0, 1, 0));
  EXPECT_THAT(model.Corners(), ElementsAre(IsAt(0, 0, 0), IsAt(0.01, 0, 0), IsAt(0, 1, 0)));
}

TEST(FbxImport, ABlendShapePassesThroughItsInBetween) {
  FbxText file;
  const int deformer =
      file.Add("Deformer", "face", "BlendShape", "Version: 100\n", file.Mesh(file.Node("head", "Mesh")));
  const int smile = file.Add("Deformer", "face.smile", "BlendShapeChannel",
                             "DeformPercent: 25\n" + Array<int>("FullWeights", {50, 100}), deformer);
  file.Shape(smile, "half", {0, 0, 2});
  file.Shape(smile, "full", {-4, 0, 0});
  file.Curve(file.Take("grin"), smile, "DeformPercent", "d|DeformPercent", {50, 100});
  const Model model = Ok(file.Read());
  EXPECT_EQ(model.mesh.morph_targets.at(1).name, "smile");
  EXPECT_THAT(model.Corners().at(0), IsAt(0, 0, 1));
  EXPECT_THAT(model.Corners("grin", 0.5).at(0), IsAt(-2, 0, 1));
}

TEST(FbxImport, EachInstanceHasItsOwnMaterial) {
  FbxText file;
  const int first = file.Node("first", "Mesh");
  const int second = file.Node("second", "Mesh");
  file.Link(file.Mesh(first), second);
  file.Add("Material", "red", "", "ShadingModel: \"phong\"\n", first);
  file.Add("Material", "blue", "", "ShadingModel: \"phong\"\n", second);
  EXPECT_THAT(Ok(file.Read()).mesh.material_slots, ElementsAre("red", "blue"));
}

TEST(FbxImport, OnlyTheFirstLevelOfAnLodGroupIsDrawn) {
  FbxText file;
  const int group = file.Node("rock", "LodGroup");
  file.Mesh(file.Node("near", "Mesh", "", group));
  file.Mesh(file.Node("far", "Mesh", "", group));
  EXPECT_THAT(Ok(file.Read()).PartNames(), ElementsAre("rock", "near"));
}

TEST(FbxImport, NamesACycleABadIndexAndATakeWithNoEnd) {
  FbxText cycle;
  const int a = cycle.Node("a", "Null", "", -1);
  cycle.Link(a, cycle.Node("b", "Null", "", a));
  EXPECT_THAT(ErrorOf(cycle.Read()).message, HasSubstr("\"a\" is in a cycle"));

  FbxText index;
  index.Mesh(index.Node("sound", "Mesh"));
  index.Mesh(index.Node("torn", "Mesh"), {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, -9});
  EXPECT_THAT(ErrorOf(index.Read()).message, HasSubstr("\"torn\": an index into its 3 vertices"));

  FbxText endless;
  endless.Curve(endless.Take("wait", 0, 100'000'000), endless.Node("bone", "LimbNode"), "Lcl Translation",
                "d|X", {0, 1}, FbxText::kLinear, 0, "Post-Extrapolation: { Type: R }\n");
  EXPECT_THAT(ErrorOf(endless.Read()).message, HasSubstr("frames"));
}

TEST(FbxImport, KeysThatAreHoursApartAreNotSampledAtEveryFrame) {
  FbxText file;
  file.Curve(file.Take("drift", 0, 100'000), file.Node("bone", "LimbNode"), "Lcl Translation", "d|X", {0, 1});
  std::string text = file.Text();
  text.replace(text.find("a: 0,46186158000"), 16, "a: 0,4618615800000000");
  const Model model = Ok(Import("fbx", text));
  EXPECT_LT(model.clips.at("drift").tracks.at(0).times.size(), 5000);
  EXPECT_THAT(model.Joint("bone", "drift", 25'000).origin, IsAt(0.25, 0, 0));
}

TEST(FbxImport, ATurnedJointUnderASquashedParentIsNotSheared) {
  FbxText file;
  const int arm = file.Node("arm", "LimbNode");
  const int hand =
      file.Node("hand", "LimbNode", Whole("InheritType", 2) + Triple("Lcl Rotation", {0, 0, 45}), arm);
  file.Curve(file.Take("reach"), arm, "Lcl Scaling", "d|X", {1, 3});
  EXPECT_THAT(Ok(file.Read()).warnings, ElementsAre(HasSubstr("\"hand\"")));

  file.Mesh(file.Node("glove", "Mesh", "", hand));
  const Model model = Ok(file.Read());
  const double half = std::sqrt(0.5);
  EXPECT_THAT(model.Corners("reach", 1),
              ElementsAre(IsAt(0, 0, 0), IsAt(half, half, 0), IsAt(-half, half, 0)));
  EXPECT_THAT(model.JointNames(), ElementsAre("arm", "hand.unscaled", "hand"));
}

TEST(FbxImport, SaysThatVersion5800IsTooOld) {
  EXPECT_THAT(ErrorOf(Import("fbx", "FBXHeaderExtension: {\n FBXVersion: 5800\n}")).message,
              HasSubstr("FBX 5800"));
  EXPECT_THAT(ErrorOf(Import("fbx", {"Kaydara FBX Binary  \0\x1a\0\xa8\x16\0\0", 27})).message,
              HasSubstr("FBX 5800"));
}

TEST(FbxImport, ACurveGoesOnBeyondItsKeysAsItsRuleSays) {
  for (const auto& [rule, x] : {std::pair('C', 2.0), {'K', 2.4}, {'R', 0.4}, {'M', 1.6}, {'A', 2.4}}) {
    FbxText file;
    file.Curve(file.Take("loop", 0, 3), file.Node("bone", "LimbNode"), "Lcl Translation", "d|X", {0, 2},
               FbxText::kLinear, 0,
               fmt::format("Post-Extrapolation: {{\nType: {}\nRepetition: -1\n}}\n", rule));
    EXPECT_THAT(Ok(file.Read()).Joint("bone", "loop", 1.2).origin, IsAt(x, 0, 0)) << rule;
  }
}

TEST(FbxImport, AnAdditiveLayerTurnsAndScalesOnTopOfTheFirstByItsWeight) {
  FbxText file;
  const int bone = file.Node("bone", "LimbNode");
  file.Curve(file.Take("aim"), bone, "Lcl Rotation", "d|X", {0, 90});
  const int half = file.Layer(Real("Weight", 50));
  file.Curve(half, bone, "Lcl Rotation", "d|Z", {0, 120});
  file.Curve(half, bone, "Lcl Scaling", "d|X", {1, 4});
  // X is doubled and turned 60 degrees towards Y, and then the first layer turns Y to Z.
  EXPECT_THAT(Ok(file.Read()).Joint("bone", "aim", 1).x, IsAt(1, 0, std::sqrt(3.0)));
}

TEST(FbxImport, ANodeWithTwoParentsIsAnInstanceUnderEach) {
  FbxText file;
  const int wheel = file.Node("wheel", "Mesh", "", file.Node("left", "Null"));
  file.Link(wheel, file.Node("right", "Null", Triple("Lcl Translation", {5, 0, 0})));
  file.Mesh(wheel);
  EXPECT_THAT(Ok(file.Read()).Corners().at(3), IsAt(5, 0, 0));
}

TEST(FbxImport, HiddenMeshesAreLeftOutAsTheirProgramHidesThem) {
  FbxText file;
  file.Mesh(file.Node("body", "Mesh"));
  file.Mesh(file.Node("child", "Mesh", "", file.Node("rig", "Null", Real("Visibility", 0))));
  const int guide = file.Node("guide", "Mesh");
  file.Mesh(guide);
  file.Link(guide, file.Add("CollectionExclusive", "guides", "DisplayLayer", Table(Whole("Show", 0)), -1));
  EXPECT_EQ(Ok(file.Read()).mesh.surfaces.size(), 1);
  EXPECT_EQ(Ok(Import("fbx", file.Text(), {}, {{{"include_hidden", true}}})).mesh.surfaces.size(), 3);
  file.creator = "Blender (stable FBX IO) - 4.0.2";
  EXPECT_EQ(Ok(file.Read()).mesh.surfaces.size(), 2);
}

TEST(FbxImport, KeyedVisibilityIsAWarning) {
  FbxText file;
  const int flash = file.Node("flash", "Mesh");
  file.Mesh(flash);
  file.Curve(file.Take("fire"), flash, "Visibility", "d|Visibility", {0, 1}, FbxText::kStepped);
  const Model model = Ok(file.Read());
  EXPECT_EQ(model.mesh.surfaces.size(), 1);
  EXPECT_THAT(model.warnings, ElementsAre(testing::ContainsRegex("visibility.*\"flash\"")));
}

TEST(FbxImport, CustomPropertiesStayWithTheirPart) {
  FbxText file;
  file.Mesh(file.Node(
      "door", "Mesh",
      "P: \"health\", \"Integer\", \"\", \"A+U\",40,0,100\n"
      "P: \"currentUVSet\", \"KString\", \"\", \"U\", \"map1\"\n"
      "P: \"side\", \"Enum\", \"\", \"A+U\",1, \"left~right\"\n"
      "P: \"UDP3DSMAX\", \"KString\", \"\", \"U\", \"locked = true&cr;&lf;sign = &quot;Keep out&quot;\"\n"));
  const Model model = Ok(file.Read());
  std::vector<std::string> described;
  for (const CanonicalParameter& property : model.mesh.parts.at(0).properties)
    described.push_back(
        fmt::format("{}={}{}", property.name, fmt::join(property.numbers, ","), property.text));
  EXPECT_THAT(described,
              testing::UnorderedElementsAre("health=40", "side=right", "locked=1", "sign=Keep out"));
  EXPECT_THAT(model.notes, IsEmpty());
}

TEST(FbxImport, ACustomPropertyMayHaveTheNameOfOneOfTheFormats) {
  FbxText file;
  file.creator = "Blender (stable FBX IO) - 4.0.2";
  std::string properties;
  for (const char* name : {"Show", "Size", "Opacity"})
    properties += fmt::format("P: \"{}\", \"double\", \"Number\", \"U\",0\n", name);
  file.Mesh(file.Node("sign", "Mesh", properties));
  EXPECT_EQ(Ok(file.Read()).mesh.parts.at(0).properties.size(), 3);
}

TEST(FbxImport, WhatIsNotReadIsReportedByName) {
  FbxText file;
  const int node = file.Node("sail", "Mesh", Real("Flutter", 2) + Real("SwitchedOff", 0));
  file.Mesh(node, {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, -3},
            Element("Wind", "ByVertice", Array<int>("Wind", {1, 2, 3})));
  file.Add("Cloth", "", "Canvas", "", node);
  file.Add("Constraint", "rope", "Parent-Child", "", -1);
  file.Node("hull", "NurbsSurface");
  file.Curve(file.Take("fade"), file.Material(node, ""), "DiffuseColor", "d|X", {0, 1});
  const Model model = Ok(file.Read());
  EXPECT_THAT(model.notes,
              testing::UnorderedElementsAre(testing::EndsWith(R"(: "Flutter", "LayerElementWind")"),
                                            testing::EndsWith(R"("Cloth Canvas")")));
  EXPECT_THAT(model.warnings, testing::UnorderedElementsAre(HasSubstr("\"rope\""), HasSubstr("\"hull\""),
                                                            HasSubstr("\"paint.DiffuseColor\"")));
}

TEST(FbxImport, RefusesACutFile) {
  FbxText file;
  file.Mesh(file.Node("sail", "Mesh"));
  const std::string text = file.Text();
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_FALSE(Import("fbx", text.substr(0, size))) << size;
}

}  // namespace
}  // namespace galley::test::fbx
