// Writes small glTF files. Members are given as JSON text, so a test shows what its file says.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/byte_io.h"
#include "galley/bytes.h"

namespace galley::test {

class GltfBuilder {
 public:
  /// Appends an object to a top-level array. Each adder returns the new item's index, as text.
  std::string Add(const std::string& list, const std::string& members);

  std::string View(ByteSpan bytes, const std::string& more = {});
  std::string Floats(const std::vector<float>& numbers, int components);
  std::string Indices(const std::vector<std::uint32_t>& indices);

  /// A mesh of one primitive. `attributes` are those besides POSITION.
  std::string Mesh(const std::vector<float>& positions, const std::string& attributes = {},
                   const std::string& more = {});

  /// From (0, 0, 0) to (1, 1, 1), facing out, with nothing but positions and indices.
  std::string UnitCube();

  /// (0, 0, 0), (1, 0, 0), (0, 1, 0), not indexed.
  std::string Triangle(const std::string& attributes = {}, const std::string& more = {});

  std::string Node(const std::string& mesh, const std::string& more = {});

  /// With no `buffer_uri`, the buffer is a GLB's binary chunk.
  std::string Text(const std::string& buffer_uri = {}) const;
  Bytes Glb() const;

  ByteWriter buffer;
  std::string top_level;  ///< More members of the root, each followed by a comma.

 private:
  std::map<std::string, std::vector<std::string>> lists_;
};

/// `"name":value`
std::string Member(const std::string& name, const std::string& value);

/// A PNG of one pixel, as a JSON string that holds a data URI.
inline constexpr const char* kPixelUri =
    "\"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/"
    "pLvAAAAAElFTkSuQmCC\"";

}  // namespace galley::test
