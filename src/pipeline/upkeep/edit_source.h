// Edits that a person asks galley to make to a text source, as `galley place` does to a level.
#pragma once

#include <functional>

#include "pipeline/query/inspection.h"

namespace galley {

/// Fails unless `path` can be a source, and is either a plain file or not there yet.
Status CheckCanEditSource(const Inspection& project, const VirtualPath& path);

/// Takes the file's present text, or nothing if there is no file, and returns its new text.
using SourceEdit = std::function<Result<std::string>(std::optional<std::string_view>)>;

/// Replaces or creates the file, and waits for the disk. Commands that edit at the same time take turns, so
/// neither loses its change. If `edit` fails, its error is returned and the file stays as it was.
Status EditSource(const Inspection& project, const VirtualPath& path, const SourceEdit& edit);

/// Sets a setting of the whole source in its sidecar, which is made if there is none. See `WithSetting`.
Status SetInSidecar(const Inspection& project, const VirtualPath& source, std::string_view name,
                    std::string_view value);

/// Writes the sidecar of a source that is about to be made, unless one was left there. Returns the id in it.
Result<AssetId> ReserveId(const Inspection& project, const VirtualPath& source, AssetId id);

}  // namespace galley
