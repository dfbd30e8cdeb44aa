#include "kinds/mesh/ply/body.h"

#include <fmt/core.h>

#include <bit>

#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::ply {

Status BodyReader::Read(const Element& element, std::uint64_t index, Item& item) {
  if (ReadItem(element, item)) return {};
  return DamagedHere(fmt::format("{} {} of {} is missing or incomplete", classic::Excerpt(element.name),
                                 index + 1, element.count));
}

Error BodyReader::DamagedHere(std::string_view cause) const {
  Error error = Damaged(cause);
  if (header_.encoding == Encoding::kText) error.line = header_.line_count + lines_.LineNumber();
  return error;
}

bool BodyReader::ReadItem(const Element& element, Item& item) {
  if (header_.encoding == Encoding::kText) {
    rest_ = {};
    while (rest_.empty() && !lines_.IsAtEnd()) rest_ = lines_.Next();
  }
  item.scalars.resize(element.properties.size());
  item.lists.resize(element.properties.size());
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    double& first = item.scalars[i];
    if (!Take(property.count_type.value_or(property.type), first)) return false;
    if (!property.count_type) continue;
    // Each number takes at least a byte, so a false count cannot claim much memory.
    if (!(first >= 0 && first <= static_cast<double>(rest_.size()))) return false;
    item.lists[i].resize(static_cast<std::size_t>(first));
    for (double& number : item.lists[i]) {
      if (!Take(property.type, number)) return false;
    }
  }
  return !element.properties.empty();
}

bool BodyReader::Take(NumberType type, double& number) {
  if (header_.encoding == Encoding::kText) return classic::TakeNumber(rest_, number);
  if (rest_.size() < type.size) return false;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < type.size; ++i)
    bits = bits << 8U |
           static_cast<std::uint8_t>(rest_[header_.encoding == Encoding::kBigEndian ? i : type.size - 1 - i]);
  rest_.remove_prefix(type.size);
  if (type.form == NumberType::Form::kFloat) {
    number =
        type.size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if (type.form == NumberType::Form::kSigned) {
    const unsigned spare = 64 - 8U * type.size;
    number = static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  } else {
    number = static_cast<double>(bits);
  }
  return true;
}

}  // namespace galley::mesh::ply
