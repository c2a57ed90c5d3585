#include "posebake/pipeline/model_info.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/kinematics/body_shape.hpp"
#include "posebake/kinematics/t_pose.hpp"
#include "posebake/pipeline/report.hpp"
#include "posebake/pipeline/summary.hpp"

namespace posebake {
namespace {

/// Names and metres, in the T-pose.
std::vector<std::pair<std::string, float>> proportions_of(const Rig& rig) {
  const Skeleton skeleton = t_pose_skeleton(rig);
  const auto across = [&](Bone left) {
    return (skeleton.rest_position(left) - skeleton.rest_position(mirrored(left))).norm();
  };
  return {{"leg", skeleton.leg_length()},
          {"arm", skeleton.offset[Bone::LeftLowerArm].norm() + skeleton.offset[Bone::LeftHand].norm()},
          {"shoulder_width", across(Bone::LeftUpperArm)},
          {"hip_width", across(Bone::LeftUpperLeg)},
          {"head_height", skeleton.rest_position(Bone::Head).y()}};
}

}  // namespace

Contents contents_of(Input& input, const Settings& settings, Detail detail) {
  Contents contents{.name = input.name(), .rig_format = std::string(avatar_format(input))};
  if (!contents.rig_format.empty()) {
    input.limit_size(kMaxModelBytes);
    // The readers use up their input, so one of them gets a copy.
    Input again = input.path().empty() ? Input(input.name(), input.rest()) : Input(input.path());
    contents.rig = read_avatar(again, load_bone_map(settings.read.bone_map));
    if (contents.rig->clips.empty()) return contents;
  }
  contents.baked = bake(input, settings, detail);
  return contents;
}

std::string info_text(const Contents& contents) {
  std::string text = contents.baked ? info_text(*contents.baked) : "";
  if (!contents.rig) return text;
  const Rig& rig = *contents.rig;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<9}{}\n", label, value);
  };
  if (!contents.baked) {
    row("file", printable(contents.name));
    row("format", contents.rig_format + ", a model");
    for (const Note& note : rig.notes) row(note.warning ? "warning" : "note", note.text);
  }
  for (std::size_t index = 0; index < rig.clips.size(); ++index)
    row("clip", fmt::format("{} {}", index, printable(rig.clips[index])));
  row("mesh", rig.mesh ? fmt::format("{} vertices, {}", rig.mesh->vertices.size(),
                                     counted(size_of(rig.mesh->triangles), "triangle"))
                       : "none");
  std::vector<std::string> sizes;
  for (auto [name, metres] : proportions_of(rig)) {
    std::ranges::replace(name, '_', ' ');
    sizes.push_back(fmt::format("{} {:.0f} mm", name, 1000 * metres));
  }
  row("size", joined(sizes));
  std::vector<std::string> lacking;
  for (const Bone bone : kAllBones) {
    if (rig.has(bone)) row("bone", fmt::format("{:<24}{}", name_of(bone), printable(rig.node(bone).name)));
    if (!rig.has(bone) && !is_finger(bone)) lacking.push_back(name_of(bone));
  }
  if (!lacking.empty()) row("lacks", joined(lacking));
  return text;
}

std::string info_json(const Contents& contents) {
  if (!contents.rig) return info_json(*contents.baked);
  const Rig& rig = *contents.rig;
  Json document = contents.baked ? Json::parse(info_json(*contents.baked))
                                 : Json{{"version", 1},
                                        {"posebake", version()},
                                        {"file", contents.name},
                                        {"format", contents.rig_format}};
  Json& own = document["rig"];
  for (const Bone bone : kAllBones)
    own["bones"][name_of(bone)] = rig.has(bone) ? Json(rig.node(bone).name) : Json();
  for (const auto& [name, metres] : proportions_of(rig)) own[name + "_mm"] = rounded(1000 * metres);
  own["vertices"] = rig.mesh ? rig.mesh->vertices.size() : 0;
  own["triangles"] = rig.mesh ? rig.mesh->triangles.size() : 0;
  own["volumes"] = rig.shape->is_from_mesh ? "mesh" : "proportions";
  own["clips"] = rig.clips;
  own["warnings"] = Json::array();
  for (const Note& note : rig.notes) own["warnings"].push_back(note.text);
  return json_text(document);
}

}  // namespace posebake
