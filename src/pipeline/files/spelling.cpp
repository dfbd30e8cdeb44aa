#include "pipeline/files/spelling.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/text.h"

namespace galley {
namespace {

std::string Mapped(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
}

}  // namespace

std::string Composed(std::string_view text) {
  return IsAscii(text) ? std::string(text) : Mapped(text, 0);
}

VirtualPath Composed(VirtualPath path) {
  if (IsAscii(path.Text())) return path;
  return VirtualPath::Trusted(Mapped(path.Text(), 0));
}

std::string Folded(std::string_view text) {
  return IsAscii(text) ? AsciiLower(text) : Mapped(text, UTF8PROC_CASEFOLD);
}

bool IsFolded(std::string_view text) {
  if (!IsAscii(text)) return Folded(text) == text;
  return std::ranges::none_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

std::string FoldedName(std::string_view written_path) {
  return Folded(written_path.substr(written_path.find_last_of("/\\") + 1));
}

}  // namespace galley
