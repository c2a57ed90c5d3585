// An avatar that was saved in a pose does not rest in it.
#include "generator/figure.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/retarget/retarget.hpp"
#include "support/glb.hpp"
#include "support/motions.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

/// The nodes in mid-stride, with a bowed trunk and a turned head.
std::string saved_in_mid_stride(const std::string& glb) {
  const std::map<std::string, Vec3> degrees_of{{"LeftUpperLeg", {-40, 0, 0}}, {"LeftLowerLeg", {25, 0, 0}},
                                               {"LeftFoot", {20, 0, 0}},      {"RightUpperLeg", {25, 0, 0}},
                                               {"RightLowerLeg", {60, 0, 0}}, {"RightFoot", {-25, 0, 0}},
                                               {"Spine", {20, 0, 0}},         {"Head", {0, 30, 0}}};
  return with_json(glb, [&](nlohmann::json& document) {
    document.erase("animations");
    for (nlohmann::json& node : document["nodes"]) {
      const auto found = degrees_of.find(node.value("name", ""));
      if (found == degrees_of.end()) continue;
      const Quat turn = from_rotation_vector(radians(1) * found->second);
      node["rotation"] = {turn.x(), turn.y(), turn.z(), turn.w()};
    }
  });
}

TEST_CASE("a posed avatar rests in its bind pose, and without one it is straightened") {
  const bool has_skin = GENERATE(true, false);
  CAPTURE(has_skin);
  const std::string glb = has_skin ? glb_of(generator::with_figure(shaped_rig()))
                                   : written(Motion(t_pose_skeleton(shaped_rig()), 30, 1), "glb");
  const Skeleton modelled = t_pose_skeleton(avatar_from(glb));
  const std::string posed = saved_in_mid_stride(glb);
  const Skeleton found = t_pose_skeleton(avatar_from(
      has_skin ? posed : with_json(posed, [](nlohmann::json& document) { document.erase("skins"); })));
  for (const Bone bone : {Bone::Chest, Bone::Head, Bone::LeftFoot, Bone::LeftToes, Bone::RightToes}) {
    CAPTURE(name_of(bone));
    CHECK(degrees(angle_between(found.offset[bone], modelled.offset[bone])) < (has_skin ? 0.1F : 5));
  }
}

TEST_CASE("info describes a character whose take moves no bone") {
  const Scratch scratch;
  scratch.write("me.glb",
                with_json(glb_of(generator::with_figure(shaped_rig())), [](nlohmann::json& document) {
                  nlohmann::json& channels = document["animations"][0]["channels"];
                  channels = nlohmann::json::array({channels[0]});
                  channels[0]["target"]["node"] = document["nodes"].size();
                  document["nodes"].push_back({{"name", "Camera"}});
                }));
  CHECK_CONTAINS(scratch.output_of("posebake info me.glb"), "LeftLowerArm");
}

}  // namespace
}  // namespace posebake::test
