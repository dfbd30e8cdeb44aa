#include "remote/http/curl.h"

#include "platform/shared_library.h"

namespace galley::remote {
namespace {

#ifdef _WIN32
// It is linked, since vcpkg puts only linked libraries beside a program, and may build this one as static.
Result<Curl> OpenCurl() {
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
    return Error{ErrorCode::kSystem, "libcurl could not start", "use a cache in a folder"};
  return Curl{curl_easy_init,     curl_easy_setopt,  curl_easy_getinfo,     curl_easy_header,
              curl_easy_strerror, curl_easy_cleanup, curl_slist_append,     curl_slist_free_all,
              curl_multi_init,    curl_multi_setopt, curl_multi_add_handle, curl_multi_remove_handle,
              curl_multi_perform, curl_multi_poll,   curl_multi_wakeup,     curl_multi_info_read,
              curl_multi_cleanup};
}
#else
Result<Curl> OpenCurl() {
  const Error absent{ErrorCode::kSystem, "libcurl 7.86 or newer was not found",
                     "install it, or use a cache in a folder"};
  static const Result<std::unique_ptr<SharedLibrary> >& library =
      *new auto(SharedLibrary::OpenInstalled("libcurl.so.4"));
  if (!library) return absent;
  bool is_whole = true;
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>((*library)->Find(name));
    is_whole = is_whole && function != nullptr;
  };
  Curl curl{};
  decltype(&curl_global_init) global_init = nullptr;
  decltype(&curl_version_info) version_info = nullptr;
  find(global_init, "curl_global_init");
  find(version_info, "curl_version_info");
  find(curl.easy_init, "curl_easy_init");
  find(curl.easy_setopt, "curl_easy_setopt");
  find(curl.easy_getinfo, "curl_easy_getinfo");
  find(curl.easy_header, "curl_easy_header");
  find(curl.easy_strerror, "curl_easy_strerror");
  find(curl.easy_cleanup, "curl_easy_cleanup");
  find(curl.slist_append, "curl_slist_append");
  find(curl.slist_free_all, "curl_slist_free_all");
  find(curl.multi_init, "curl_multi_init");
  find(curl.multi_setopt, "curl_multi_setopt");
  find(curl.multi_add_handle, "curl_multi_add_handle");
  find(curl.multi_remove_handle, "curl_multi_remove_handle");
  find(curl.multi_perform, "curl_multi_perform");
  find(curl.multi_poll, "curl_multi_poll");
  find(curl.multi_wakeup, "curl_multi_wakeup");
  find(curl.multi_info_read, "curl_multi_info_read");
  find(curl.multi_cleanup, "curl_multi_cleanup");
  constexpr unsigned kOldest = 0x075600;
  if (!is_whole || version_info(CURLVERSION_NOW)->version_num < kOldest ||
      global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
    return absent;
  return curl;
}
#endif

}  // namespace

const Result<Curl>& LoadCurl() {
  static const Result<Curl> curl = OpenCurl();
  return curl;
}

}  // namespace galley::remote
