#include "posebake/formats/rigs/output_rig.hpp"

#include <fmt/format.h>

#include "posebake/core/mesh.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/rigs/people.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// Metres. A joint that lies on its parent's is moved by this much.
constexpr float kShortestBone = 0.001F;
/// In legs. A joint above the hips that rests lower than this is the rig's own root.
constexpr float kHighestRoot = 0.2F;

/// A bone that the source lacked has no length and never turns.
Rig own_rig_for_bones(const Motion& motion) {
  Skeleton skeleton = motion.skeleton;
  auto has = PerBone<bool>::filled(true);
  for (const Bone bone : skeleton.bones().subspan(1)) {
    if (skeleton.offset[bone].norm() >= kShortestBone) continue;
    has[bone] = bone == Bone::Spine || bone == Bone::Head || on(Side::Left, bone) == Bone::LeftUpperLeg ||
                on(Side::Left, bone) == Bone::LeftUpperArm ||
                !spans_where(motion.frames(), [&](int frame) {
                   return motion.rotation(frame, bone).vec().norm() > 1e-4F;
                 }).empty();
    if (has[bone])
      skeleton.offset[bone] =
          kShortestBone * (side_of(bone) ? Vec3(outwards(*side_of(bone)), 0, 0) : Vec3::UnitY());
  }
  return rig_of(skeleton, has);
}

void add_tips(Rig& rig) {
  for (int index = 0, count = size_of(rig.nodes); index < count; ++index) {
    const RigNode node = rig.nodes[index];
    if (node.tip) rig.nodes.push_back({node.name + "_End", index, *node.tip});
  }
}

/// Under the names that Unity's Humanoid mapper knows, where an adult has them.
void add_eyes(Rig& rig, const Skeleton& skeleton) {
  for (const Side side : kSides) {
    const Vec3 offset = skeleton.tip[Bone::Head].norm() * Vec3(0.2F * outwards(side), 0.35F, 0.5F);
    rig.eyes.node[side] = size_of(rig.nodes);
    rig.nodes.push_back({side == Side::Left ? "LeftEye" : "RightEye", rig.node_of[Bone::Head],
                         rig.node(Bone::Head).position + offset});
  }
}

/// The new node lies on its parent, so that what hangs from it keeps its local transform.
void insert_root(Rig& rig, int above) {
  const int parent = rig.nodes[above].parent;
  RigNode root{rig.find("root") == kNoNode ? "root" : "root_motion", parent};
  root.rotation = rig.kind == RigKind::Vrm0 ? rig.axes : Quat::Identity();
  if (parent != kNoNode)
    std::tie(root.position, root.rotation, root.scale) =
        std::tie(rig.nodes[parent].position, rig.nodes[parent].rotation, rig.nodes[parent].scale);
  const auto renumber = [&](int& node) { node += node >= above ? 1 : 0; };
  for (RigNode& node : rig.nodes) {
    for (int* other : {&node.parent, &node.inherits_from, &node.ik_target}) renumber(*other);
    std::ranges::for_each(node.ik_links, renumber);
  }
  std::ranges::for_each(rig.node_of, renumber);
  std::ranges::for_each(rig.eyes.node, renumber);
  rig.nodes[above].parent = rig.root = above;
  rig.nodes.insert(rig.nodes.begin() + above, root);
  if (!rig.mesh) return;
  Mesh mesh = *rig.mesh;
  for (Vertex& vertex : mesh.vertices) std::ranges::for_each(vertex.nodes, renumber);
  rig.mesh = std::make_shared<const Mesh>(std::move(mesh));
}

void give_root(Rig& rig) {
  const int mover = mover_of(rig);
  const float highest = kHighestRoot * t_pose_skeleton(rig).leg_length();
  for (int node = rig.nodes[mover].parent; node != kNoNode; node = rig.nodes[node].parent) {
    if (rig.nodes[node].is_joint && rig.nodes[node].position.y() < highest) rig.root = node;
  }
  if (rig.root == kNoNode) insert_root(rig, mover);
}

}  // namespace

std::string mixamo_name(Bone bone) {
  constexpr std::array kBody{"Hips", "Spine",   "Spine1", "Spine2", "Neck", "Head", "Shoulder",
                             "Arm",  "ForeArm", "Hand",   "UpLeg",  "Leg",  "Foot", "ToeBase"};
  constexpr std::array kFingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
  const char* side = !side_of(bone) ? "" : side_of(bone) == Side::Left ? "Left" : "Right";
  const int left = index_of(on(Side::Left, bone));
  if (!is_finger(bone)) return fmt::format("{}{}", side, kBody[left]);
  const int place = left - kBodyBoneCount;
  return fmt::format("{}Hand{}{}", side, kFingers[place / kFingerJoints], place % kFingerJoints + 1);
}

Rig output_rig(const WriteJob& job, bool for_bones) {
  Rig rig = job.rig != nullptr ? *job.rig
            : for_bones        ? own_rig_for_bones(job.motion)
                               : rig_of(job.motion.skeleton);
  for (const Bone bone : kAllBones) {
    if (job.rig == nullptr && job.options.names == "mixamo" && rig.has(bone))
      rig.nodes[rig.node_of[bone]].name = mixamo_name(bone);
  }
  if (job.rig == nullptr && for_bones) add_tips(rig);
  if (job.rig == nullptr && for_bones && !job.motion.gaze.empty()) add_eyes(rig, job.motion.skeleton);
  if (!job.motion.root_path.empty()) give_root(rig);
  return rig;
}

std::string group_name(const WriteJob& job) {
  std::string name = std::string(kPersonPrefix) + printable(job.person);
  std::ranges::replace(name, ':', '_');  // A colon ends a namespace.
  return name;
}

std::string clip_name(const WriteOptions& options) {
  return options.clip_name.empty() ? "posebake" : printable(options.clip_name);
}

std::string mesh_name(const Rig& rig) { return rig.find("Body") == kNoNode ? "Body" : "Body_mesh"; }

}  // namespace posebake
