// What the shader cooker asks of galley-worker. A mistake in a shader is part of an answer and does not fail
// the task, so the worker stays up, with the compiler's tables built.
#pragma once

#include "formats/shader/shader_layout.h"
#include "kinds/shader/settings.h"

namespace galley::shader {

/// Answers a packed ShaderTask. Its version is that of the cooker.
inline constexpr WorkerTask kCompileTask{"shader", 1};

struct ShaderTask {
  enum class Type : std::uint8_t { kPreprocess, kCompile };

  Type type = Type::kPreprocess;
  ByteSpan product;
  CompileOptions options;
  std::vector<std::string> preambles;  ///< The macros of each variant. A compile has one.
};

struct CompilerMessage {
  SourcePlace place;
  std::string text;
  std::string help;
};

/// The answer to kPreprocess is one for each variant.
struct Preprocessed {
  std::vector<CompilerMessage> errors;
  Hash text;                       ///< A hash of the variant's lines that are not blank.
  std::vector<SourcePlace> lines;  ///< The place that each of those lines comes from.
};

struct Compiled {
  std::vector<CompilerMessage> errors;
  std::vector<CompilerMessage> warnings;
  ShaderStage stage = ShaderStage::kVertex;
  std::vector<Bytes> code{shader_layout::kTargetCount};
  std::vector<std::string> entry_points{shader_layout::kTargetCount};
  Bytes reflection;  ///< See shader_layout::Reflection.
};

void Fields(auto& visit, Is<ShaderTask> auto& task) {
  visit(task.type, task.product, task.options, task.preambles);
}

void Fields(auto& visit, Is<CompilerMessage> auto& message) {
  visit(message.place, message.text, message.help);
}

void Fields(auto& visit, Is<Preprocessed> auto& variant) {
  visit(variant.errors, variant.text, variant.lines);
}

void Fields(auto& visit, Is<Compiled> auto& variant) {
  visit(variant.errors, variant.warnings, variant.stage, variant.code, variant.entry_points,
        variant.reflection);
}

}  // namespace galley::shader
