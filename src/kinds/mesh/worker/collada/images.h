// Adds the images of a Collada file to the model: files beside it, and those that it holds.
#pragma once

#include <deque>

#include "kinds/mesh/classic/materials.h"
#include "kinds/mesh/worker/collada/document.h"

namespace galley::mesh::collada {

/// It holds the bytes of embedded images, so it must last until the model is finished.
class Images {
 public:
  explicit Images(Document& document) : document_(document), files_(document.Model()) {}

  /// Returns the index in the model of an `image` element, or nothing, with a report, if it has no picture.
  std::optional<std::size_t> IndexOf(Element image);

 private:
  std::optional<std::size_t> Add(Element image);

  Document& document_;
  classic::ImageFiles files_;
  std::deque<Bytes> embedded_;
  std::map<Element, std::optional<std::size_t>> indices_;
};

}  // namespace galley::mesh::collada
