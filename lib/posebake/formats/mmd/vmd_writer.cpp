#include "posebake/formats/mmd/vmd_writer.hpp"

#include "posebake/formats/io/binary.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {
namespace {

/// Straight lines with control points (0, 0) and (127, 127). With MMD's own (20, 20) and (107, 107),
/// three.js takes the physics flag in bytes 2 and 3 for part of a curve.
std::string linear_curves() {
  const std::string row = std::string(8, '\0') + std::string(8, '\x7F');
  std::string bytes;
  for (std::size_t shift = 0; shift < 4; ++shift) bytes.append(row, shift).append(shift, '\0');
  return bytes;
}

}  // namespace

void write_vmd(const WriteJob& job) {
  const Motion& motion = job.motion;
  const Rig& rig = *job.rig;
  const SpaceMap mmd(kMmdSpace);
  const std::string curves = linear_curves();

  std::vector<Bone> bones;
  std::vector<std::string> names;
  for (const Bone bone : motion.skeleton.bones()) {
    if (!rig.has(bone)) continue;
    bones.push_back(bone);
    names.push_back(*to_cp932(rig.node(bone).name));
  }
  names.push_back(*to_cp932(kMmdCentre));
  for (const Side side : kSides) names.push_back(*to_cp932(mmd_sided(side, "足ＩＫ")));

  ByteWriter out;
  out.put_padded("Vocaloid Motion Data 0002", 30);
  out.put_padded(rig.name, 20);
  out.put(static_cast<std::uint32_t>(names.size() * motion.frames()));
  for (int frame = 0; frame < motion.frames(); ++frame) {
    auto name = names.begin();
    const auto put_key = [&](const Vec3& move, const Quat& turn) {
      out.put_padded(*name++, 15);
      out.put(static_cast<std::uint32_t>(frame));
      out.put(mmd.from_ours(move));
      out.put(mmd.from_ours(turn.normalized()));
      out.bytes += curves;
    };
    const WorldPose pose = world_pose(motion, frame);
    const auto turned = [&](Bone bone) { return pose.rotation[bone] * rig.to_t_pose[bone]; };
    const auto moved = [&](Bone bone) -> Vec3 { return pose.position[bone] - rig.node(bone).position; };
    for (const Bone bone : bones) {
      // The upper and the lower body are siblings under the centre, which does not turn.
      const bool on_centre = bone == Bone::Hips || bone == Bone::Spine;
      put_key(Vec3::Zero(),
              on_centre ? turned(bone) : turned(rig.mapped_parent(bone)).conjugate() * turned(bone));
    }
    put_key(moved(Bone::Hips), Quat::Identity());
    for (const Side side : kSides) put_key(moved(on(side, Bone::LeftFoot)), turned(on(side, Bone::LeftFoot)));
    job.out.write(out.bytes);
    out.bytes.clear();
  }
  // No morphs, cameras, lights, shadows or IK switches. Some players refuse a file without these counts.
  for (int section = 0; section < 5; ++section) out.put(std::uint32_t{0});
  job.out.write(out.bytes);
}

}  // namespace posebake
