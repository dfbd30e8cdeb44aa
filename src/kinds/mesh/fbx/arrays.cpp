#include "kinds/mesh/fbx/arrays.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "base/try.h"
#include "platform/large_pages.h"

namespace galley::mesh::fbx {
namespace {

bool Inflate(std::string_view deflated, std::span<std::uint8_t> plain) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater && libdeflate_zlib_decompress(inflater.get(), deflated.data(), deflated.size(),
                                                plain.data(), plain.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

/// `stored` may overlap `numbers`, as long as no number is written before the bytes under it have been read.
template <typename Stored, typename Number>
void ConvertItems(const std::uint8_t* stored, Syntax syntax, std::span<Number> numbers) {
  std::array<Stored, 512> block;
  for (std::size_t first = 0; first < numbers.size(); first += block.size()) {
    const std::size_t count = std::min(block.size(), numbers.size() - first);
    std::memcpy(block.data(), stored + first * sizeof(Stored), count * sizeof(Stored));
    for (std::size_t i = 0; syntax == Syntax::kBigEndian && i < count; ++i)
      std::ranges::reverse(std::as_writable_bytes(std::span(&block[i], 1)));
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_integral_v<Number> && !std::is_integral_v<Stored>) {
        const bool fits = block[i] > -3e9 && block[i] < 5e9;
        numbers[first + i] = static_cast<Number>(fits ? static_cast<std::int64_t>(block[i]) : -1);
      } else {
        numbers[first + i] = static_cast<Number>(block[i]);
      }
    }
  }
}

/// A list of FBX 6 does not state its length, so only the halves of "0,00049" or "0,999500453472137" show
/// that its numbers have decimal commas.
bool HasDecimalCommas(ValueCursor values) {
  constexpr std::size_t kMostWholeDigits = 11;
  while (const Value value = values.Next()) {
    const std::string_view word = value.bytes;
    if (word.size() > 1 && (word.front() == '0' || word.size() > kMostWholeDigits) &&
        word.find_first_not_of("0123456789") == std::string_view::npos)
      return true;
  }
  return false;
}

}  // namespace

template <typename Number>
bool Array<Number>::Resize(std::size_t bytes) {
  Number* const old = numbers_.release();
  void* const resized = std::realloc(old, std::max<std::size_t>(bytes, 1));
  numbers_.reset(resized != nullptr ? static_cast<Number*>(resized) : old);
  return resized != nullptr;
}

template <typename Number>
bool Array<Number>::ReadList(ValueCursor values) {
  // Each value takes at least two bytes of the file, and the pages that are never written cost nothing.
  if (!Resize((values.Rest().size() / 2 + 1) * sizeof(Number))) return false;
  for (Value value = values.Next(); value; value = values.Next()) {
    if (value.type != Value::Type::kWord && value.type != Value::Type::kNumber) return false;
    if constexpr (std::is_integral_v<Number>) {
      numbers_.get()[size_++] = static_cast<Number>(value.Integer());
    } else {
      numbers_.get()[size_++] = static_cast<Number>(value.Real());
    }
  }
  return true;
}

template <typename Number>
bool Array<Number>::ReadPacked(const Value& array, Syntax syntax) {
  constexpr std::uint64_t kBestDeflateRatio = 1032;
  const auto length = static_cast<std::size_t>(array.integer);
  const std::size_t stored_size = length * array.ItemSize();
  if (array.is_deflated ? stored_size > array.bytes.size() * kBestDeflateRatio
                        : stored_size != array.bytes.size())
    return false;
  const std::size_t room = std::max(length * sizeof(Number), array.is_deflated ? stored_size : 0);
  if (!Resize(room)) return false;
  PreferLargePages(numbers_.get(), room);
  size_ = length;

  const std::uint8_t* stored = AsBytes(array.bytes).data();
  if (array.is_deflated) {
    // The items go at the end of the room, so that converting them from the front never overtakes them.
    const std::span plain(reinterpret_cast<std::uint8_t*>(numbers_.get()) + room - stored_size, stored_size);
    if (!Inflate(array.bytes, plain)) return false;
    stored = plain.data();
  }
  if (array.item_code == 'd') ConvertItems<double>(stored, syntax, Numbers());
  if (array.item_code == 'f') ConvertItems<float>(stored, syntax, Numbers());
  if (array.item_code == 'l') ConvertItems<std::int64_t>(stored, syntax, Numbers());
  if (array.item_code == 'i') ConvertItems<std::int32_t>(stored, syntax, Numbers());
  if (array.ItemSize() == 1) ConvertItems<std::uint8_t>(stored, syntax, Numbers());
  return true;
}

template <typename Number>
Result<Array<Number>> Array<Number>::Read(const Record& record) {
  Array array;
  const Value first = record.At(0);
  const bool is_list = first.type != Value::Type::kArray;
  if (!first || (!is_list && first.integer == 0)) return array;
  if (is_list && record.syntax == Syntax::kText && HasDecimalCommas(record.Values()))
    return Invalid(fmt::format("its array {} has decimal commas", ValidUtf8(record.name)), kDecimalCommaHelp);
  if (is_list || record.syntax == Syntax::kText) {
    const bool is_read = array.ReadList(is_list ? record.Values() : ValueCursor(first.bytes, Syntax::kText));
    if (is_read && !is_list && array.size_ != static_cast<std::size_t>(first.integer)) {
      return Invalid(fmt::format("its array {} has {} numbers, and says that it has {}",
                                 ValidUtf8(record.name), array.size_, first.integer),
                     array.size_ > static_cast<std::size_t>(first.integer) ? kDecimalCommaHelp
                                                                           : "export the model again");
    }
    if (is_read && array.Resize(array.size_ * sizeof(Number))) return array;
  } else if (array.ReadPacked(first, record.syntax) && array.Resize(array.size_ * sizeof(Number))) {
    return array;
  }
  return Invalid(fmt::format("its array {} is damaged", ValidUtf8(record.name)), "export the model again");
}

template class Array<float>;
template class Array<double>;
template class Array<std::uint32_t>;

}  // namespace galley::mesh::fbx
