// Adds channels to the one animation of a GLB under construction.
#pragma once

#include "posebake/core/motion.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/formats/gltf/builder.hpp"

namespace posebake {

/// Adds an accessor for the times of these frames, and returns its index.
std::size_t add_key_times(GlbBuilder& glb, const std::vector<int>& frames, double fps);

/// `times` and `values` are accessors.
void add_gltf_channel(GlbBuilder& glb, std::size_t node, const char* path, std::size_t times,
                      std::size_t values);

/// A node for each expression and one for the gaze, with their channels and their entries in the extension.
void add_vrma_face(GlbBuilder& glb, const Motion& motion);

/// Keys the weights of the character that was added last. Without its mesh, each of a glTF avatar's morphed
/// nodes gets a stand-in, so that the clip fits the model. Whatever the targets and the eye bones do not tell
/// under its own name goes on one more node too, from which the face is read back.
void add_glb_face(GlbBuilder& glb, const Rig& rig, const Motion& motion, bool with_mesh);

}  // namespace posebake
