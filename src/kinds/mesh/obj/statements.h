// Parses the statements of an OBJ file into arrays.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "galley/job.h"
#include "geometry/vectors.h"
#include "platform/large_pages.h"

namespace galley::mesh::obj {

/// An array whose values are unset until they are written, so the threads that fill it also page it in.
template <typename Value>
class UnsetArray {
 public:
  UnsetArray() = default;
  explicit UnsetArray(std::size_t size)
      : values_(std::make_unique_for_overwrite<Value[]>(size)), size_(size) {
    PreferLargePages(values_.get(), size * sizeof(Value));
  }

  std::span<Value> Span() const { return {values_.get(), size_}; }

 private:
  std::unique_ptr<Value[]> values_;
  std::size_t size_ = 0;
};

/// A statement that applies to the faces after it.
struct StateChange {
  enum class Kind : std::uint8_t { kObject, kGroup, kMaterial, kLibraries };

  Kind kind = Kind::kObject;
  std::uint32_t face = 0;  ///< The number of faces before it.
  std::string argument;
};

struct SmoothingChange {
  std::uint32_t face = 0;
  std::uint32_t group = 0;  ///< Zero turns smoothing off.
};

/// Every index counts from zero, and is in range.
struct Statements {
  UnsetArray<Float3> points;
  UnsetArray<Float2> uvs;  ///< Their origin is at the top left.
  UnsetArray<Float3> normals;

  /// One for each point, or none if no point has a colour.
  std::vector<Float4> colors;
  std::vector<bool> has_color;

  /// The indices of each corner. Those of UVs and normals are `kNoValue` where a corner has none, and are
  /// empty if the file has none.
  UnsetArray<std::uint32_t> corner_points;
  UnsetArray<std::uint32_t> corner_uvs;
  UnsetArray<std::uint32_t> corner_normals;
  UnsetArray<std::uint32_t> face_ends;

  std::vector<StateChange> changes;
  std::vector<SmoothingChange> smoothing;
  std::set<std::string> other_keywords;  ///< Of the statements that are not read into any of the above.
};

/// Parses on the context's threads. The file's vertices and triangles are checked against the limits before
/// any array is made. An error has the line.
Result<Statements> ParseStatements(std::string_view text, JobContext& context);

}  // namespace galley::mesh::obj
