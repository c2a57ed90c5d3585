// The people among the nodes of a glTF or an FBX.
#pragma once

#include <span>

#include "posebake/formats/rigs/humanoid_map.hpp"

namespace posebake {

/// A scene names each person's top node, or their namespace, with this and their id.
inline constexpr std::string_view kPersonPrefix = "person_";
/// The custom property of a node that says which Humanoid bone it is.
inline constexpr const char* kBoneProperty = "humanoid_bone";

struct RigPerson {
  std::string id;
  PerBone<int> node_of;
  Notes notes;
  PerSide<int> eyes = PerSide<int>::filled(kNoNode);  ///< By their names.
};

/// For each of a rig's nodes, the bone that the file says it is.
using StatedBones = std::vector<std::optional<Bone>>;

/// Maps the bones of each person as map_humanoid does, and returns them in the file's order. There is at
/// least one. People are the groups that posebake names in a scene, or else the separate skeletons that each
/// have a whole body.
std::vector<RigPerson> map_people(const Rig& rig, const StatedBones& stated, const BoneMap& chosen);

/// The whole rig, with the map, the eyes and the T-pose of one person.
Rig rig_of_person(Rig rig, const RigPerson& person);

/// For each node, whether it is a Humanoid bone or an eye of any of these people, or has one below it.
std::vector<bool> body_nodes(const Rig& rig, std::span<const RigPerson> people);

}  // namespace posebake
