// What every part of the C API needs to turn one language's terms into the other's.
#pragma once

#include <bit>
#include <cstring>
#include <optional>

#include "galley/galley_views.h"
#include "galley/material_view.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley::c_api {

/// Keeps the error for galley_error_message.
galley_status Failed(Error error);

inline galley_status ToStatus(const Status& status) {
  return status ? GALLEY_OK : Failed(status.GetError());
}

galley_status NoSuch(const char* what, std::uint32_t index, std::uint32_t count);

galley_data ToC(const SlicedBytes& bytes);
SlicedBytes FromC(const galley_data& data);

inline galley_text ToC(std::string_view text) {
  return {text.data(), text.size()};
}

inline galley_bytes ToC(ByteSpan bytes) {
  return {bytes.data(), bytes.size()};
}

inline std::uint32_t ToC(std::optional<std::uint32_t> index) {
  return index.value_or(GALLEY_NONE);
}

/// Two enums that list the same things in the same order must end alike.
template <typename Ours, typename Theirs>
constexpr bool AreNumberedAlike(Ours ours, Theirs theirs, int shift = 0) {
  return static_cast<int>(ours) + shift == static_cast<int>(theirs);
}

/// Between plain types of one layout, such as std::array and a C array.
template <typename From, typename To>
void CopyBits(const From& from, To& to) {
  static_assert(sizeof(From) == sizeof(To));
  std::memcpy(&to, &from, sizeof(To));
}

inline galley_parameter ToC(const MaterialParameter& parameter) {
  galley_parameter converted{.count = parameter.count, .text = ToC(parameter.text)};
  CopyBits(parameter.numbers, converted.numbers);
  return converted;
}

/// A C struct carries the bytes of its C++ view in its private words. These two copy them in and out.
template <typename View, std::size_t Count>
void StoreView(const View& view, std::uint64_t (&words)[Count]) {
  static_assert(std::is_trivially_copyable_v<View> && sizeof(View) <= sizeof(words));
  std::memcpy(words, &view, sizeof(View));
}

template <typename View>
View LoadView(const std::uint64_t* words) {
  std::array<std::uint8_t, sizeof(View)> bytes{};
  std::memcpy(bytes.data(), words, bytes.size());
  return std::bit_cast<View>(bytes);
}

/// Zeroes `out`, and if `view` opened, has `describe` fill its public fields.
template <typename View, typename Out>
galley_status Opened(const Result<View>& view, Out* out, auto describe) {
  *out = {};
  if (!view) return Failed(view.GetError());
  describe(*view);
  StoreView(*view, out->inner.words);
  return GALLEY_OK;
}

}  // namespace galley::c_api
