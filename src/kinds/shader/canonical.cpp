#include "kinds/shader/canonical.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/shader/variant_table.h"
#include "steps/damaged_product.h"

namespace galley::shader {

Error ErrorAt(const CanonicalShader& shader, SourcePlace place, const std::string& message,
              std::string help) {
  if (place.file == FileIndex::kSource)
    return {ErrorCode::kInvalid, ValidUtf8(message), std::move(help), place.line};
  const ShaderFile& file = shader.At(place.file);
  return {ErrorCode::kInvalid, ValidUtf8(fmt::format("in {}:{}: {}", file.path, place.line, message)),
          std::move(help), file.reached_at};
}

Result<CanonicalShader> UnpackShader(ByteSpan product) {
  std::optional<CanonicalShader> shader = Unpack<CanonicalShader>(product);
  if (!shader || shader->files.empty() || !VariantTable::Open(shader->variants))
    return DamagedProduct("shader");
  return *std::move(shader);
}

}  // namespace galley::shader
