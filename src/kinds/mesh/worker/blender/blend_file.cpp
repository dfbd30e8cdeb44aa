#include "kinds/mesh/worker/blender/blend_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>

#include "base/try.h"
#include "kinds/mesh/worker/blender/unpack.h"

namespace galley::blender {
namespace {

constexpr std::size_t kShortestPathField = 160;

int NumberAt(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Reading past the end gives zeros, and is remembered.
struct Cursor {
  std::string_view rest;
  bool is_big_endian = false;
  bool failed = false;

  std::string_view Take(std::size_t size) {
    failed = failed || size > rest.size();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::size_t Number(std::size_t size) {
    const std::string_view bytes = Take(size);
    std::size_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
      number = number << 8U | static_cast<std::uint8_t>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
    return number;
  }

  /// A tag, a count, and that many strings, padded to four bytes.
  std::vector<std::string_view> Strings() {
    const std::size_t before = rest.size();
    Take(4);
    std::vector<std::string_view> strings;
    for (std::size_t count = Number(4); count > 0 && !failed; --count) {
      strings.push_back(Take(rest.find('\0')));
      Take(1);
    }
    Take((rest.size() - before) % 4);
    return strings;
  }
};

struct Block {
  std::string_view code;
  std::size_t layout = 0;
  std::string_view data;
};

/// Describes a struct that holds a path, or the struct ID.
struct Layout {
  std::size_t id_name = 0;  ///< The offset of an ID's name, whose first two letters give its type.
  BlendPath::Use use = BlendPath::Use::kOther;
  std::vector<BlendPath::Field> paths;   ///< The one that the artist wrote comes first.
  std::vector<BlendPath::Field> packed;  ///< Pointers, which are set if the file is packed.
};

std::optional<BlendPath::Use> UseOf(std::string_view type) {
  constexpr std::array<std::string_view, 4> kOthers = {"VFont", "CacheFile", "Volume",
                                                       "MeshCacheModifierData"};
  if (type == "Library") return BlendPath::Use::kUnneededLibrary;  // Until a placeholder follows it.
  if (type == "Image") return BlendPath::Use::kImage;
  return std::ranges::count(kOthers, type) > 0 ? std::optional(BlendPath::Use::kOther) : std::nullopt;
}

/// `name` is a declarator, such as "*next" or "matrix[4][4]".
std::size_t SizeOfField(std::string_view name, std::size_t type_size, std::size_t pointer_size) {
  std::size_t size = name.starts_with('*') || name.starts_with('(') ? pointer_size : type_size;
  for (std::size_t at = name.find('['); at != std::string_view::npos; at = name.find('[', at + 1))
    size *= static_cast<std::size_t>(NumberAt(name.substr(at + 1)));
  return size;
}

std::optional<std::map<std::size_t, Layout>> ReadLayouts(Cursor dna, std::size_t pointer_size) {
  dna.Take(4);
  const std::vector<std::string_view> names = dna.Strings();
  const std::vector<std::string_view> types = dna.Strings();
  dna.Take(4);
  std::vector<std::size_t> sizes(types.size());
  for (std::size_t& size : sizes) size = dna.Number(2);
  dna.Take(types.size() % 2 * 2 + 4);
  std::map<std::size_t, Layout> layouts;
  for (std::size_t index = 0, count = dna.Number(4); index < count && !dna.failed; ++index) {
    const std::size_t type = dna.Number(2);
    const std::optional<BlendPath::Use> use = type < types.size() ? UseOf(types[type]) : std::nullopt;
    BlendPath::Field field;
    for (std::size_t left = dna.Number(2); left > 0; --left, field.offset += field.size) {
      const std::size_t field_type = dna.Number(2);
      const std::size_t field_name = dna.Number(2);
      if (field_type >= types.size() || field_name >= names.size()) return std::nullopt;
      const std::string_view name = names[field_name];
      field.size = SizeOfField(name, sizes[field_type], pointer_size);
      if (type < types.size() && types[type] == "ID" && name.starts_with("name["))
        layouts[index].id_name = field.offset;
      if (!use) continue;
      Layout& layout = layouts[index];
      layout.use = *use;
      if (name == "*packedfile" || name == "packedfiles") layout.packed.push_back(field);
      if ((name.starts_with("name[") || name.starts_with("filepath[") || name.starts_with("filename[")) &&
          field.size >= kShortestPathField)
        layout.paths.insert(name.starts_with("name[") ? layout.paths.begin() : layout.paths.end(), field);
    }
  }
  return dna.failed ? std::nullopt : std::optional(std::move(layouts));
}

std::optional<BlendPath> PathIn(const Block& block, const Layout& layout, std::string_view file) {
  const auto text = [&](BlendPath::Field field) {
    return block.data.substr(std::min(field.offset, block.data.size()), field.size);
  };
  const auto is_set = [&](BlendPath::Field field) {
    return text(field).find_first_not_of('\0') != std::string_view::npos;
  };
  if (std::ranges::any_of(layout.packed, is_set)) return std::nullopt;
  BlendPath path{layout.use};
  for (const BlendPath::Field field : layout.paths) {
    const std::string_view written = text(field);
    if (written.size() != field.size) continue;
    if (path.written.empty()) path.written = written.substr(0, written.find('\0'));
    path.fields.push_back({static_cast<std::size_t>(written.data() - file.data()), field.size});
  }
  return path.written.empty() || path.written == "<builtin>" ? std::nullopt : std::optional(std::move(path));
}

/// `placeholder` is a block that stands for something in a library.
bool IsPaintingTool(const Block& placeholder, const Layout& layout) {
  const std::string_view type = placeholder.data.substr(std::min(layout.id_name, placeholder.data.size()), 2);
  return type == "BR" || type == "PL" || type == "PC";
}

void AddPaths(std::span<const Block> blocks, const std::map<std::size_t, Layout>& layouts, BlendFile& blend) {
  std::optional<std::size_t>
      library;  // The index of the path of the last Library block, unless it is packed.
  for (const Block& block : blocks) {
    const auto layout = layouts.find(block.layout);
    if (layout == layouts.end()) continue;
    if (library && block.code == std::string_view("ID\0\0", 4) && !IsPaintingTool(block, layout->second))
      blend.paths[*library].use = BlendPath::Use::kLibrary;
    std::optional<BlendPath> path = PathIn(block, layout->second, AsText(blend.bytes));
    if (layout->second.use == BlendPath::Use::kUnneededLibrary)
      library = path ? std::optional(blend.paths.size()) : std::nullopt;
    if (path) blend.paths.push_back(*std::move(path));
  }
}

bool FindPaths(BlendFile& blend) {
  // "BLENDER-v304" has the pointer size, the byte order and the version. From 5.0 it is "BLENDER17-01v0500".
  const std::string_view file = AsText(blend.bytes);
  Cursor cursor{file};
  const bool is_large = file.starts_with("BLENDER17-01");
  const std::string_view header = cursor.Take(is_large ? 17 : 12);
  if (cursor.failed) return false;
  const std::size_t pointer_size = header[7] == '_' ? 4 : 8;
  cursor.is_big_endian = header[8] == 'V';
  blend.version = NumberAt(header.substr(is_large ? 13 : 9));

  std::vector<Block> blocks;
  for (std::string_view code = cursor.Take(4); code != "ENDB" && !cursor.failed; code = cursor.Take(4)) {
    const std::size_t first = cursor.Number(4);
    cursor.Take(pointer_size);
    const std::size_t second = cursor.Number(is_large ? 8 : 4);
    cursor.Take(is_large ? 8 : 4);
    blocks.push_back({code, is_large ? first : second, cursor.Take(is_large ? second : first)});
  }
  const auto dna = std::ranges::find(blocks, "DNA1", &Block::code);
  if (cursor.failed || dna == blocks.end()) return false;
  const auto layouts = ReadLayouts({dna->data, cursor.is_big_endian}, pointer_size);
  if (!layouts) return false;
  AddPaths(blocks, *layouts, blend);
  return true;
}

}  // namespace

void BlendFile::Redirect(const BlendPath& path, std::string_view to) {
  for (const BlendPath::Field field : path.fields) {
    const std::span<std::uint8_t> text = std::span(bytes).subspan(field.offset, field.size);
    std::ranges::fill(text, 0);
    std::ranges::copy(AsBytes(to.substr(0, text.size() - 1)), text.begin());
  }
}

Result<BlendFile> ReadBlendFile(ByteSpan file, JobContext& context) {
  GALLEY_ASSIGN(std::optional<Bytes> bytes, Unpacked(file, context));
  if (bytes && !AsText(*bytes).starts_with("BLENDER"))
    return Invalid("this is not a Blender file", "save it again");
  BlendFile blend{std::move(bytes).value_or(Bytes())};
  if (!FindPaths(blend))
    return Invalid("the Blender file is damaged or cut short",
                   "save it again, or recover its .blend1 backup");
  return blend;
}

}  // namespace galley::blender
