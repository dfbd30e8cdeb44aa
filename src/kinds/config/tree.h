// From TOML to the cooked tree.
#pragma once

#include "kinds/config/reference_list.h"
#include "steps/toml_file.h"

namespace galley {

/// Adds each string under `node` that is a reference: "asset:" or "stream:", and then an id or a path.
Status AddReferencesIn(const toml::node& node, ReferenceList& references);

/// `references` has all those that are in the tree.
Result<Bytes> WriteTree(const toml::table& root, const ReferenceList& references);

/// The same for a root that is an array of these.
Result<Bytes> WriteTree(std::span<const toml::table* const> items, const ReferenceList& references);

}  // namespace galley
