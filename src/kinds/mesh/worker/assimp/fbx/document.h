// The objects of an FBX file, their properties, and how they connect.
#pragma once

#include <map>
#include <string>

#include "geometry/vectors.h"
#include "kinds/mesh/worker/assimp/fbx/records.h"

namespace galley::fbx {

/// What an object says, else what the file's template for its class says.
class Properties {
 public:
  Properties() = default;
  Properties(const Record& own, const Record& defaults) : own_(&own), defaults_(&defaults) {}

  double Real(std::string_view name, double fallback) const;
  std::int64_t Integer(std::string_view name, std::int64_t fallback) const;
  Vector Triple(std::string_view name, Vector fallback = {}) const;

 private:
  const Record* Find(std::string_view name) const;

  const Record* own_ = nullptr;
  const Record* defaults_ = nullptr;
};

struct Object {
  struct Link {
    const Object* object = nullptr;
    std::string_view property;  ///< Of the destination. Empty for a link to the object itself.
  };

  const Record* record = nullptr;
  std::string_view type;     ///< Such as "Model".
  std::string_view subtype;  ///< Such as "LimbNode".
  std::string_view name;
  Properties properties;
  std::vector<Link> sources;  ///< Its children, meshes, curves and so on, in the file's order.
  std::vector<Link> destinations;

  /// Those that are linked to the object itself. An empty subtype matches any.
  std::vector<const Object*> Sources(std::string_view source_type,
                                     std::string_view source_subtype = {}) const;

  /// Its name in quotes, for a message.
  std::string Place() const;
};

/// `root` and its file must outlive it.
class Document {
 public:
  explicit Document(const Record& root);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  const Object& Scene() const { return objects_.at(0); }

  /// In the file's order.
  std::vector<const Object*> All(std::string_view type) const;

  Properties Settings() const;
  double TicksPerSecond() const;

 private:
  const Record& root_;
  std::map<std::int64_t, Object> objects_;
  std::vector<const Object*> in_order_;
};

}  // namespace galley::fbx
