// The cooked material: a header, tables of textures and parameters, then all their text.
#pragma once

#include <array>
#include <cstdint>

#include "formats/format_tag.h"
#include "galley/material_view.h"

namespace galley::material_layout {

inline constexpr FormatTag kTag = {{'G', 'M', 'A', 'T'}, 1};

struct Header {
  FormatTag tag = kTag;
  std::uint32_t file_size = 0;
  MaterialFactors factors;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  std::uint8_t double_sided = 0;
  std::uint8_t unlit = 0;
  std::uint8_t shader_count = 0;  ///< Their reference slots follow the textures'.
  std::uint32_t textures_offset = 0;
  std::uint32_t texture_count = 0;
  std::uint32_t parameters_offset = 0;
  std::uint32_t parameter_count = 0;
  std::uint32_t keywords_offset = 0;
  std::uint32_t keywords_size = 0;
};

struct Texture {
  std::uint32_t role_offset = 0;
  std::uint32_t role_size = 0;
  std::uint32_t reference_slot = 0;
  UvTransform transform;
  TextureSampler sampler;
  std::uint8_t uv_set = 0;
  std::array<std::uint8_t, 2> reserved{};
};

struct Parameter {
  std::uint32_t name_offset = 0;
  std::uint32_t name_size = 0;
  std::uint32_t text_offset = 0;
  std::uint32_t text_size = 0;
  std::array<float, 4> numbers{};
  ParameterType type = ParameterType::kNumbers;
  std::uint8_t count = 0;
  std::array<std::uint8_t, 2> reserved{};
};

static_assert(sizeof(MaterialFactors) == 48 && sizeof(UvTransform) == 20 && sizeof(TextureSampler) == 5);
static_assert(sizeof(Header) == 88 && sizeof(Texture) == 40 && sizeof(Parameter) == 36);

}  // namespace galley::material_layout
