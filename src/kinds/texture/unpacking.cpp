#include "kinds/texture/unpacking.h"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <memory>

#include "base/byte_io.h"

namespace galley {
namespace {

class LzwCodes {
 public:
  LzwCodes(ByteSpan packed, LzwDialect dialect)
      : rest_(packed), is_high_first_(dialect == LzwDialect::kTiff) {}

  /// Returns nothing at the end of the data.
  std::optional<unsigned> Read(unsigned width) {
    for (; count_ < width; count_ += 8) {
      if (rest_.empty()) return std::nullopt;
      held_ = is_high_first_ ? held_ << 8U | rest_[0] : held_ | unsigned{rest_[0]} << count_;
      rest_ = rest_.subspan(1);
    }
    count_ -= width;
    const unsigned code = (is_high_first_ ? held_ >> count_ : held_) & ((1U << width) - 1);
    if (!is_high_first_) held_ >>= width;
    return code;
  }

 private:
  ByteSpan rest_;
  bool is_high_first_;
  unsigned held_ = 0;
  unsigned count_ = 0;
};

}  // namespace

std::optional<std::size_t> UnpackZlib(ByteSpan packed, std::span<std::uint8_t> out) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  std::size_t size = 0;
  if (!inflater || libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), out.data(),
                                              out.size(), &size) != LIBDEFLATE_SUCCESS)
    return std::nullopt;
  return size;
}

std::optional<std::size_t> UnpackZstd(ByteSpan packed, std::span<std::uint8_t> out) {
  const std::size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
  return ZSTD_isError(size) != 0 ? std::nullopt : std::optional(size);
}

std::optional<std::size_t> UnpackBits(ByteSpan packed, std::span<std::uint8_t> out) {
  std::size_t filled = 0;
  for (ByteReader reader(packed); filled < out.size() && reader.Remaining() > 0;) {
    // A code below 128 counts plain bytes, one above counts repeats of one byte, and 128 does nothing.
    const std::size_t code = reader.Read<std::uint8_t>();
    if (code == 128) continue;
    const ByteSpan stored = reader.Take(code < 128 ? code + 1 : 1);
    if (reader.Failed()) return std::nullopt;
    const std::size_t count = std::min(code < 128 ? code + 1 : 257 - code, out.size() - filled);
    if (code < 128) {
      std::copy_n(stored.data(), count, &out[filled]);
    } else {
      std::fill_n(&out[filled], count, stored[0]);
    }
    filled += count;
  }
  return filled;
}

// Each new code stands for the string of the code before it, and the first byte of the next string. Those
// bytes follow each other in the output, so the table needs only their place there.
std::optional<std::size_t> UnpackLzw(ByteSpan packed, LzwDialect dialect, unsigned symbol_bits,
                                     std::span<std::uint8_t> out) {
  assert(symbol_bits >= 1 && symbol_bits <= 11);
  constexpr unsigned kWidest = 12;
  struct Run {
    std::size_t start;
    std::size_t size;
  };
  const auto table = std::make_unique_for_overwrite<Run[]>(std::size_t{1} << kWidest);
  const unsigned clear = 1U << symbol_bits;
  const unsigned end = clear + 1;
  const unsigned early = dialect == LzwDialect::kTiff ? 1 : 0;
  unsigned width = symbol_bits + 1;
  unsigned next = end + 1;
  std::size_t filled = 0;
  std::size_t last_size = 0;
  for (LzwCodes codes(packed, dialect); filled < out.size();) {
    const unsigned code = codes.Read(width).value_or(end);
    if (code == end) break;
    if (code == clear) {
      width = symbol_bits + 1;
      next = end + 1;
      last_size = 0;
      continue;
    }
    if (last_size > 0 && next < 1U << kWidest) table[next++] = {filled - last_size, last_size + 1};
    if (code >= next) return std::nullopt;
    if (next + early >= 1U << width && width < kWidest) ++width;
    if (code < clear) {
      out[filled] = static_cast<std::uint8_t>(code);
      last_size = 1;
    } else {
      // The newest code's last byte is its own first, so this copy must go forward a byte at a time.
      const std::size_t start = table[code].start;
      last_size = std::min(table[code].size, out.size() - filled);
      for (std::size_t i = 0; i < last_size; ++i) out[filled + i] = out[start + i];
    }
    filled += last_size;
  }
  return filled;
}

}  // namespace galley
