// One object of the shared cache: its name, and its bytes.
//
//   "GOBJ", u32 version 1; u64 the content's size; the XXH3-128 of the object's name and its content's hash;
//   then the content, in zstd if that is shorter than its size.
#pragma once

#include <optional>
#include <string>

#include "base/hash.h"

namespace galley::remote {

inline constexpr ByteSize kObjectHeaderSize{32};

struct ObjectName {
  enum class Shelf : std::uint8_t {
    kRecords,  ///< By a job's key.
    kBlobs,    ///< By the hash of their content.
    kBatches,  ///< Likewise.
    kReports,  ///< By their batch's hash.
  };

  Shelf shelf = Shelf::kRecords;
  Hash hash;

  /// Such as "blobs/3f/3f09...".
  std::string Path() const;
};

Bytes EncodeObject(const ObjectName& name, ByteSpan content);

/// Nothing if it is damaged, is another's, or would be larger than `limit`.
std::optional<Bytes> DecodeObject(const ObjectName& name, ByteSpan object, ByteSize limit);

/// True if `bytes` begin with the whole header of an object. The content is not checked.
bool StartsAsObject(ByteSpan bytes);

/// Of an object whose content is within `limit`.
ByteSize LargestObject(ByteSize limit);

}  // namespace galley::remote
