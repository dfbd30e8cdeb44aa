#include <fmt/format.h>

#include <bit>
#include <numbers>

#include "kinds/models/model.h"

namespace galley::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Number>
std::string Array(std::string_view name, const std::vector<Number>& numbers) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
}

std::string Triple(std::string_view name, Vector value) {
  return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n", name, value.x, value.y, value.z);
}

std::string Whole(std::string_view name, std::int64_t value) {
  return fmt::format("P: \"{}\", \"int\", \"Integer\", \"\",{}\n", name, value);
}

/// Writes a text FBX, in metres and Y up unless `settings` says otherwise. Each method returns an object's
/// id.
class FbxText {
 public:
  static constexpr std::int64_t kSecond = 46'186'158'000;
  static constexpr std::int64_t kStepped = 0x2;
  static constexpr std::int64_t kLinear = 0x4;
  static constexpr std::int64_t kCubic = 0x408;

  std::string settings = "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n";

  int Add(std::string_view type, std::string_view name, std::string_view subtype, const std::string& body,
          int owner, std::string_view property = {}) {
    objects_ +=
        fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", type, ++last_, name, subtype, body);
    if (owner >= 0) Link(last_, owner, property);
    return last_;
  }

  void Link(int source, int owner, std::string_view property = {}) {
    links_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, owner)
                               : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, owner, property);
  }

  int Node(std::string_view name, std::string_view subtype, const std::string& properties = {},
           int parent = 0) {
    return Add("Model", name, subtype, "Version: 232\nProperties70: {\n" + properties + "}\n", parent);
  }

  int Mesh(int node, const std::vector<double>& points = {0, 0, 0, 1, 0, 0, 0, 1, 0},
           const std::vector<int>& corners = {0, 1, -3}) {
    const std::string materials =
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "
        "\"IndexToDirect\"\n" +
        Array<int>("Materials", {0}) +
        "}\nLayer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n";
    return Add("Geometry", "", "Mesh",
               Array("Vertices", points) + Array("PolygonVertexIndex", corners) + materials, node);
  }

  /// Binds one vertex to a bone that stands at `x`.
  void Bind(int mesh, int bone, int vertex, double x) {
    const auto at = [](double offset) {
      return std::vector<double>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset, 0, 0, 1};
    };
    const std::string body = Array<int>("Indexes", {vertex}) + Array<int>("Weights", {1}) +
                             Array("Transform", at(-x)) + Array("TransformLink", at(x));
    Link(bone, Add("Deformer", "", "Cluster", body, Add("Deformer", "", "Skin", "Version: 101\n", mesh)));
  }

  void Shape(int channel, std::string_view name, const std::vector<double>& delta) {
    Add("Geometry", name, "Shape",
        Array<int>("Indexes", {0}) + Array("Vertices", delta) + Array<int>("Normals", {0, 0, 0}), channel);
  }

  /// Returns its layer.
  int Take(std::string_view name, std::int64_t start = 0, std::int64_t stop = 1) {
    const std::string span = Whole("LocalStart", start * kSecond) + Whole("LocalStop", stop * kSecond);
    return Layer(take_ = Add("AnimationStack", name, "", "Properties70: {\n" + span + "}\n", -1));
  }

  int Layer(int take = 0) { return Add("AnimationLayer", "", "", "", take != 0 ? take : take_); }

  /// A key each second from zero.
  void Curve(int layer, int object, std::string_view property, std::string_view component,
             const std::vector<double>& values, std::int64_t flags = kLinear, float slope = 0) {
    const int curves = Add("AnimationCurveNode", "", "", "", layer);
    Link(curves, object, property);
    std::vector<std::int64_t> times(values.size());
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<std::int64_t>(i) * kSecond;
    Add("AnimationCurve", "", "",
        Array("KeyTime", times) + Array("KeyValueFloat", values) +
            Array<std::int64_t>("KeyAttrFlags", {flags}) +
            Array<std::int32_t>("KeyAttrDataFloat", {std::bit_cast<std::int32_t>(slope), 0, 0, 0}) +
            Array<std::size_t>("KeyAttrRefCount", {values.size()}),
        curves, component);
  }

  std::string Text() const {
    return "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: "
           "{\nProperties70: {\n" +
           settings + "}\n}\nObjects: {\n" + objects_ + "}\nConnections: {\n" + links_ + "}";
  }

  Result<Model> Read() const { return Import("fbx", Text()); }

 private:
  std::string objects_;
  std::string links_;
  int last_ = 0;
  int take_ = 0;
};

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
    file.Bind(file.Mesh(file.Node("twin", "Mesh")), bone, 1, 1);
    file.Curve(layer, bone, "Lcl Translation", "d|Z", {0, height});
  }
  EXPECT_THAT(Ok(file.Read()).Corners("wave", 1), ElementsAre(IsAt(0, 0, 0), IsAt(1, 0, 2), IsAt(0, 1, 0),
                                                              IsAt(0, 0, 0), IsAt(1, 0, 3), IsAt(0, 1, 0)));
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
  EXPECT_THAT(ErrorOf(index.Read()).message, HasSubstr("\"torn\": its mesh is damaged"));

  FbxText endless;
  endless.Curve(endless.Take("wait", 0, 100'000'000), endless.Node("bone", "LimbNode"), "Lcl Translation",
                "d|X", {0, 1});
  std::string text = endless.Text();
  text.replace(text.find("a: 0,46186158000"), 16, "a: 0,4618615800000000000");
  EXPECT_THAT(ErrorOf(Import("fbx", text)).message, HasSubstr("frames"));
}

TEST(FbxImport, SaysThatVersion6100IsTooOld) {
  EXPECT_THAT(ErrorOf(Import("fbx", "FBXHeaderExtension: {\n FBXVersion: 6100\n}")).message,
              HasSubstr("FBX 6100"));
  EXPECT_THAT(ErrorOf(Import("fbx", {"Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0", 27})).message,
              HasSubstr("FBX 6100"));
}

TEST(FbxImport, RefusesACutFile) {
  FbxText file;
  file.Mesh(file.Node("sail", "Mesh"));
  const std::string text = file.Text();
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_FALSE(Import("fbx", text.substr(0, size))) << size;
}

}  // namespace
}  // namespace galley::test
