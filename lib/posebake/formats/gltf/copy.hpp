// Copies a glTF avatar into a GLB. Its nodes keep their indices.
#pragma once

#include "posebake/core/notes.hpp"
#include "posebake/formats/gltf/builder.hpp"
#include "posebake/formats/gltf/document.hpp"

namespace posebake {

/// The nodes and skins, without what refers to meshes, cameras and extensions.
void copy_skeleton(GlbBuilder& glb, const GltfDocument& source);

/// All but the animations. The output gets no bytes of the source's files but real images, and the buffer
/// views that its meshes and skins use.
void copy_document(GlbBuilder& glb, const GltfDocument& source, Notes& notes);

}  // namespace posebake
