#include "kinds/mesh/obj/mtl.h"

#include "base/text.h"
#include "kinds/mesh/classic/numbers.h"

namespace galley::mesh::obj {
namespace {

/// Takes one documented option, with its values, off `text`. Returns false if `text` starts with none.
bool TakeOption(std::string_view& text, MtlMap& map) {
  // These only say how a renderer should filter or store the picture, or belong to reflection maps.
  constexpr std::array<std::string_view, 6> kHarmless = {"-blendu", "-blendv", "-texres",
                                                         "-boost",  "-type",   "-colorspace"};
  std::string_view rest = text;
  const std::string_view option = classic::TakeWord(rest);
  Float3 numbers{};
  bool is_unread = false;
  if (option == "-s" || option == "-o") {
    Float2& target = option == "-s" ? map.scale : map.offset;
    std::copy_n(numbers.begin(), std::min(classic::TakeFloats(rest, numbers), target.size()), target.begin());
  } else if (option == "-bm") {
    classic::TakeFloats(rest, {&map.bump_scale, 1});
  } else if (option == "-mm") {
    if (classic::TakeFloats(rest, std::span(numbers).first(2)) == 2) map.gain = std::max(numbers[1], 0.0F);
    is_unread = numbers[0] != 0;
  } else if (option == "-t") {
    classic::TakeFloats(rest, numbers);
    is_unread = numbers != Float3{};
  } else if (option == "-clamp") {
    map.clamps = classic::TakeWord(rest) == "on";
  } else if (option == "-cc") {
    is_unread = classic::TakeWord(rest) == "on";
  } else if (option == "-imfchan") {
    map.channel = classic::TakeWord(rest);
  } else if (std::ranges::count(kHarmless, option) > 0) {
    classic::TakeWord(rest);
  } else {
    return false;
  }
  if (is_unread) map.other_options.emplace_back(option);
  text = rest;
  return true;
}

/// Takes an option that no specification has, and any numbers after it. A file's name may start with a dash
/// too, but has a dot or is the last word.
bool TakeUnknownOption(std::string_view& text, MtlMap& map) {
  std::string_view rest = text;
  const std::string_view option = classic::TakeWord(rest);
  if (option.size() < 2 || !option.starts_with('-') || option.find('.') != std::string_view::npos ||
      rest.empty())
    return false;
  Float4 numbers{};
  classic::TakeFloats(rest, numbers);
  map.other_options.emplace_back(option);
  text = rest;
  return true;
}

}  // namespace

void ParseMtl(std::string_view text, const std::string& file, MtlLibrary& library) {
  text = WithoutBom(text);
  const bool is_from_blender = classic::Trimmed(text).starts_with("# Blender");
  MtlMaterial* material = nullptr;
  for (classic::LineReader lines(text, classic::Continuation::kAfterBlank); !lines.IsAtEnd();) {
    std::string_view rest = lines.Next();
    const std::string_view written = classic::TakeWord(rest);
    std::string keyword = AsciiLower(written);
    if (keyword == "newmtl") {
      library.last_name = rest;
      material = &library.materials[library.last_name];
      material->file = file;
      material->is_from_blender = is_from_blender;
    } else if (material != nullptr && !keyword.empty() && !keyword.starts_with('#')) {
      material->statements[std::move(keyword)] = {std::string(written), std::string(rest)};
    }
  }
}

MtlMap ParseMap(std::string_view arguments) {
  MtlMap map;
  while (TakeOption(arguments, map) || TakeUnknownOption(arguments, map)) continue;
  std::string_view rest = arguments;
  if (const std::size_t close = rest.find('"', 1); rest.starts_with('"') && close != std::string_view::npos)
    rest.remove_prefix(close);
  // The path ends where an option or a comment starts.
  for (classic::TakeWord(rest); !rest.empty(); classic::TakeWord(rest)) {
    if (std::string_view options = rest; TakeOption(options, map)) {
      while (TakeOption(options, map) || TakeUnknownOption(options, map)) continue;
      break;
    }
    if (rest.starts_with("# ") && arguments.find('.') < arguments.size() - rest.size()) break;
  }
  map.path = classic::Unquoted(classic::Trimmed(arguments.substr(0, arguments.size() - rest.size())));
  return map;
}

}  // namespace galley::mesh::obj
