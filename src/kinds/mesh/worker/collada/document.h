// A Collada file as a tree of XML elements, with a record of which elements have been read.
//
// The readers reach each element through a method of `Document`, which marks it as used. At the end, every
// unmarked child of a used element is reported by name, unless it is on a short list of things that cannot
// affect the result. An item of a library that nothing in the scene refers to is not part of the model.
#pragma once

#include <pugixml.hpp>
#include <unordered_map>
#include <unordered_set>

#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::collada {

using Element = pugi::xml_node;

inline bool IsCalled(Element element, std::string_view name) {
  return name == element.name();
}

inline std::string_view AttributeOf(Element element, const char* name) {
  return element.attribute(name).value();
}

/// Returns an element's text, with no blanks around it.
std::string_view TextOf(Element element);

/// Returns the number that an element holds, where "true" and "false" count as 1 and 0.
std::optional<float> ScalarOf(Element element);

/// Returns the name that the artist gave an element, or else its id.
std::string_view NameOf(Element element);

class Document {
 public:
  Document(ImportContext& context, ModelBuilder& model) : context_(context), model_(model) {}

  /// Fails if the source is not a whole Collada document.
  Status Parse();

  Element Root() const { return xml_.document_element(); }
  ImportContext& Context() const { return context_; }
  ModelBuilder& Model() const { return model_; }

  /// True if the name of the program that wrote the file starts with `prefix`.
  bool IsWrittenBy(std::string_view prefix) const { return tool_.starts_with(prefix); }

  /// Returns the element that has an id, which may be written with "#" before it. Exporters do give one id to
  /// elements of several kinds, so `kind` says which is preferred.
  Element Peek(std::string_view id, std::string_view kind = {}) const;

  /// Marks an element as used, and returns it. Each of the methods after this one does so with its result,
  /// which is an empty element if there is no such thing.
  Element Use(Element element);
  Element Child(Element parent, const char* name) { return Use(parent.child(name)); }
  std::vector<Element> Children(Element parent, const char* name);

  /// Returns what a tool has put in any technique of the `extra` elements of `parent`.
  Element Extra(Element parent, const char* name);
  std::vector<Element> Extras(Element parent, const char* name);

  /// Both look for an id as `Peek` does. `Follow` accepts only that kind, and reports an id that it cannot
  /// find.
  Element Find(std::string_view id, std::string_view kind = {}) { return Use(Peek(id, kind)); }
  Element Follow(std::string_view id, std::string_view kind);

  /// Marks an element as used, together with all that is in it.
  void UseWhole(Element element) { wholly_used_.insert(Use(element).internal_object()); }

  /// Returns an error that has the element's line.
  Error Damaged(Element where, std::string_view cause) const;

  /// Returns all the numbers in an element's text. An index of -1 becomes `kNoValue`.
  Result<std::vector<double>> Numbers(Element element) const;
  Result<std::vector<std::uint32_t>> Indices(Element element) const;

  void ReportUnused();

 private:
  Error DamagedAt(std::ptrdiff_t offset, std::string_view cause) const;
  Status Index();
  void ReportChildren(Element parent, Element owner, bool is_in_extra);
  bool IsHarmless(Element element, bool is_in_extra) const;

  ImportContext& context_;
  ModelBuilder& model_;
  pugi::xml_document xml_;
  bool is_utf8_ = true;
  std::string_view tool_;
  std::unordered_map<std::string_view, std::vector<Element>> by_id_;
  std::vector<Element> used_in_order_;
  std::unordered_set<const void*> used_;
  std::unordered_set<const void*> wholly_used_;
};

}  // namespace galley::mesh::collada
