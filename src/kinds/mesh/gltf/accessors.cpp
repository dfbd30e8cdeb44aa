#include "kinds/mesh/gltf/accessors.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "steps/input_limits.h"

namespace galley::mesh::gltf {
namespace {

// An accessor with no buffer view takes no room in the file, so nothing else bounds its count.
constexpr std::uint64_t kMostZeroElements = 1U << 24U;
constexpr std::array<std::uint8_t, 64> kZeroElement{};

std::size_t ComponentSize(std::uint64_t component_type) {
  if (component_type == kByte || component_type == kUnsignedByte) return 1;
  if (component_type == kShort || component_type == kUnsignedShort) return 2;
  return component_type == kUnsignedInt || component_type == kFloat ? 4 : 0;
}

/// Of the types that a reader can ask for.
std::size_t ComponentCount(std::string_view type) {
  if (type == "MAT4") return 16;
  return type.starts_with("VEC") ? static_cast<std::size_t>(type[3] - '0') : 1;
}

Status Shape(const Json& component_type, const Json& count, Accessor& accessor) {
  const std::size_t size = ComponentSize(component_type.Whole());
  if (size == 0) return component_type.Reject("is not a component type of glTF");
  if (count.Whole() == 0 || count.Whole() > std::numeric_limits<std::uint32_t>::max())
    return count.Reject("is out of range");
  accessor.component_type = static_cast<std::uint32_t>(component_type.Whole());
  accessor.count = static_cast<std::uint32_t>(count.Whole());
  accessor.element_size = size * accessor.components;
  return {};
}

ByteSpan ElementOf(const Accessor& accessor, std::uint32_t index) {
  const auto sparse = std::ranges::lower_bound(accessor.sparse_indices, index);
  if (sparse != accessor.sparse_indices.end() && *sparse == index) {
    const auto place = static_cast<std::size_t>(sparse - accessor.sparse_indices.begin());
    return accessor.sparse_values.subspan(place * accessor.element_size);
  }
  return accessor.bytes.empty() ? kZeroElement : accessor.bytes.subspan(index * accessor.stride);
}

template <typename Component>
void Convert(ByteSpan element, bool normalized, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = static_cast<float>(LoadAt<Component>(element, i * sizeof(Component)));
    if (normalized)
      out[i] = std::max(out[i] / static_cast<float>(std::numeric_limits<Component>::max()), -1.0F);
  }
}

}  // namespace

std::string Accessor::Place() const {
  return fmt::format("accessors[{}]", number);
}

bool Accessor::IsUnsigned() const {
  return component_type == kUnsignedByte || component_type == kUnsignedShort ||
         component_type == kUnsignedInt;
}

std::uint32_t Accessor::Unsigned(std::uint32_t index) const {
  const ByteSpan element = ElementOf(*this, index);
  if (component_type == kUnsignedByte) return element[0];
  return component_type == kUnsignedShort ? LoadAt<std::uint16_t>(element, 0)
                                          : LoadAt<std::uint32_t>(element, 0);
}

void Accessor::Read(std::uint32_t index, std::span<float> out) const {
  const ByteSpan element = ElementOf(*this, index);
  out = out.first(components);
  switch (component_type) {
    case kByte:
      return Convert<std::int8_t>(element, normalized, out);
    case kUnsignedByte:
      return Convert<std::uint8_t>(element, normalized, out);
    case kShort:
      return Convert<std::int16_t>(element, normalized, out);
    case kUnsignedShort:
      return Convert<std::uint16_t>(element, normalized, out);
    case kUnsignedInt:
      return Convert<std::uint32_t>(element, normalized, out);
    default:
      return Convert<float>(element, false, out);
  }
}

std::vector<float> Accessor::ReadAll() const {
  std::vector<float> numbers(count * components);
  if (component_type == kFloat && sparse_indices.empty() && stride == element_size) {
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
  }
  for (std::uint32_t i = 0; i < count; ++i) Read(i, std::span(numbers).subspan(i * components));
  return numbers;
}

Result<const Accessor*> Accessors::Get(const Json& index, std::initializer_list<std::string_view> types) {
  GALLEY_ASSIGN(const std::size_t number, Find(index, types));
  std::optional<Accessor>& opened = opened_[number];
  if (opened) return &*opened;
  GALLEY_ASSIGN(Accessor accessor, Open(number));
  return &opened.emplace(std::move(accessor));
}

