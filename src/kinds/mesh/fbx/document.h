// The objects of an FBX file and how they connect. FBX 7 connects them by numbers, and FBX 6 by their names.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "kinds/mesh/fbx/properties.h"

namespace galley::mesh::fbx {

struct Object {
  /// One end of a connection. A child, a mesh or a curve is the source, and what it belongs to the
  /// destination.
  struct Link {
    const Object* object = nullptr;
    std::string_view property;  ///< The destination's property. It is empty for a link to the object itself.
  };

  const Record* record = nullptr;
  std::string_view type;     ///< Such as "Model".
  std::string_view subtype;  ///< Such as "LimbNode".
  std::string name;
  Properties properties;
  std::vector<Link> sources;  ///< In the file's order.
  std::vector<Link> destinations;

  /// Returns the sources that are linked to the object itself. An empty subtype matches any.
  std::vector<const Object*> Sources(std::string_view source_type,
                                     std::string_view source_subtype = {}) const;

  /// Says that the reader uses the object, so that whatever it leaves unread in it is reported.
  void MarkAsUsed() const { record->is_read = true; }

  /// Returns its name in quotes, for a message.
  std::string Place() const;
};

/// The program that wrote a file. Programs mean different things by the same properties.
enum class Writer : std::uint8_t {
  kOther,
  kOldBlender,  ///< Blender before 2.8, whose materials are Phong's.
  kBlender,
  kMax,
  kMotionBuilder,
  kTintsMaps,  ///< Unity, Marvelous Designer or CLO, in which a material's colour multiplies its map.
};

/// `file` and its bytes must outlive a document.
class Document {
 public:
  explicit Document(const File& file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  const Record& Root() const { return root_; }
  const Object& Scene() const { return objects_.front(); }
  const std::deque<Object>& Objects() const { return objects_; }

  /// Returns the objects of one type, in the file's order.
  std::vector<const Object*> All(std::string_view type) const;

  /// Returns the object that a connection or a take of FBX 6 names, or null.
  const Object* Find(const Value& id) const;

  const Properties& Settings() const { return settings_; }
  double TicksPerSecond() const;
  Writer GetWriter() const { return writer_; }
  bool IsFromBlender() const { return writer_ == Writer::kBlender || writer_ == Writer::kOldBlender; }

 private:
  void AddObject(const Record& record);
  void Connect(const Record& connection);
  std::size_t IndexOf(const Value& id) const;

  const Record& root_;
  std::map<std::string_view, Properties> defaults_;  ///< By the type of object.
  std::deque<Object> objects_;
  std::unordered_map<std::int64_t, std::size_t> by_number_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  Properties settings_;
  Writer writer_ = Writer::kOther;
};

}  // namespace galley::mesh::fbx
