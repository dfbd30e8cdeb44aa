// JSON values that know their place in the file, such as "meshes[2].primitives[0].mode".
//
// A value of the wrong type reads as its fallback and leaves an error in the document, which keeps the first.
// So a reader takes many values, then calls Check once before it relies on any of them.
//
// The document records each member that is asked for, so that the reader can report all the others at the
// end.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/job.h"
#include "galley/result.h"

namespace galley::mesh::gltf {

/// An error for a file that breaks the specification.
Error Malformed(std::string message);

struct JsonState;

enum class JsonType : std::uint8_t { kAbsent, kFlag, kNumber, kText, kArray, kObject };

/// A value that may be absent. It and its text last as long as its document.
class Json {
 public:
  explicit operator bool() const { return element_.has_value(); }
  JsonType Type() const;
  std::string Place() const;

  Json operator[](std::string_view key) const;
  Json Required(std::string_view key) const;
  std::vector<std::string_view> Keys() const;
  std::vector<Json> Items() const;

  std::string_view Text(std::string_view fallback = {}) const;
  bool Flag() const;
  float Number(float fallback) const;

  /// These are for a value whose type is kNumber. `Digits` is exact for a whole number of up to 64 bits.
  double Double() const;
  std::string Digits() const;

  /// A whole number from zero to 2^53.
  std::uint64_t Whole(std::uint64_t fallback = 0) const;

  /// An index into `list`, which has `size` items. Nothing if the value is absent or wrong.
  std::optional<std::size_t> IndexInto(std::string_view list, std::size_t size) const;

  template <std::size_t Size>
  std::array<float, Size> Numbers(std::array<float, Size> fallback) const {
    ReadNumbers(fallback);
    return fallback;
  }

  /// Returns this value such that what is asked of it, and of all within it, is not recorded. It suits a look
  /// ahead at things that may never be used.
  Json Unrecorded() const;

  /// Records that nothing within this value needs a report.
  void PassOver() const;

  /// Calls `visit` for each member that was not asked for, in each object that was asked for any, unless its
  /// value is empty. The path has no indices, as in "meshes.primitives.mode". Each extension is visited by
  /// itself.
  using UnreadVisitor = std::function<void(std::string_view path, std::string_view key)>;
  void ForEachUnread(const UnreadVisitor& visit) const;

  /// Leaves the error "<place> <problem>", unless there is one already. Returns the document's error.
  Error Reject(std::string_view problem) const;

  /// The first error of the whole document.
  Status Check() const;

 private:
  friend class JsonDocument;

  /// The bytes of a simdjson element. That header is slow to compile, so only json.cpp includes it.
  using Element = std::array<std::uintptr_t, 2>;

  Json(JsonState& state, std::optional<Element> element, std::size_t place, bool is_recorded)
      : state_(&state), element_(element), place_(place), is_recorded_(is_recorded) {}

  template <typename T>
  std::optional<T> As(std::string_view type_name) const;
  void ReadNumbers(std::span<float> out) const;

  JsonState* state_;
  std::optional<Element> element_;
  std::size_t place_;  ///< Its last step, in the document's list of them.
  bool is_recorded_;
};

class JsonDocument {
 public:
  JsonDocument();
  ~JsonDocument();

  /// Returns the top-level value. Call it once.
  Result<Json> Parse(std::string_view text, JobContext& context);

 private:
  std::unique_ptr<JsonState> state_;
};

}  // namespace galley::mesh::gltf
