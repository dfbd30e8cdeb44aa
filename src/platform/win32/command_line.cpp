#include "platform/win32/command_line.h"

#include "platform/win32/wide.h"

namespace galley::win32 {
namespace {

/// Backslashes are doubled only where a quote follows them. Anything that some runtime would expand as a
/// pattern is quoted too.
std::wstring Quoted(const std::wstring& argument) {
  if (!argument.empty() && argument.find_first_of(L" \t\n\v\"'*?[{~") == std::wstring::npos) return argument;
  std::wstring quoted = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : argument) {
    if (c == L'"') quoted.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, L'\\') + L'"';
}

struct WithoutCase {
  bool operator()(const std::wstring& a, const std::wstring& b) const {
    return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};

}  // namespace

std::wstring CommandLine(const DiskPath& program, const std::vector<std::string>& arguments) {
  std::wstring line = L'"' + PlainPath(program) + L'"';
  for (const std::string& argument : arguments) line += L' ' + Quoted(Wide(argument));
  return line;
}

std::wstring EnvironmentBlock(const std::map<std::string, std::string>& changes) {
  std::map<std::wstring, std::wstring, WithoutCase> variables;
  wchar_t* present = GetEnvironmentStringsW();
  for (const wchar_t* at = present; at != nullptr && *at != L'\0';) {
    const std::wstring_view entry = at;
    // The names that hold each drive's working folder start with '='.
    if (const std::size_t equals = entry.find(L'=', 1); equals != std::wstring_view::npos)
      variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    at += entry.size() + 1;
  }
  FreeEnvironmentStringsW(present);
  for (const auto& [name, value] : changes) {
    variables.erase(Wide(name));
    if (!value.empty()) variables.emplace(Wide(name), Wide(value));
  }
  std::wstring block;
  for (const auto& [name, value] : variables)
    block.append(name).append(1, L'=').append(value).append(1, L'\0');
  return block.append(1, L'\0');
}

}  // namespace galley::win32