Result<Accessor> Accessors::Over(const Json& index, std::initializer_list<std::string_view> types,
                                 const DracoValues& values) {
  GALLEY_ASSIGN(const std::size_t number, Find(index, types));
  const Json& json = items_[number];
  const std::size_t size = ComponentSize(values.component_type) * values.components;
  if (size == 0 || values.components != ComponentCount(json["type"].Text()))
    return json.Reject("is not of the type that its Draco data holds");
  return Accessor{.number = number,
                  .count = static_cast<std::uint32_t>(values.bytes.size() / size),
                  .component_type = values.component_type,
                  .components = values.components,
                  .element_size = size,
                  .normalized = json["normalized"].Flag(),
                  .bytes = values.bytes,
                  .stride = size};
}

Status Accessors::Reserve(const Json& user, std::uint64_t numbers) {
  reserved_ = CappedSum(reserved_, CappedProduct(numbers, sizeof(float)));
  const Status allowed = context_.CheckLimit(Limit::kUnpackedBytes, reserved_);
  return allowed ? allowed : Within(user.Place(), allowed.GetError());
}

Result<std::size_t> Accessors::Find(const Json& index, std::initializer_list<std::string_view> types) const {
  const std::optional<std::size_t> found = index.IndexInto("accessors", items_.size());
  if (!found) return index.Reject("is missing");
  const Json type = items_[*found].Required("type");
  if (std::ranges::find(types, type.Text()) != types.end()) return *found;
  return type.Reject(
      fmt::format("is \"{}\", but {} needs {}", type.Text(), index.Place(), fmt::join(types, " or ")));
}

Result<Accessor> Accessors::Open(std::size_t number) {
  const Json& json = items_[number];
  Accessor accessor{.number = number,
                    .components = ComponentCount(json["type"].Text()),
                    .normalized = json["normalized"].Flag()};
  GALLEY_TRY(Shape(json.Required("componentType"), json.Required("count"), accessor));
  if (json["bufferView"]) {
    GALLEY_TRY(Locate(json, accessor));
  } else if (accessor.count > kMostZeroElements) {
    return json.Reject(fmt::format("has {} elements and no buffer view", accessor.count));
  }
  if (const Json sparse = json["sparse"]) GALLEY_TRY(OpenSparse(sparse, accessor));
  GALLEY_TRY(json.Check());
  return accessor;
}

Status Accessors::OpenSparse(const Json& sparse, Accessor& accessor) {
  const Json indices_json = sparse.Required("indices");
  Accessor indices{.components = 1};
  GALLEY_TRY(Shape(indices_json.Required("componentType"), sparse.Required("count"), indices));
  if (!indices.IsUnsigned()) return indices_json.Reject("must be unsigned integers");
  GALLEY_TRY(Locate(indices_json, indices));
  Accessor values{.count = indices.count, .element_size = accessor.element_size};
  GALLEY_TRY(Locate(sparse.Required("values"), values));
  if (values.stride != values.element_size) return sparse["values"].Reject("must be tightly packed");

  accessor.sparse_values = values.bytes;
  for (std::uint32_t i = 0; i < indices.count; ++i) {
    const std::uint32_t index = indices.Unsigned(i);
    if (index >= accessor.count)
      return indices_json.Reject(fmt::format("holds {}, which is out of range", index));
    if (i > 0 && index <= accessor.sparse_indices.back()) return indices_json.Reject("must rise");
    accessor.sparse_indices.push_back(index);
  }
  return {};
}

/// Finds the bytes that the `bufferView` and `byteOffset` of `json` name, for an accessor that has its shape.
Status Accessors::Locate(const Json& json, Accessor& accessor) {
  GALLEY_ASSIGN(const BufferView view, buffers_.View(json["bufferView"]));
  accessor.stride = view.stride != 0 ? view.stride : accessor.element_size;
  if (accessor.stride < accessor.element_size) {
    return json.Reject(fmt::format("has elements of {} bytes, in a view whose byteStride is {}",
                                   accessor.element_size, view.stride));
  }
  const std::uint64_t offset = json["byteOffset"].Whole();
  const std::uint64_t size = std::uint64_t{accessor.count - 1} * accessor.stride + accessor.element_size;
  if (!InBounds(offset, size, view.bytes.size())) {
    return json.Reject(fmt::format("runs past the end of its buffer view: it ends at byte {} of {}",
                                   offset + size, view.bytes.size()));
  }
  accessor.bytes = view.bytes.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
  return {};
}

}  // namespace galley::mesh::gltf
