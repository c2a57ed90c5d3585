#include "posebake/formats/bvh/reader.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/bvh/document.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/rigs/eyes.hpp"
#include "posebake/kinematics/bone_lengths.hpp"
#include "posebake/kinematics/limbs.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// Position channels replace a joint's offset, as in Blender and assimp. One that is zero below the root
/// was written for programs that add them, and leaves the offset as it is.
void apply_channels(const Rig& rig, std::span<const float> values, NodePose& pose) {
  auto value = values.begin();
  for (int index = 0; index < size_of(rig.nodes); ++index) {
    const RigNode& node = rig.nodes[index];
    Transform own;
    bool moves = false;
    for (const int channel : node.channels) {
      const float number = *value++;
      if (channel < 3) own.position[channel] = number * rig.metres_per_unit;
      if (channel >= 3 && channel < 6)
        own.rotation *= turn_about(Vec3::Unit(channel - 3), radians(std::fmod(number, 360.0F)));
      moves |= channel < 3 && (number != 0 || node.parent == kNoNode);
    }
    if (node.parent == kNoNode) own = Transform{Vec3::Zero(), rig.axes} * own;
    pose[index].rotation = own.rotation;
    if (moves) pose[index].position = own.position;
  }
}

/// World poses spread over the file's motion.
std::vector<NodePose> sample_poses(const BvhDocument& file) {
  std::vector<NodePose> poses;
  const NodePose rest = rest_locals(file.rig);
  for (int frame = 0; frame < file.values.rows(); frame += (file.values.rows() / 200) | 1) {
    NodePose& pose = poses.emplace_back(rest);
    apply_channels(file.rig, file.values.row(frame), pose);
    to_world(file.rig, pose);
  }
  return poses;
}

/// The rest pose's own axes, unless the motion stands up along another one: some files turn their root in
/// every frame.
Quat world_axes(const BvhDocument& file, std::optional<Axis> given_up) {
  const Rig& rig = file.rig;
  EnumArray<Axis, int, 6> votes{};
  for (const NodePose& pose : sample_poses(file)) {
    const Vec3 feet =
        midpoint(pose[rig.node_of[Bone::LeftFoot]].position, pose[rig.node_of[Bone::RightFoot]].position);
    ++votes[nearest_axis(pose[rig.node_of[Bone::Head]].position - feet)];
  }
  const Quat own = rests_naturally(rig) ? uprighting(rig) : Quat::Identity();
  const Axis own_up = nearest_axis(own.conjugate() * Vec3::UnitY());
  Axis up = own_up;
  for (const Axis usual : {Axis::PosY, Axis::PosZ})
    up = votes[up] == 0 && votes[usual] > 0 && own_up != Axis::PosY ? usual : up;
  if (!rests_naturally(rig) && votes[Axis::PosZ] > 4 * votes[Axis::PosY]) up = Axis::PosZ;
  up = given_up.value_or(up);
  if (up != own_up) return shortest_turn(direction_of(up), Vec3::UnitY());
  return frame_from_up(direction_of(up), direction_of(nearest_axis(own.conjugate() * Vec3::UnitX())))
      .conjugate();
}

/// The axis about which each limb bends in the motion.
Hinges hinges_of(const Rig& rig, const std::vector<NodePose>& poses) {
  Hinges hinges;
  for (std::size_t index = 0; index < kLimbs.size(); ++index) {
    const Limb& limb = kLimbs[index];
    hinges[index].setZero();
    for (const NodePose& pose : poses) {
      const auto at = [&](Bone bone) { return pose[rig.node_of[bone]]; };
      const Vec3 normal =
          (at(limb.lower()).position - at(limb.upper()).position)
              .normalized()
              .cross((at(limb.extremity()).position - at(limb.lower()).position).normalized());
      if (normal.norm() > 0.25F)
        hinges[index] += rig.node(limb.upper()).rotation * (at(limb.upper()).rotation.conjugate() * normal);
    }
  }
  return hinges;
}

