// A keyword's values may be names, such as LOW and HIGH. The preprocessor takes any name that it does not
// know for zero, so each is given its place as a number, and whatever would still compare wrongly is refused.
#pragma once

#include <map>
#include <set>

#include "formats/shader/variant_table.h"
#include "kinds/shader/source_text.h"

namespace galley::shader {

/// What the keyword's macro stands for: a name's place, or any other value as it is written.
std::string MacroOf(const VariantTable& table, std::uint32_t keyword, std::uint32_t digit);

/// Gathers how a shader's directives use words.
class ValueNames {
 public:
  void Take(const Directive& directive);

  /// Lines that define KEYWORD_NAME for every name, and the bare name where a directive uses it.
  Result<std::string> Macros(const VariantTable& table) const;

 private:
  using Words = std::set<std::string, std::less<>>;

  /// Those that an `#if` may come to, through any macros.
  Words Compared() const;

  Words in_conditions_;
  Words in_directives_;
  std::map<std::string, Words, std::less<>> bodies_;
};

}  // namespace galley::shader
