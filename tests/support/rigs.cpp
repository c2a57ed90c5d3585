#include "support/rigs.hpp"

#include <nlohmann/json.hpp>

#include "generator/random.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/gltf/writer.hpp"
#include "posebake/formats/io/binary.hpp"
#include "posebake/kinematics/rig_pose.hpp"
#include "posebake/kinematics/rotation.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/kinematics/typical.hpp"

namespace posebake::test {

using nlohmann::json;

Rig shaped_rig(float leg_scale, float arms_down_deg) {
  Skeleton skeleton = typical_skeleton();
  for (const Side side : kSides) {
    skeleton.offset[on(side, Bone::LeftUpperLeg)] = {0.13F * outwards(side), -0.05F, 0};
    skeleton.offset[on(side, Bone::LeftLowerLeg)].y() = -0.39F * leg_scale;
    skeleton.offset[on(side, Bone::LeftFoot)].y() = -0.43F * leg_scale;
    const Quat down = turn_about(Vec3::UnitZ(), -outwards(side) * radians(arms_down_deg));
    for (Vec3* part : {&skeleton.offset[on(side, Bone::LeftLowerArm)],
                       &skeleton.offset[on(side, Bone::LeftHand)], &skeleton.tip[on(side, Bone::LeftHand)]}) {
      *part = down * *part;
    }
  }
  skeleton.offset[Bone::Hips].y() = 0.125F + 0.82F * leg_scale;
  return rig_of(skeleton);
}

Rig with_bone_roll(Rig rig, unsigned seed) {
  generator::Random random(seed);
  for (RigNode& node : rig.nodes) node.rotation = random.rotation();
  return rig;
}

std::string vrm_of(const Rig& rig, int version) {
  const Quat facing = version == 0 ? Quat(0, 0, 1, 0) : Quat::Identity();
  json document{{"asset", {{"version", "2.0"}}}, {"scene", 0}, {"scenes", {{{"nodes", {0}}}}}};
  json bones;
  for (const Transform& local : rest_locals(rig)) {
    const int index = size_of(document["nodes"]);
    const Vec3 at = facing * local.position;
    const Quat turn = facing * local.rotation * facing.conjugate();
    document["nodes"].push_back({{"name", "bone" + std::to_string(index)},
                                 {"translation", {at.x(), at.y(), at.z()}},
                                 {"rotation", {turn.x(), turn.y(), turn.z(), turn.w()}}});
    if (index > 0) document["nodes"][rig.nodes[index].parent]["children"].push_back(index);
    const std::string name = vrm_name(bone_named(rig.nodes[index].name).value(), version == 1);
    if (version == 0) bones.push_back({{"bone", name}, {"node", index}});
    if (version == 1) bones[name]["node"] = index;
  }
  const char* extension = version == 0 ? "VRM" : "VRMC_vrm";
  document["extensionsUsed"] = {extension};
  document["extensions"][extension] = {
      {"specVersion", version == 0 ? "0.0" : "1.0"},
      {"meta", {{"name", "test"}, {"licenseUrl", "https://vrm.dev/licenses/1.0/"}}},
      {"humanoid", {{"humanBones", bones}}}};
  std::string text = document.dump();
  text.append((4 - text.size() % 4) % 4, ' ');
  ByteWriter out{"glTF"};
  for (const int word : {2, 20 + size_of(text), size_of(text)}) out.put(word);
  return out.bytes + "JSON" + text;
}

std::string bvh_of(const Rig& rig, const std::function<std::string(const std::string&)>& rename, float metres,
                   const Quat& axes) {
  std::string text = "HIERARCHY\n";
  std::string order = "XYZ";
  const auto offset = [&](const Vec3& v) {
    const Vec3 turned = axes * v / metres;
    return fmt::format("OFFSET {:.6f} {:.6f} {:.6f}\n", turned.x(), turned.y(), turned.z());
  };
  const std::function<void(int)> add = [&](int index) {
    const RigNode& node = rig.nodes[index];
    std::ranges::next_permutation(order);
    text += fmt::format("{} {}\n{{\n{}CHANNELS {} {}rotation {}rotation {}rotation\n",
                        index == 0 ? "ROOT" : "JOINT", rename(node.name),
                        offset(node.position - (index == 0 ? Vec3::Zero() : rig.nodes[node.parent].position)),
                        index == 0 ? "6 Xposition Yposition Zposition" : "3", order[0], order[1], order[2]);
    for (int child = index + 1; child < size_of(rig.nodes); ++child) {
      if (rig.nodes[child].parent == index) add(child);
    }
    text += node.tip ? "End Site\n{\n" + offset(*node.tip - node.position) + "}\n}\n" : "}\n";
  };
  add(0);
  return text;
}

std::string glb_of(const Rig& rig) {
  StringSink sink;
  Notes notes;
  const Motion rest(t_pose_skeleton(rig), 30, 1);
  const WriteOptions options{.with_mesh = true};
  write_glb(std::array{WriteJob{sink, rest, &rig, options, notes}});
  return sink.bytes;
}

Rig avatar_from(const std::string& bytes, const BoneMap& chosen) {
  Input input("avatar", bytes);
  return read_avatar(input, chosen);
}

}  // namespace posebake::test
