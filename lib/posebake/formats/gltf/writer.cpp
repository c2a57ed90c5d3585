#include "posebake/formats/gltf/writer.hpp"

#include <map>
#include <numeric>

#include "posebake/formats/gltf/character.hpp"
#include "posebake/formats/gltf/rig.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/rigs/output_rig.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

/// In legs above the hip joints: where a VRM's hips usually turn, and the furthest that passes for that.
constexpr float kUsualPivot = 0.06F;
constexpr float kFurthestPivot = 0.15F;

std::size_t add_times(GlbBuilder& glb, int frames, double fps) {
  ByteWriter times;
  for (int frame = 0; frame < frames; ++frame) times.put(static_cast<float>(frame / fps));
  const std::size_t accessor = glb.add_accessor(times, frames, "SCALAR");
  glb.json["accessors"][accessor].update(
      {{"min", Json::array({0})}, {"max", Json::array({static_cast<float>((frames - 1) / fps)})}});
  return accessor;
}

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
    if (poser.turns(node)) tracks.push_back({node, poser.holds(node)});
    if (poser.moves(node)) places[node];
  }
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const NodePose& pose = poser.at(frame);
    for (auto& [node, values] : places) values.put(in_gltf(rig, node, pose[node]).position);
    for (Track& track : tracks) {
      if (track.is_held && frame > 0) continue;
      Quat turn = in_gltf(rig, track.node, pose[track.node]).rotation;
      // Not every player takes the short way.
      if (frame > 0 && turn.dot(track.last) < 0) turn.coeffs() *= -1;
      track.turns.put(track.last = turn);
    }
  }

  glb.json["animations"][0]["name"] = clip_name(options);
  const auto add_channel = [&](int node, const char* path, std::size_t times, std::size_t values) {
    Json& animation = glb.json["animations"][0];
    animation["samplers"].push_back({{"input", times}, {"output", values}, {"interpolation", "LINEAR"}});
    const std::size_t sampler = animation["samplers"].size() - 1;
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", indices[node]}, {"path", path}}}});
  };
  const std::size_t times = add_times(glb, motion.frames(), motion.fps);
  const std::size_t start =
      std::ranges::any_of(tracks, &Track::is_held) ? add_times(glb, 1, motion.fps) : times;
  for (const auto& [node, values] : places)
    add_channel(node, "translation", times, glb.add_accessor(values, motion.frames(), "VEC3"));
  for (Track& track : tracks) {
    add_channel(
        track.node, "rotation", track.is_held ? start : times,
        glb.add_accessor(std::exchange(track.turns, {}), track.is_held ? 1 : motion.frames(), "VEC4"));
  }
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
    if (root >= first && !glb.json["nodes"][root.get<std::size_t>()].contains("mesh"))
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
  add_scene(glb);
  glb.write(job.out);
}

}  // namespace posebake
