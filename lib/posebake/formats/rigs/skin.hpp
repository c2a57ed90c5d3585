// What the readers of meshes share.
#pragma once

#include <functional>

#include "posebake/core/mesh.hpp"
#include "posebake/core/rig.hpp"

namespace posebake {

/// Throws past kMaxVertices or kMaxTriangles.
void check_mesh_size(std::size_t vertices, std::size_t triangles);

/// Gives the rig the mesh that `read` returns, in the rig's own space and nodes. If that throws, or the mesh
/// is broken, the rig gets a warning instead: its bones are still of use.
void give_mesh(Rig& rig, const std::function<Mesh()>& read);

}  // namespace posebake
