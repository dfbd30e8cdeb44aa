// Writes small FBX files for tests.
#pragma once

#include <fmt/format.h>

#include <bit>

#include "kinds/models/model.h"

namespace galley::test::fbx {

template <typename Number>
std::string Array(std::string_view name, const std::vector<Number>& numbers) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
}

inline std::string Triple(std::string_view name, Vector value) {
  return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n", name, value.x, value.y, value.z);
}

inline std::string Whole(std::string_view name, std::int64_t value) {
  return fmt::format("P: \"{}\", \"int\", \"Integer\", \"\",{}\n", name, value);
}

inline std::string Real(std::string_view name, double value) {
  return fmt::format("P: \"{}\", \"Number\", \"\", \"A\",{}\n", name, value);
}

inline std::string Table(const std::string& properties) {
  return "Properties70: {\n" + properties + "}\n";
}

/// Returns a layer element of a mesh, such as "Normal" or "UV", around the records of its arrays.
inline std::string Element(std::string_view sort, std::string_view mapping, const std::string& arrays,
                           std::string_view name = {}, int number = 0) {
  return fmt::format("LayerElement{}: {} {{\nName: \"{}\"\nMappingInformationType: \"{}\"\n{}}}\n", sort,
                     number, name, mapping, arrays);
}

/// Writes a text FBX, in metres and Y up unless `settings` says otherwise. Each method returns an object's
/// id.
class FbxText {
 public:
  static constexpr std::int64_t kSecond = 46'186'158'000;
  static constexpr std::int64_t kStepped = 0x2;
  static constexpr std::int64_t kLinear = 0x4;
  static constexpr std::int64_t kCubic = 0x408;

  std::string creator = "FBX SDK";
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
    return Add("Model", name, subtype, Table(properties), parent);
  }

  int Mesh(int node, const std::vector<double>& points = {0, 0, 0, 1, 0, 0, 0, 1, 0},
           const std::vector<int>& corners = {0, 1, -3}, const std::string& elements = {}) {
    return Add("Geometry", "", "Mesh",
               Array("Vertices", points) + Array("PolygonVertexIndex", corners) + elements, node);
  }

  int Material(int node, const std::string& properties, std::string_view name = "paint") {
    return Add("Material", name, "", "ShadingModel: \"phong\"\n" + Table(properties), node);
  }

  int Texture(int owner, std::string_view property, std::string_view path,
              const std::string& properties = {}) {
    return Add("Texture", path, "", fmt::format("RelativeFilename: \"{}\"\n{}", path, Table(properties)),
               owner, property);
  }

  int Skin(int mesh) { return Add("Deformer", "", "Skin", "Version: 101\n", mesh); }

  /// Binds one vertex to a bone that stands at `x`.
  void AddCluster(int skin, int bone, int vertex, double x) {
    const auto at = [](double offset) {
      return std::vector<double>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset, 0, 0, 1};
    };
    const std::string body = Array<int>("Indexes", {vertex}) + Array<int>("Weights", {1}) +
                             Array("Transform", at(-x)) + Array("TransformLink", at(x));
    Link(bone, Add("Deformer", "", "Cluster", body, skin));
  }

  void Shape(int channel, std::string_view name, const std::vector<double>& delta) {
    Add("Geometry", name, "Shape",
        Array<int>("Indexes", {0}) + Array("Vertices", delta) + Array<int>("Normals", {0, 0, 0}), channel);
  }

  /// Returns its layer.
  int Take(std::string_view name, std::int64_t start = 0, std::int64_t stop = 1) {
    const std::string span = Whole("LocalStart", start * kSecond) + Whole("LocalStop", stop * kSecond);
    take_ = Add("AnimationStack", name, "", Table(span), -1);
    return Layer();
  }

  /// Adds a layer to the last take.
  int Layer(const std::string& properties = {}) {
    return Add("AnimationLayer", "", "", Table(properties), take_);
  }

  /// A key each second from zero.
  void Curve(int layer, int object, std::string_view property, std::string_view component,
             const std::vector<double>& values, std::int64_t flags = kLinear, float slope = 0,
             const std::string& records = {}) {
    const int curves = Add("AnimationCurveNode", "", "", "", layer);
    Link(curves, object, property);
    std::vector<std::int64_t> times(values.size());
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<std::int64_t>(i) * kSecond;
    Add("AnimationCurve", "", "",
        Array("KeyTime", times) + Array("KeyValueFloat", values) +
            Array<std::int64_t>("KeyAttrFlags", {flags}) +
            Array<std::int32_t>("KeyAttrDataFloat", {std::bit_cast<std::int32_t>(slope), 0, 0, 0}) +
            Array<std::size_t>("KeyAttrRefCount", {values.size()}) + records,
        curves, component);
  }

  std::string Text() const {
    return "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: \"" + creator +
           "\"\n}\nGlobalSettings: "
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

}  // namespace galley::test::fbx
