// Parses the header of a PLY file, which declares the layout of all that follows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "galley/result.h"

namespace galley::mesh::ply {

enum class Encoding : std::uint8_t { kText, kLittleEndian, kBigEndian };

struct NumberType {
  enum class Form : std::uint8_t { kSigned, kUnsigned, kFloat };

  Form form = Form::kFloat;
  std::uint8_t size = 4;  ///< In bytes.
};

struct Property {
  std::string name;
  NumberType type;
  std::optional<NumberType> count_type;  ///< Only a list has one.
};

/// A table, such as the vertices. It has `count` items, and each item has a value for every property.
struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
  std::vector<std::string> texture_files;
  std::string_view body;  ///< The rest of the file.
  std::uint32_t line_count = 0;
};

Result<Header> ParseHeader(std::string_view file);

Error Damaged(std::string_view cause);

}  // namespace galley::mesh::ply
