// The setting `skeleton`, which binds a file's clips to the skeleton of another file, in any model format.
#pragma once

#include "kinds/mesh/import/model_reader.h"

namespace galley::mesh {

/// The skeleton of another file, and the reference by which clips name it.
struct Character {
  Reference reference;
  CanonicalSkeleton skeleton;
};

/// Returns the reader for a character's file, given its extension and that of the file of clips.
using CharacterReaders = Result<ModelReader> (*)(std::string_view extension,
                                                 std::string_view extension_of_clips);

/// Reads the skeleton of the model at `path`, and checks that the clips of `rig` can drive it. Returns
/// nothing if that model is the source itself. The other file is read as part of this import, so every file
/// that it needs is among this import's inputs.
Result<std::optional<Character>> FindCharacter(const std::string& path, const ModelRig& rig,
                                               CharacterReaders readers, ImportContext& context);

}  // namespace galley::mesh
