// Decodes the long lists of numbers in an FBX file.
#pragma once

#include <array>
#include <cstdlib>
#include <memory>
#include <span>

#include "kinds/mesh/fbx/records.h"

namespace galley::mesh::fbx {

/// Owns numbers as a vector does. It is not one, because its memory starts as the space that the file's wider
/// numbers are inflated into, and then shrinks in place.
template <typename Number>
class Array {
 public:
  /// Reads a record's one array or, in FBX 6, its list of values. A record that is not there gives no
  /// numbers. Negative integers wrap around in an unsigned `Number`.
  static Result<Array> Read(const Record& record);

  std::span<Number> Numbers() const { return {numbers_.get(), size_}; }

  /// Returns the numbers in groups of `Size`, without any that are left over.
  template <std::size_t Size>
  std::span<std::array<Number, Size>> Tuples() const {
    return {reinterpret_cast<std::array<Number, Size>*>(numbers_.get()), size_ / Size};
  }

  Number operator[](std::size_t index) const { return Numbers()[index]; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  struct Free {
    void operator()(Number* numbers) const { std::free(numbers); }
  };

  bool Resize(std::size_t bytes);
  bool ReadList(ValueCursor values);
  bool ReadPacked(const Value& array, Syntax syntax);

  std::unique_ptr<Number, Free> numbers_;
  std::size_t size_ = 0;
};

extern template class Array<float>;
extern template class Array<double>;
extern template class Array<std::uint32_t>;

}  // namespace galley::mesh::fbx
