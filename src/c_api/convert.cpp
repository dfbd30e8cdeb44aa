#include "c_api/convert.h"

#include "base/try.h"

namespace galley::c_api {
namespace {

static_assert(AreNumberedAlike(ErrorCode::kNotInstalled, GALLEY_NOT_INSTALLED, 1));

Error& LastError() {
  thread_local Error error;
  return error;
}

}  // namespace

galley_status Failed(Error error) {
  LastError() = std::move(error);
  return static_cast<galley_status>(static_cast<int>(LastError().code) + 1);
}

galley_status NoSuch(const char* what, std::uint32_t index, std::uint32_t count) {
  return Failed(Invalid(std::string("there is no ") + what + ' ' + std::to_string(index),
                        "the index must be below " + std::to_string(count)));
}

galley_data ToC(const SlicedBytes& bytes) {
  galley_data data{ToC(bytes.Head())};
  StoreView(bytes, data.inner.words);
  return data;
}

SlicedBytes FromC(const galley_data& data) {
  return LoadView<SlicedBytes>(data.inner.words);
}

}  // namespace galley::c_api

const char* galley_error_message() {
  return galley::c_api::LastError().message.c_str();
}

const char* galley_error_help() {
  return galley::c_api::LastError().help.c_str();
}

galley_data galley_data_of(galley_bytes whole) {
  return galley::c_api::ToC(galley::SlicedBytes(galley::ByteSpan(whole.data, whole.size)));
}
