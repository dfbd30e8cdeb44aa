#include "kinds/mesh/gltf/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "base/try.h"
#include "geometry/vectors.h"
#include "steps/input_limits.h"

namespace galley::mesh::gltf {

namespace {

std::size_t JsonDepth(std::string_view text) {
  std::size_t deepest = 0;
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == '[' || letter == '{') deepest = std::max(deepest, ++depth);
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
  }
  return deepest;
}

/// As in `"roughnessFactor": 0,5`. Within an array, one cannot be told from a separator.
bool HasDecimalComma(std::string_view text) {
  for (std::size_t at = text.find("\":"); at != std::string_view::npos; at = text.find("\":", at + 1)) {
    const std::string_view rest =
        text.substr(std::min(text.find_first_not_of(" -0123456789", at + 2), text.size()));
    if (rest.size() > 1 && rest[0] == ',' && rest[1] >= '0' && rest[1] <= '9') return true;
  }
  return false;
}

}  // namespace

struct JsonState {
  /// From a value to a member or an item. Few places are ever shown, so they are spelt out only then.
  struct Step {
    std::size_t from = 0;
    std::size_t index = 0;  ///< Of the item, or of the key within `keys`.
    std::optional<std::uint32_t> key_size;
  };

  std::size_t Add(Step step) {
    steps.push_back(step);
    return steps.size() - 1;
  }

  std::deque<Step> steps{1};  ///< The first is the top-level value.
  std::string keys;
  simdjson::dom::parser parser;
  std::optional<Error> error;

  /// The members that were asked for and the objects that were asked, with repeats.
  std::vector<std::array<std::uintptr_t, 2>> asked;
  std::vector<std::array<std::uintptr_t, 2>> passed_over;
};

namespace {

/// It descends only where the reader has, so its depth is the reader's and not the file's.
class UnreadFinder {
 public:
  UnreadFinder(JsonState& state, const Json::UnreadVisitor& visit) : state_(state), visit_(visit) {
    std::ranges::sort(state.asked);
    std::ranges::sort(state.passed_over);
  }

  void Search(simdjson::dom::element value, const std::string& path) const {
    if (IsIn(state_.passed_over, value)) return;
    if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
      for (const simdjson::dom::element item : items) {
        if (IsIn(state_.asked, item)) Search(item, path);
      }
    } else if (simdjson::dom::object members; value.get(members) == simdjson::SUCCESS) {
      const bool are_extensions = path == "extensions." || path.ends_with(".extensions.");
      for (const auto [key, member] : members) {
        if (IsIn(state_.asked, member) || (key == "extensions" && !are_extensions)) {
          if (member.is_object() || member.is_array()) Search(member, path + std::string(key) + '.');
        } else if (!member.is_null() && (are_extensions || !IsEmpty(member))) {
          visit_(path + std::string(key), key);
        }
      }
    }
  }

 private:
  static bool IsIn(const std::vector<std::array<std::uintptr_t, 2>>& sorted, simdjson::dom::element value) {
    return std::ranges::binary_search(sorted, std::bit_cast<std::array<std::uintptr_t, 2>>(value));
  }

  static bool IsEmpty(simdjson::dom::element value) {
    if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS)
      return items.begin() == items.end();
    simdjson::dom::object members;
    return value.get(members) == simdjson::SUCCESS && members.begin() == members.end();
  }

  const JsonState& state_;
  const Json::UnreadVisitor& visit_;
};

}  // namespace

Error Malformed(std::string message) {
  return Invalid(std::move(message),
                 "the file is damaged, or its exporter has a fault: export the model again");
}

template <typename T>
std::optional<T> Json::As(std::string_view type_name) const {
  if (!element_) return std::nullopt;
  T value{};
  if (std::bit_cast<simdjson::dom::element>(*element_).get(value) == simdjson::SUCCESS) return value;
  Reject(fmt::format("must be {}", type_name));
  return std::nullopt;
}

JsonType Json::Type() const {
  if (!element_) return JsonType::kAbsent;
  const auto element = std::bit_cast<simdjson::dom::element>(*element_);
  if (element.is_bool()) return JsonType::kFlag;
  if (element.is_number()) return JsonType::kNumber;
  if (element.is_string()) return JsonType::kText;
  if (element.is_array()) return JsonType::kArray;
  return element.is_object() ? JsonType::kObject : JsonType::kAbsent;
}

std::string Json::Place() const {
  std::string place;
  for (std::size_t at = place_; at != 0; at = state_->steps[at].from) {
    const JsonState::Step& step = state_->steps[at];
    place.insert(0, step.key_size
                        ? (step.from != 0 ? "." : "") + state_->keys.substr(step.index, *step.key_size)
                        : fmt::format("[{}]", step.index));
  }
  return place;
}

Json Json::operator[](std::string_view key) const {
  Json member(*state_, std::nullopt,
              state_->Add({place_, state_->keys.size(), static_cast<std::uint32_t>(key.size())}),
              is_recorded_);
  state_->keys += key;
  const auto object = As<simdjson::dom::object>("an object");
  simdjson::dom::element found;
  if (object && object->at_key(key).get(found) == simdjson::SUCCESS && !found.is_null()) {
    member.element_ = std::bit_cast<Element>(found);
  }
  if (is_recorded_ && element_) state_->asked.push_back(*element_);
  if (is_recorded_ && member.element_) state_->asked.push_back(*member.element_);
  return member;
}

