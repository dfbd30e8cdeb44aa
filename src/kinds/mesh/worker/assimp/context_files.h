// The only files that Assimp sees: the source, and what the import context finds for it.
#pragma once

#include <assimp/IOSystem.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "galley/importer.h"
#include "kinds/mesh/worker/assimp/obj_text.h"

namespace galley::assimp {

class ContextFiles {
 public:
  /// `source` is what Assimp gets for the source, and must outlive this object.
  ContextFiles(ImportContext& context, std::string_view source) : context_(context), source_(source) {}

  /// What Assimp is told that the source is called. The real name must not shape the result.
  std::string SourceName() const;

  /// It must not outlive this object.
  std::unique_ptr<Assimp::IOSystem> MakeIoSystem();

  /// A file that is missing gives a warning and reads as blank, which keeps Assimp from guessing at others.
  ByteSpan Read(const std::string& name);

  const MtlMaterials& GetMtlMaterials() const { return mtl_materials_; }

  /// Fails if a read failed for any reason but a missing file.
  Status Check() const { return failure_; }

 private:
  ByteSpan ReadReferenced(const std::string& path);

  ImportContext& context_;
  std::string_view source_;
  std::map<std::string, std::string> texts_;
  MtlMaterials mtl_materials_;
  Status failure_;
};

}  // namespace galley::assimp
