#include "posebake/formats/gltf/targets.hpp"

#include "posebake/formats/rigs/face_rig.hpp"

namespace posebake {

std::string gltf_node_name(const GltfDocument& file, int node) {
  const std::string name = gltf_text(gltf_part(file.item("nodes", node), "name"));
  return name.empty() ? fmt::format("node{}", node) : name;
}

std::vector<MorphedNode> morphed_nodes(const GltfDocument& file) {
  constexpr std::size_t kMaxNameBytes = 256;
  std::vector<MorphedNode> found;
  int total = 0;
  for (int node = 0; node < size_of(gltf_list(file.json, "nodes")); ++node) {
    const int index = gltf_int(file.item("nodes", node), "mesh");
    if (index < 0) continue;
    const Json& mesh = file.item("meshes", index);
    const Json& primitives = gltf_list(mesh, "primitives");
    int count = 0;
    for (const Json& primitive : primitives)
      count = std::max(count, size_of(gltf_list(primitive, "targets")));
    if (count == 0) continue;
    if (total + count > kMaxMorphTargets)
      fail("it has more morph targets than the limit of {}", kMaxMorphTargets);
    // Older exporters of VRM put the names on the primitives.
    const Json* names = &gltf_part(mesh, "extras", "targetNames");
    if (!names->is_array()) names = &gltf_part(primitives.front(), "extras", "targetNames");
    MorphedNode& own = found.emplace_back(MorphedNode{node, std::exchange(total, total + count)});
    for (int slot = 0; slot < count; ++slot) {
      const std::string name = names->is_array() && slot < size_of(*names) ? gltf_text((*names)[slot]) : "";
      own.names.push_back(name.empty() ? fmt::format("{}.{}", gltf_node_name(file, node), slot) : name);
      if (own.names.back().size() > kMaxNameBytes)
        fail("the name of a morph target is longer than the limit of {} bytes", kMaxNameBytes);
    }
  }
  return found;
}

std::string own_target_name(const GltfDocument& file, const MorphedNode& owner, int slot) {
  return fmt::format("{:.64}/{}/{}", gltf_node_name(file, owner.node), slot, owner.names[slot]);
}

}  // namespace posebake
