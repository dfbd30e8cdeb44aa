#pragma once

#include "galley/cooker.h"

namespace galley {

/// For a kind whose importer writes the cooked bytes.
class ProductCooker : public Cooker {
 public:
  explicit ProductCooker(std::string_view kind) : kind_(kind) {}

  StepInfo Info() const override { return {.name = kind_}; }
  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    return Bytes(context.Product().begin(), context.Product().end());
  }

 private:
  std::string kind_;
};

}  // namespace galley