Json Json::Required(std::string_view key) const {
  Json member = (*this)[key];
  if (!member) member.Reject("is missing");
  return member;
}

std::vector<std::string_view> Json::Keys() const {
  std::vector<std::string_view> keys;
  if (const auto object = As<simdjson::dom::object>("an object")) {
    for (const simdjson::dom::key_value_pair member : *object) keys.push_back(member.key);
  }
  return keys;
}

std::vector<Json> Json::Items() const {
  std::vector<Json> items;
  if (const auto array = As<simdjson::dom::array>("an array")) {
    items.reserve(array->size());
    for (const simdjson::dom::element item : *array) {
      items.push_back(
          Json(*state_, std::bit_cast<Element>(item), state_->Add({place_, items.size()}), is_recorded_));
    }
  }
  return items;
}

std::string_view Json::Text(std::string_view fallback) const {
  return As<std::string_view>("a string").value_or(fallback);
}

bool Json::Flag() const {
  return As<bool>("true or false").value_or(false);
}

float Json::Number(float fallback) const {
  const double number = As<double>("a number").value_or(fallback);
  if (FitsFloat(number)) return static_cast<float>(number);
  Reject("is too large");
  return fallback;
}

double Json::Double() const {
  return As<double>("a number").value_or(0);
}

std::string Json::Digits() const {
  const auto element = std::bit_cast<simdjson::dom::element>(element_.value_or(Element()));
  if (std::int64_t whole = 0; element_ && element.get(whole) == simdjson::SUCCESS)
    return std::to_string(whole);
  if (std::uint64_t whole = 0; element_ && element.get(whole) == simdjson::SUCCESS)
    return std::to_string(whole);
  return fmt::format("{}", Double());
}

std::uint64_t Json::Whole(std::uint64_t fallback) const {
  const std::optional<double> number = As<double>("a number");
  if (!number) return fallback;
  if (*number >= 0 && *number <= 0x1p53 && *number == std::floor(*number))
    return static_cast<std::uint64_t>(*number);
  Reject(fmt::format("is {}, which is out of range or not a whole number", *number));
  return fallback;
}

std::optional<std::size_t> Json::IndexInto(std::string_view list, std::size_t size) const {
  if (!element_) return std::nullopt;
  const std::uint64_t index = Whole(size);
  if (index < size) return static_cast<std::size_t>(index);
  Reject(fmt::format("is out of range: it names {}[{}], and the file has {}", list, index, size));
  return std::nullopt;
}

void Json::ReadNumbers(std::span<float> out) const {
  if (!element_) return;
  const std::vector<Json> items = Items();
  if (items.size() != out.size()) {
    Reject(fmt::format("must have {} numbers{}", out.size(),
                       items.size() > out.size() ? ", and has more, as if written with decimal commas" : ""));
    return;
  }
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = items[i].Number(out[i]);
}

Json Json::Unrecorded() const {
  return {*state_, element_, place_, false};
}

void Json::PassOver() const {
  if (element_) state_->passed_over.push_back(*element_);
}

void Json::ForEachUnread(const UnreadVisitor& visit) const {
  if (element_) UnreadFinder(*state_, visit).Search(std::bit_cast<simdjson::dom::element>(*element_), {});
}

Error Json::Reject(std::string_view problem) const {
  if (!state_->error)
    state_->error = Malformed(fmt::format("{} {}", place_ == 0 ? "the file" : Place(), problem));
  return *state_->error;
}

Status Json::Check() const {
  if (state_->error) return *state_->error;
  return {};
}

JsonDocument::JsonDocument() : state_(std::make_unique<JsonState>()) {}
JsonDocument::~JsonDocument() = default;

Result<Json> JsonDocument::Parse(std::string_view text, JobContext& context) {
  simdjson::dom::element root;
  const auto parse = [&](std::size_t depth) {
    const simdjson::error_code code = state_->parser.allocate(text.size(), depth);
    return code != simdjson::SUCCESS ? code : state_->parser.parse(text.data(), text.size()).get(root);
  };
  simdjson::error_code code = parse(kLeastNesting);
  if (code == simdjson::DEPTH_ERROR) {
    const std::size_t depth = JsonDepth(text);
    GALLEY_TRY(context.CheckLimit(Limit::kNesting, depth));
    code = parse(depth + 1);
  }
  if (code == simdjson::MEMALLOC)
    return Error{ErrorCode::kSystem, "there is not enough memory to read the file"};
  if (code != simdjson::SUCCESS) {
    return Malformed(
        fmt::format("the glTF's JSON is cut short or not valid ({})",
                    HasDecimalComma(text) ? "a number has a decimal comma" : simdjson::error_message(code)));
  }
  return Json(*state_, std::bit_cast<Json::Element>(root), 0, true);
}

}  // namespace galley::mesh::gltf