/// A leg of 32 is an adult's in inches, or a chibi's in centimetres. The proportions tell which.
float unit_of(const Rig& rig, float leg) {
  // In legs. An adult's hip joints are 0.2 apart, and the head's joint is 0.75 above them.
  constexpr float kWidestHips = 0.4F;
  constexpr float kHighestHead = 1.0F;
  constexpr float kShortestLeg = 0.115F;  // Metres. It is a tenth of the longest, so only one unit fits.
  const Vec3& left = rig.node(Bone::LeftUpperLeg).position;
  const Vec3& right = rig.node(Bone::RightUpperLeg).position;
  if ((left - right).norm() > kWidestHips * leg ||
      (rig.node(Bone::Head).position - midpoint(left, right)).norm() > kHighestHead * leg) {
    for (const float metres : {0.001F, 0.01F, 1.0F}) {
      if (leg * metres > kShortestLeg && leg * metres < 10 * kShortestLeg) return metres;
    }
  }
  return likely_unit(leg);
}

/// Maps the bones, and brings the rig into posebake's space.
void prepare(BvhDocument& file, const BoneMap& chosen, const ReadOptions& options) {
  Rig& rig = file.rig;
  rig.kind = RigKind::Bvh;
  sort_parents_first(rig);
  map_humanoid(rig, chosen);
  rig.eyes = {eyes_by_name(rig, rig.node_of[Bone::Head])};
  const auto length = [&](Bone bone) {
    return (rig.node(bone).position - rig.node(parent_of(bone)).position).norm();
  };
  const float leg = length(Bone::LeftLowerLeg) + length(Bone::LeftFoot);
  const Quat axes = world_axes(file, axis_named(options.up));
  rig.axes = axes;
  rig.metres_per_unit = unit_named(options.unit).value_or(unit_of(rig, leg));
  for (RigNode& node : rig.nodes) {
    node.position = axes * node.position * rig.metres_per_unit;
    node.rotation = axes;
    if (node.tip) *node.tip = axes * *node.tip * rig.metres_per_unit;
  }

  const std::vector<NodePose> poses = sample_poses(file);
  if (rests_naturally(rig)) {
    find_t_pose(rig);
  } else {
    find_t_pose(rig, hinges_of(rig, poses));
  }
  if (rig.ankle_height == rig.node(Bone::LeftFoot).position.y()) return;
  // The rest pose does not stand on the floor, so the motion knows better where that is.
  std::vector<float> heights;
  heights.reserve(poses.size());
  for (const NodePose& pose : poses)
    heights.push_back(std::min(pose[rig.node_of[Bone::LeftFoot]].position.y(),
                               pose[rig.node_of[Bone::RightFoot]].position.y()));
  const float standing = percentile(std::move(heights), 0.1F);
  if (standing > rig.ankle_height * 1.1F && standing < 0.2F * leg * rig.metres_per_unit)
    rig.ankle_height = standing;
}

}  // namespace

bool is_bvh(std::string_view head) {
  return std::ranges::any_of(first_lines(head, 8), [](std::string_view line) {
    return lowercase(trimmed(line).substr(0, 9)) == "hierarchy";
  });
}

Rig read_bvh_rig(Input& input, const BoneMap& chosen) {
  Notes ignored;
  BvhDocument file = parse_bvh(input, ignored);
  prepare(file, chosen, {});
  if (file.values.rows() > 0) file.rig.clips.emplace_back("motion");
  return std::move(file.rig);
}

MotionFile read_bvh(Input& input, const ReadOptions& options, Notes& notes) {
  BvhDocument file = parse_bvh(input, notes);
  if (file.values.rows() == 0) fail("holds a skeleton but no frames; give it as --avatar");
  prepare(file, load_bone_map(options.bone_map), options);
  const Rig& rig = file.rig;
  notes.insert(notes.end(), rig.notes.begin(), rig.notes.end());

  // A joint above a Humanoid bone still counts, since bones are read in world terms.
  std::vector<std::string> unknown;
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    const auto hangs_from_it = [&](int mapped) { return rig.descends(mapped, node); };
    if (std::ranges::none_of(rig.node_of, hangs_from_it) &&
        std::ranges::none_of(rig.eyes.node, hangs_from_it))
      unknown.push_back(rig.nodes[node].name);
  }
  note_left_out("unknown bone", unknown, notes);
  const Quat to_file = rig.axes.conjugate();
  return {
      motion_with_gaze(rig, file.fps, file.values.rows(),
                       [&](int frame, NodePose& pose) { apply_channels(rig, file.values.row(frame), pose); }),
      {nearest_axis(to_file * Vec3::UnitY()), nearest_axis(to_file * Vec3::UnitZ()), Handedness::Right,
       rig.metres_per_unit},
      lacking_bones(rig)};
}

}  // namespace posebake
