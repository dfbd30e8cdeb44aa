// What differs between systems, for the little code outside this layer that has to know.
#pragma once

#include <string_view>

namespace galley {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

/// Ends the name of a program's file.
inline constexpr std::string_view kProgramSuffix = kIsWindows ? ".exe" : "";

/// Comes between the folders of PATH.
inline constexpr char kPathListSeparator = kIsWindows ? ';' : ':';

}  // namespace galley
