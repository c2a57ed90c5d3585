#include "posebake/formats/gltf/writer.hpp"

#include <map>
#include <numeric>

#include "posebake/formats/gltf/character.hpp"
#include "posebake/formats/gltf/clip_writer.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/rigs/output_rig.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// In legs above the hip joints: where a VRM's hips usually turn, and the furthest that passes for that.
constexpr float kUsualPivot = 0.06F;
constexpr float kFurthestPivot = 0.15F;

/// Adds one person's channels to the one animation. `indices` are those of the rig's nodes in the file.
void add_animation(GlbBuilder& glb, const Rig& rig, const Motion& motion,
                   const std::vector<std::size_t>& indices, const WriteOptions& options) {
  RigPoser poser(rig, motion);
  struct Track {
    int node;
    bool is_held;
    ByteWriter turns;
    Quat last = Quat::Identity();
  };
  std::vector<Track> tracks;
  std::map<int, ByteWriter> places;
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    // A node that was saved in a pose gets one key that holds it at rest, so that the clip fits the model.
    const int in_file = rig.nodes[node].in_file;
    if (poser.turns(node) || (rig.gltf && rig.gltf->turned_nodes.contains(in_file)))
      tracks.push_back({node, poser.holds(node) || !poser.turns(node)});
    if (poser.moves(node) || (rig.gltf && rig.gltf->moved_nodes.contains(in_file))) places[node];
  }
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const NodePose& pose = poser.at(frame);
    for (auto& [node, values] : places) {
      if (frame == 0 || poser.moves(node)) values.put(in_gltf(rig, node, pose[node]).position);
    }
    for (Track& track : tracks) {
      if (track.is_held && frame > 0) continue;
      Quat turn = in_gltf(rig, track.node, pose[track.node]).rotation;
      // Not every player takes the short way.
      if (frame > 0 && turn.dot(track.last) < 0) turn.coeffs() *= -1;
      track.turns.put(track.last = turn);
    }
  }

  glb.json["animations"][0]["name"] = clip_name(options);
  std::vector<int> frames(motion.frames());
  std::iota(frames.begin(), frames.end(), 0);
  const std::size_t times = add_key_times(glb, frames, motion.fps);
  std::optional<std::size_t> start;
  const auto add_channel = [&](int node, const char* path, const char* type, bool is_held,
                               const ByteWriter& values) {
    if (is_held && !start) start = add_key_times(glb, {0}, motion.fps);
    add_gltf_channel(glb, indices[node], path, is_held ? *start : times,
                     glb.add_accessor(values, is_held ? 1 : motion.frames(), type));
  };
  for (const auto& [node, values] : places)
    add_channel(node, "translation", "VEC3", !poser.moves(node), values);
  for (Track& track : tracks)
    add_channel(track.node, "rotation", "VEC4", track.is_held, std::exchange(track.turns, {}));
}

/// Names can mislead, so each node says which bone it is. An avatar's own file may have said otherwise.
void state_bones(GlbBuilder& glb, const Rig& rig, const std::vector<std::size_t>& indices) {
  for (const std::size_t index : indices) {
    Json& node = glb.json["nodes"][index];
    if (node.contains("extras") && node["extras"].is_object()) node["extras"].erase(kBoneProperty);
  }
  for (const Bone bone : kAllBones) {
    if (!rig.has(bone)) continue;
    Json& extras = glb.json["nodes"][indices[rig.node_of[bone]]]["extras"];
    if (!extras.is_object()) extras = Json::object();
    extras[kBoneProperty] = name_of(bone);
  }
  if (rig.kind == RigKind::Vrm0 && !glb.json.contains("extensions")) glb.json["extras"] = {{kFromVrm0, true}};
}

/// Hangs the nodes from `first` on that have no parent from a new one. A skinned mesh stays at the top.
void add_group(GlbBuilder& glb, std::size_t first, const std::string& name) {
  Json children = Json::array();
  for (const Json& root : parentless_nodes(glb)) {
    if (root >= first && !glb.json["nodes"][root.get<std::size_t>()].contains("skin"))
      children.push_back(root);
  }
  glb.json["nodes"].push_back({{"name", name}, {"children", children}});
}

/// A player scales travel by the hips' height, and turns them about its own avatar's pivot. So hips that turn
/// at the waist, as MMD's do, are moved to where a VRM's are. Nothing where they are there already.
std::optional<Motion> with_usual_pivot(const Motion& motion) {
  const PerBone<Vec3>& offset = motion.skeleton.offset;
  const float leg = motion.skeleton.leg_length();
  const Vec3 to_hip_joints = midpoint(offset[Bone::LeftUpperLeg], offset[Bone::RightUpperLeg]);
  if (to_hip_joints.norm() <= kFurthestPivot * leg) return std::nullopt;
  const Vec3 move = to_hip_joints + Vec3(0, kUsualPivot * leg, 0);
  Motion moved = motion;
  moved.skeleton.offset[Bone::Hips] += move;
  for (const Bone child : {Bone::Spine, Bone::LeftUpperLeg, Bone::RightUpperLeg})
    moved.skeleton.offset[child] -= move;
  for (int frame = 0; frame < moved.frames(); ++frame)
    moved.hips[frame] += moved.rotation(frame, Bone::Hips) * move;
  return moved;
}

}  // namespace

void write_glb(std::span<const WriteJob> people) {
  GlbBuilder glb;
  for (const WriteJob& job : people) {
    Rig rig = output_rig(job);
    if (people.size() > 1) {  // One file cannot be the documents of several avatars.
      rig.gltf = nullptr;
      rig.kind = RigKind::Plain;
    }
    const std::size_t first = glb.json.contains("nodes") ? glb.json["nodes"].size() : 0;
    const std::vector<std::size_t> indices = add_character(glb, rig, job.options.with_mesh, job.notes);
    if (job.rig != nullptr) state_bones(glb, rig, indices);
    add_animation(glb, rig, job.motion, indices, job.options);
    expecting_gltf([&] { add_glb_face(glb, rig, job.motion, job.options.with_mesh); });
    if (people.size() > 1) add_group(glb, first, group_name(job));
  }
  add_scene(glb);
  glb.write(people.front().out);
}

void write_vrma(const WriteJob& job) {
  const bool is_for_vrm = job.rig != nullptr && is_vrm(*job.rig);
  const std::optional<Motion> moved = is_for_vrm ? std::nullopt : with_usual_pivot(job.motion);
  const Motion& motion = moved ? *moved : job.motion;
  auto has = PerBone<bool>::filled(true);
  for (const Bone bone : kAllBones) has[bone] = job.rig == nullptr || job.rig->has(bone);
  Skeleton skeleton = motion.skeleton;
  skeleton.has_fingers |= !motion.held_fingers.empty();
  const Rig rig = is_for_vrm ? humanoid_part(*job.rig) : rig_of(skeleton, has);

  GlbBuilder glb;
  Json bones;
  for (const Bone bone : kAllBones) {
    if (rig.has(bone)) bones[vrm_name(bone, true)]["node"] = rig.node_of[bone];
  }
  glb.json["extensionsUsed"] = Json::array({"VRMC_vrm_animation"});
  glb.json["extensions"]["VRMC_vrm_animation"] = {{"specVersion", "1.0"},
                                                  {"humanoid", {{"humanBones", bones}}}};
  std::vector<std::size_t> indices(rig.nodes.size());
  std::iota(indices.begin(), indices.end(), add_nodes(glb, rig));
  add_animation(glb, rig, motion, indices, job.options);
  add_vrma_face(glb, motion);
  add_scene(glb);
  glb.write(job.out);
}

}  // namespace posebake
