// The syntax of FBX, binary or text: a tree of named records, each with a list of values.
#pragma once

#include <vector>

#include "galley/bytes.h"
#include "galley/job.h"
#include "kinds/mesh/fbx/values.h"

namespace galley::mesh::fbx {

/// A record points into its file.
struct Record {
  std::string_view name;
  std::string_view values;  ///< The bytes of its values, as the file has them.
  Syntax syntax = Syntax::kText;

  /// Set once the reader has taken the record into account. What is never set gets reported: see unread.h.
  mutable bool is_read = false;
  std::vector<Record> children;

  /// False for the empty record that stands for a child which is not there.
  explicit operator bool() const { return !name.empty(); }

  /// Returns the first child of that name, and marks it as read.
  const Record& Child(std::string_view child) const;

  ValueCursor Values() const { return {values, syntax}; }
  Value At(std::size_t index) const;
  std::string_view Text() const { return At(0).bytes; }
};

/// Commas also separate the numbers of a text file, so one that has decimal commas cannot be read.
inline constexpr const char* kDecimalCommaHelp =
    "export it as binary FBX, or again with the system set to write a point and not a decimal comma";

struct File {
  std::uint32_t version = 0;
  Record root;  ///< Its children are the file's sections.
};

/// Fails if the file is not FBX 6100 or later, is cut short, or is past a limit.
Result<File> ParseFile(ByteSpan file, JobContext& context);

}  // namespace galley::mesh::fbx
