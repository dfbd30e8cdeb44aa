// The parts of writing a GLB file that do not depend on what is in it.
#pragma once

#include <string>
#include <vector>

#include "base/byte_io.h"
#include "galley/mesh_view.h"

namespace galley::mesh {

class GlbWriter {
 public:
  /// Each returns the new accessor's index. Positions come with their bounds.
  std::size_t AddFloats(ByteSpan data, std::size_t components, const std::optional<Bounds>& bounds = {});
  std::size_t AddIndices(std::span<const std::uint32_t> indices);
  std::size_t AddJoints(std::span<const std::uint16_t> joints);

  /// For what is not a vertex attribute. Sixteen components are a matrix.
  std::size_t AddNumbers(std::span<const float> numbers, std::size_t components);
  std::size_t AddTimes(std::span<const float> times);

  /// Returns the new buffer view's index.
  std::size_t AddView(ByteSpan data, std::optional<std::uint32_t> target = {});

  /// `members` is the JSON of all but the asset, accessors, buffer views and buffers, without braces.
  Result<Bytes> Finish(std::string_view members) const;

 private:
  std::size_t Add(ByteSpan data, std::optional<std::uint32_t> target, const std::string& accessor_members);

  ByteWriter binary_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
};

}  // namespace galley::mesh
