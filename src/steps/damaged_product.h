#pragma once

#include <string>

#include "base/try.h"

namespace galley {

/// For a cooker whose product is not what its importer writes. `what` is such as "level".
inline Error DamagedProduct(const std::string& what) {
  return Invalid("the imported " + what + " is damaged", "delete .galley and cook again");
}

}  // namespace galley
