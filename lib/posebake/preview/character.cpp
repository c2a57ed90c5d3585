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

std::vector<std::pair<Vec3, Vec3>> Skinning::vertices(int frame, std::size_t stride) {
  const std::vector<Transform> moves = transforms(frame);
  const std::vector<Vertex>& rest = rig_.mesh->vertices;
  std::vector<std::pair<Vec3, Vec3>> posed;
  posed.reserve(rest.size() / stride + 1);
  for (std::size_t index = 0; index < rest.size(); index += stride) {
    const Vertex& vertex = rest[index];
    Vec3 position = Vec3::Zero();
    Vec3 normal = Vec3::Zero();
    for (int influence = 0; influence < kInfluences; ++influence) {
      const float weight = vertex.weights[influence];
      if (weight == 0) continue;
      const Transform& move = moves[driver_of_[vertex.nodes[influence]]];
      position += weight * (move.position + move.rotation * vertex.position);
      normal += weight * (move.rotation * vertex.normal);
    }
    posed.emplace_back(position, unit_or(normal, Vec3::UnitY()));
  }
  return posed;
}

}  // namespace posebake
