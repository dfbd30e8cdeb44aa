// The setting `vertex_layout`: attributes in order, each as `name`, `name?`, `name:format` or `name?:format`,
// with a bar between streams.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "galley/result.h"
#include "galley/vertex_attribute.h"

namespace galley::mesh {

/// A vertex format, less its number of components.
enum class NumberFormat : std::uint8_t {
  kFloat32,
  kFloat16,
  kUint8,
  kUint16,
  kUnorm8,
  kUnorm16,
  kSnorm8,
  kSnorm10,
  kSnorm16,
  kOct8,
  kOct16
};

struct WantedAttribute {
  VertexSemantic semantic = VertexSemantic::kPosition;
  std::optional<NumberFormat> format;  ///< Unset means the smallest format that keeps within the error.
  bool is_optional = false;            ///< If true, a mesh has the attribute only if its source does.
  std::uint16_t stream = 0;
};

Result<std::vector<WantedAttribute>> ParseLayout(std::string_view text);

std::string_view NameOf(VertexSemantic semantic);

}  // namespace galley::mesh
