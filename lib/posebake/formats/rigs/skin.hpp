// What the readers of meshes share.
#pragma once

#include <functional>

#include "posebake/core/mesh.hpp"
#include "posebake/core/rig.hpp"
#include "posebake/formats/io/image.hpp"

namespace posebake {

/// Throws past kMaxVertices or kMaxTriangles.
void check_mesh_size(std::size_t vertices, std::size_t triangles);

/// Gives the rig the mesh that `read` returns, in the rig's own space and nodes. If that throws, or the mesh
/// is broken, the rig gets a warning instead: its bones are still of use.
void give_mesh(Rig& rig, const std::function<Mesh()>& read);

/// For each node, whether a skin lists it: a joint, a Humanoid bone, one between those, or with `with_mesh`
/// one that moves a vertex.
std::vector<bool> skin_joints(const Rig& rig, bool with_mesh);

/// A material's texture. Nothing for an empty name, and nothing with a warning for one that cannot be had.
std::optional<Image> texture_image(const Mesh& mesh, const std::string& name, Notes& notes);

Note lost_texture(const std::filesystem::path& model, const std::string& name, const std::string& cause);

}  // namespace posebake
