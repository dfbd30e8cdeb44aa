// Reports what is in an FBX file and has not been read.
//
// Records and properties are marked as the reader looks them up. What is left over is reported by name,
// unless it is zero, has its default value, or is on the lists in unread.cpp of what cannot change how a
// model looks or moves. So something that a later version of the format adds is reported without anyone
// having thought of it.
#pragma once

#include "kinds/mesh/fbx/document.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::fbx {

/// Call this after everything has been read.
void ReportUnread(const Document& document, ModelBuilder& model);

}  // namespace galley::mesh::fbx
