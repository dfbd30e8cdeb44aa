#include "kinds/placements/actor_lines.h"

#include <fmt/format.h>

#include <set>

#include "base/pieces.h"
#include "base/text.h"
#include "geometry/euler.h"
#include "kinds/placements/spellings.h"
#include "steps/setting_text.h"

namespace galley::placements {
namespace {

constexpr std::string_view kMarkStart = "# placed ";
constexpr std::size_t kMarkDigits = 6;

/// Rounds off the noise that a chain of transforms leaves, so that 0.99999994 is written as 1.
float Tidy(double number, double steps_per_unit) {
  return static_cast<float>(std::round(number * steps_per_unit) / steps_per_unit) + 0.0F;
}

Float3 Tidy(Vector vector, double steps_per_unit) {
  return {Tidy(vector.x, steps_per_unit), Tidy(vector.y, steps_per_unit), Tidy(vector.z, steps_per_unit)};
}

std::string ListText(std::span<const float> numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

/// Returns angles where they are as exact as the quaternion, because people can read and change those.
std::optional<std::string> RotationText(const Float4& rotation) {
  const Quaternion exact = Normalized(ToQuaternion(rotation));
  const auto is_near = [&](const Quaternion& other) {
    return Length((Quaternion{other.axis * -1, other.w} * exact).axis) < 1e-6;
  };
  if (is_near({})) return std::nullopt;
  for (const double steps_per_degree : {1e2, 1e4}) {
    const Float3 degrees = Tidy(ToEuler(exact, "xyz"), steps_per_degree);
    if (is_near(FromEuler(Widen(degrees)))) return ListText(degrees);
  }
  return ListText(Narrow(exact));
}

std::optional<std::string> ScaleText(const Float3& scale) {
  std::array<std::string, 3> texts;
  std::ranges::transform(scale, texts.begin(), [](float each) { return fmt::format("{:.6g}", each); });
  if (std::ranges::count(texts, texts[0]) < 3) return fmt::format("[{}]", fmt::join(texts, ", "));
  return texts[0] != "1" ? std::optional(texts[0]) : std::nullopt;
}

/// Collects the lines of an actor's `light` or `camera`, with each number held to what the key accepts.
class ComponentLines {
 public:
  ComponentLines(std::string_view table, std::string_view type, std::vector<ActorLine>& lines)
      : table_(table), lines_(lines) {
    Add("type", Quoted(type));
  }

  void Add(std::string_view key, std::string value) {
    lines_.push_back({{std::string(table_), std::string(key)}, std::move(value)});
  }

  void AddNumber(std::string_view key, float number, float most) { Add(key, Text(number, most)); }

  void AddUnlessZero(std::string_view key, float number, float most) {
    if (number > 0) AddNumber(key, number, most);
  }

  void AddNumbers(std::string_view key, std::span<const float> numbers) {
    std::vector<std::string> texts;
    for (const float number : numbers) texts.push_back(Text(number, 1e6F));
    Add(key, fmt::format("[{}]", fmt::join(texts, ", ")));
  }

 private:
  static std::string Text(float number, float most) {
    return fmt::format("{:.6g}", number > 0 ? std::min(number, most) : 0.0F);
  }

  std::string_view table_;
  std::vector<ActorLine>& lines_;
};

void AddLightLines(const Light& light, std::vector<ActorLine>& lines) {
  ComponentLines table("light", kLightTypes.at(static_cast<std::size_t>(light.type)), lines);
  table.AddNumbers("color", light.color);
  table.AddNumber("intensity", light.intensity, 1e9F);
  if (light.type == LightType::kArea) {
    table.AddNumbers("size", light.size);
  } else {
    table.AddUnlessZero("radius", light.radius, 45);
  }
  if (light.type != LightType::kSun) table.AddUnlessZero("range", light.range, 1e6F);
  if (light.type != LightType::kSpot) return;
  table.AddNumber("inner_angle", std::min(light.inner_angle, light.outer_angle), 90);
  table.AddNumber("outer_angle", light.outer_angle, 90);
}

void AddCameraLines(const Camera& camera, std::vector<ActorLine>& lines) {
  ComponentLines table("camera", kProjections.at(static_cast<std::size_t>(camera.projection)), lines);
  if (camera.projection == Projection::kPerspective) {
    table.AddNumber("fov", camera.fov, 180);
  } else {
    table.AddNumber("height", camera.height, 1e6F);
  }
  table.AddUnlessZero("aspect", camera.aspect, 1e6F);
  table.AddNumber("near", camera.clip_start, 1e9F);
  table.AddUnlessZero("far", camera.clip_end, 1e9F);
}

/// An artist's text stays text, even if it looks like one of a config's references.
std::string PropertyText(const std::string& text) {
  const bool needs_escape = text.starts_with("asset:") || text.starts_with("stream:") ||
                            (text.starts_with("text:") && std::ranges::count(text, ':') > 1);
  return Quoted(ValidUtf8(needs_escape ? "text:" + text : text));
}

std::string PropertyValue(const CanonicalParameter& property) {
  if (property.type == ParameterType::kText) return PropertyText(property.text);
  if (property.type == ParameterType::kFlag) return property.numbers.at(0) != 0 ? "true" : "false";
  std::vector<std::string> numbers;
  // The text has the exact digits of numbers that a float cannot hold.
  if (property.text.empty()) {
    for (const float number : property.numbers) numbers.push_back(fmt::format("{}", number));
  } else {
    ForEachPiece(property.text, ',', [&](std::string_view digits) { numbers.emplace_back(digits); });
  }
  for (std::string& number : numbers) {
    // TOML's whole numbers end at 2^63.
    const bool is_whole = number.find_first_not_of("-0123456789") == std::string::npos;
    if (is_whole && number.size() >= 19 && (number.size() > 19 || number > "9223372036854775807"))
      number += ".0";
  }
  return numbers.size() == 1 ? numbers[0] : fmt::format("[{}]", fmt::join(numbers, ", "));
}

/// A name such as "loot.gold" becomes a key within a table, unless "loot" is a value too.
KeyPath PropertyKey(const std::string& name, const std::set<std::string, std::less<>>& names) {
  KeyPath key = {"properties"};
  for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    if (names.contains(std::string_view(name).substr(0, dot))) return {"properties", name};
  }
  for (std::size_t start = 0; start <= name.size(); start += key.back().size() + 1)
    key.push_back(name.substr(start, name.find('.', start) - start));
  return key;
}

void AddPropertyLines(std::span<const CanonicalParameter> properties, std::vector<ActorLine>& lines) {
  std::set<std::string, std::less<>> names;
  std::vector<const CanonicalParameter*> distinct;
  for (const CanonicalParameter& property : properties) {
    if (names.insert(ValidUtf8(property.name)).second) distinct.push_back(&property);
  }
  for (const CanonicalParameter* property : distinct)
    lines.push_back({PropertyKey(ValidUtf8(property->name), names), PropertyValue(*property)});
}

}  // namespace

std::vector<ActorLine> LinesOf(const Object& object) {
  std::vector<ActorLine> lines;
  const auto add = [&](std::string_view key, std::optional<std::string> value) {
    if (value) lines.push_back({{std::string(key)}, *std::move(value)});
  };
  if (!object.name.empty()) add("name", Quoted(ValidUtf8(object.name)));
  if (object.body) add(kBodyKeys.at(static_cast<std::size_t>(object.body->kind)), "");
  add("position", ListText(Tidy(Widen(object.transform.translation), 1e6)));
  add("rotation", RotationText(object.transform.rotation));
  add("scale", ScaleText(object.transform.scale));
  if (!object.is_static) add("static", "false");
  if (!object.casts_shadow) add("casts_shadow", "false");
  if (object.light) AddLightLines(*object.light, lines);
  if (object.camera) AddCameraLines(*object.camera, lines);
  AddPropertyLines(object.properties, lines);
  return lines;
}

std::string KeyText(std::span<const std::string> key) {
  constexpr std::string_view kBare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  std::string text;
  for (const std::string& name : key) {
    if (!text.empty()) text += '.';
    text += !name.empty() && name.find_first_not_of(kBare) == std::string::npos ? name : Quoted(name);
  }
  return text;
}

std::string DigitsOf(std::string_view value) {
  std::string plain(value);
  if (value.starts_with('['))
    std::erase_if(plain, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
  return Hash::Of(plain).ToString().substr(0, kMarkDigits);
}

std::string LabelOf(const Body& body) {
  std::string label = fmt::format(" ({})", body.name);
  // A comment cannot hold a control character.
  std::ranges::replace_if(
      label, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == 0x7f; }, '_');
  return label;
}

std::optional<Mark> Mark::In(std::string_view comment) {
  if (!comment.starts_with(kMarkStart) || comment.size() < kMarkStart.size() + kMarkDigits)
    return std::nullopt;
  return Mark{comment.substr(kMarkStart.size(), kMarkDigits),
              comment.substr(kMarkStart.size() + kMarkDigits)};
}

std::string Mark::After(std::string_view value, std::string_view rest) {
  return fmt::format("{}  {}{}{}", value, kMarkStart, DigitsOf(value), rest);
}

}  // namespace galley::placements
