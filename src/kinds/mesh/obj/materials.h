// Finds the MTL files of an OBJ file, and turns their materials into metal and roughness.
#pragma once

#include "kinds/mesh/classic/materials.h"
#include "kinds/mesh/obj/mtl.h"

namespace galley::mesh::obj {

class Materials {
 public:
  Materials(ImportContext& context, ModelBuilder& model) : context_(context), model_(model), images_(model) {}

  /// Reads the files that an `mtllib` statement names. One that is missing or empty gives only a warning.
  Status ReadLibraries(std::string_view names);

  /// Returns the name of the last material of the libraries, or an empty name if they have none.
  const std::string& LastName() const { return library_.last_name; }

  /// Returns the index of a material in the model, and adds it on first use, so that nothing is reported of a
  /// material that no face has. An empty name gives the default material. Read every library first.
  std::size_t IndexOf(const std::string& name);

 private:
  Status ReadLibrary(const std::string& path);
  SourceMaterial Convert(const std::string& name);

  ImportContext& context_;
  ModelBuilder& model_;
  classic::ImageFiles images_;
  MtlLibrary library_;
  std::set<std::string> paths_;
  bool lacks_library_ = false;
  std::map<std::string, std::size_t> indices_;
};

}  // namespace galley::mesh::obj
