// libcurl, loaded when it is first needed: linking it would add 6 ms to the start of every command.
#pragma once

#include <curl/curl.h>

// On Windows, curl.h brings in windows.h, which defines a macro with the name of a method of ThreadPool.
#undef Yield

#include "galley/result.h"

namespace galley::remote {

/// Each is the function of that name after `curl_`.
struct Curl {
  decltype(&curl_easy_init) easy_init;
  decltype(&curl_easy_setopt) easy_setopt;
  decltype(&curl_easy_getinfo) easy_getinfo;
  decltype(&curl_easy_header) easy_header;
  decltype(&curl_easy_strerror) easy_strerror;
  decltype(&curl_easy_cleanup) easy_cleanup;
  decltype(&curl_slist_append) slist_append;
  decltype(&curl_slist_free_all) slist_free_all;
  decltype(&curl_multi_init) multi_init;
  decltype(&curl_multi_setopt) multi_setopt;
  decltype(&curl_multi_add_handle) multi_add_handle;
  decltype(&curl_multi_remove_handle) multi_remove_handle;
  decltype(&curl_multi_perform) multi_perform;
  decltype(&curl_multi_poll) multi_poll;
  decltype(&curl_multi_wakeup) multi_wakeup;
  decltype(&curl_multi_info_read) multi_info_read;
  decltype(&curl_multi_cleanup) multi_cleanup;
};

/// Any thread. It stays loaded.
const Result<Curl>& LoadCurl();

}  // namespace galley::remote
