#include "posebake/preview/character.hpp"

#include "posebake/formats/rigs/skin.hpp"

namespace posebake {

Character skinned_character(const Rig& avatar, Notes& notes) {
  Character character{.rig = avatar};
  std::map<std::string, int> known;
  for (const Material& material : avatar.mesh->materials) {
    if (!known.contains(material.texture)) {
      std::optional<Image> image = texture_image(*avatar.mesh, material.texture, notes);
      known[material.texture] = image ? size_of(character.textures) : -1;
      if (image) character.textures.push_back(std::move(*image));
    }
    character.texture_of.push_back(known[material.texture]);
  }
  return character;
}

std::vector<Vertex> morphed_vertices(const Mesh& mesh, const std::vector<std::vector<float>>& weights,
                                     int frame) {
  std::vector<Vertex> vertices = mesh.vertices;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index].empty() || weights[index][frame] == 0) continue;
    const MorphTarget& target = mesh.morph_targets[index];
    for (std::size_t entry = 0; entry < target.vertices.size(); ++entry)
      vertices[target.vertices[entry]].position += weights[index][frame] * target.offsets[entry];
  }
  return vertices;
}

Skinning::Skinning(const Character& character, const Motion& motion)
    : rig_(character.rig), poser_(rig_, motion) {
  for (int node = 0; node < size_of(rig_.nodes); ++node) {
    const int parent = rig_.nodes[node].parent;
    const int above = parent == kNoNode ? 0 : driver_of_[parent];
    const bool drives = poser_.turns(node) || poser_.moves(node);
    driver_of_.push_back(drives ? size_of(drivers_) : above);
    if (drives) drivers_.push_back({node, above});
  }
}

std::vector<Transform> Skinning::transforms(int frame) {
  NodePose pose = poser_.at(frame);
  to_world(rig_, pose);
  std::vector<Transform> result(drivers_.size());
  for (std::size_t driver = 1; driver < drivers_.size(); ++driver) {
    const RigNode& rest = rig_.nodes[drivers_[driver].node];
    result[driver] = pose[drivers_[driver].node] * Transform{rest.position, rest.rotation}.inverse();
  }
  return result;
}

bool Skinning::is_in_face(int driver) const {
  const int head = rig_.node_of[Bone::Head];
  return drivers_[driver].node != head && rig_.descends(drivers_[driver].node, head);
}

std::vector<Transform> Skinning::face_transforms(int frame) {
  std::vector<Transform> moves = transforms(frame);
  const Transform undo = moves[driver_of(rig_.node_of[Bone::Head])].inverse();
  for (int driver = 0; driver < size_of(moves); ++driver)
    moves[driver] = is_in_face(driver) ? undo * moves[driver] : Transform();
  return moves;
}

std::vector<std::pair<Vec3, Vec3>> Skinning::posed(const std::vector<Vertex>& shape,
                                                   const std::vector<Transform>& moves,
                                                   std::size_t stride) const {
  std::vector<std::pair<Vec3, Vec3>> result;
  result.reserve(shape.size() / stride + 1);
  for (std::size_t index = 0; index < shape.size(); index += stride) {
    const Vertex& vertex = shape[index];
    Vec3 position = Vec3::Zero();
    Vec3 normal = Vec3::Zero();
    for (int influence = 0; influence < kInfluences; ++influence) {
      const float weight = vertex.weights[influence];
      if (weight == 0) continue;
      const Transform& move = moves[driver_of_[vertex.nodes[influence]]];
      position += weight * (move.position + move.rotation * vertex.position);
      normal += weight * (move.rotation * vertex.normal);
    }
    result.emplace_back(position, unit_or(normal, Vec3::UnitY()));
  }
  return result;
}

}  // namespace posebake
