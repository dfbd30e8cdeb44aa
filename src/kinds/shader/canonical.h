// A shader as its import leaves it: the text of every file that it may include, and its keywords. It is not
// preprocessed, since that differs from variant to variant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/serial.h"
#include "galley/shader_view.h"

namespace galley::shader {

enum class Language : std::uint8_t { kGlsl, kHlsl, kSpirv };

/// A file's place in `CanonicalShader::files`.
enum class FileIndex : std::uint32_t { kSource };

struct IncludeLine {
  std::string written;  ///< With its quotes or angle brackets.
  std::optional<FileIndex> file;
  std::string why_not;  ///< It is an error only in a variant that reaches it.
};

struct ShaderFile {
  std::string
      path;  ///< From the source's folder, or with a leading slash the project's. Empty for the source.
  std::string text;  ///< With LF line ends and without galley's pragmas. Or the bytes of a `.spv`.
  std::vector<IncludeLine> includes;
  std::uint32_t reached_at = 0;  ///< The source's line that first leads to it.
  bool is_once = false;
};

struct CanonicalShader {
  Language language = Language::kGlsl;
  std::vector<ShaderFile> files;
  Bytes variants;            ///< A VariantTable with no keys yet.
  std::string value_macros;  ///< Lines that number the keywords' values, for `#if` to compare.
  std::optional<ShaderStage> stated_stage;
  std::string dxc_version;

  const ShaderFile& At(FileIndex index) const { return files.at(static_cast<std::size_t>(index)); }
};

struct SourcePlace {
  FileIndex file = FileIndex::kSource;
  std::uint32_t line = 0;  ///< Zero when no line is to blame.

  friend bool operator==(const SourcePlace&, const SourcePlace&) = default;
};

/// Blames the source's line, and names the place first if that is in an include.
Error ErrorAt(const CanonicalShader& shader, SourcePlace place, const std::string& message,
              std::string help = {});

Result<CanonicalShader> UnpackShader(ByteSpan product);

void Fields(auto& visit, Is<IncludeLine> auto& include) {
  visit(include.written, include.file, include.why_not);
}

void Fields(auto& visit, Is<ShaderFile> auto& file) {
  visit(file.path, file.text, file.includes, file.reached_at, file.is_once);
}

void Fields(auto& visit, Is<CanonicalShader> auto& shader) {
  visit(shader.language, shader.files, shader.variants, shader.value_macros, shader.stated_stage,
        shader.dxc_version);
}

}  // namespace galley::shader
