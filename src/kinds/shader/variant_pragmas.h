// `#pragma variant`, `variant_exclude` and `variant_collapse`, from their words to a VariantTable.
#pragma once

#include <span>

#include "kinds/shader/canonical.h"

namespace galley::shader {

struct Pragma {
  SourcePlace place;
  std::vector<std::string> words;  ///< Its name, then its arguments.
};

/// With no keys. A rule may come before the keywords that it names.
Result<Bytes> BuildVariantTable(std::span<const Pragma> pragmas, const CanonicalShader& shader);

/// A table that has no keys, with `keys`.
Result<Bytes> WithKeys(ByteSpan table, const std::vector<VariantKey>& keys);

}  // namespace galley::shader
