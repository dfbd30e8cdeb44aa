// The syntax of FBX, binary or text: a tree of named records, each with a list of values.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley::fbx {

/// Points into the file. An array stays undecoded until it is asked for, and geometry never is.
struct Value {
  /// A binary file's own code, in lower case for an array. Text gives 'S', 'L', 'D', or '*' for an array.
  char type = 'S';
  std::int64_t integer = 0;  ///< For a binary array, its length.
  double real = 0;
  std::string_view bytes;  ///< Of a string or an array.
  bool is_deflated = false;
};

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// Each gives an empty one for what is not there.
  const Record& Child(std::string_view child) const;
  const Value& At(std::size_t index) const;

  /// The array that is its first value. Empty if there is none, or it is damaged.
  std::vector<double> Reals() const;
  std::vector<std::int64_t> Integers() const;
};

/// Returns a root that holds the file's sections. Fails if the file is cut short.
Result<Record> ParseRecords(ByteSpan file, JobContext& context);

}  // namespace galley::fbx
