#include "posebake/pipeline/model_info.hpp"

#include <set>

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

std::vector<std::string> eye_names(const Rig& rig) {
  std::vector<std::string> names;
  for (const int node : rig.eyes.node) {
    if (node >= 0) names.push_back(rig.nodes[node].name);
  }
  return names;
}

/// A vertex that several of its targets move counts once.
int moved_vertices(const Rig& rig, const Expression& expression) {
  if (!rig.mesh) return 0;
  std::vector<int> moved;
  std::set<int> targets;
  for (const MorphBind& bind : expression.binds) {
    const std::vector<int>& own = rig.mesh->morph_targets[bind.target].vertices;
    if (bind.weight != 0 && targets.insert(bind.target).second)
      moved.insert(moved.end(), own.begin(), own.end());
  }
  std::ranges::sort(moved);
  return static_cast<int>(std::unique(moved.begin(), moved.end()) - moved.begin());
}

std::string effect_of(const Rig& rig, const Expression& expression) {
  std::vector<std::string> words;
  if (const int count = moved_vertices(rig, expression); count > 0)
    words.push_back(count == 1 ? "1 vertex" : fmt::format("{} vertices", count));
  if (expression.has_other_effect) words.emplace_back("an effect that previews do not show");
  if (words.empty()) words.emplace_back("no effect");
  if (expression.is_binary) words.emplace_back("on or off");
  return joined(words);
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
  try {
    contents.baked = bake(input, settings, detail);
  } catch (const FileError& error) {
    // Many a character is saved with a take that moves only its camera or its props.
    if (!contents.rig || !std::string_view(error.what()).ends_with(kMovesNoBone)) throw;
    contents.rig->notes.push_back({"read", "still_take", std::string(kMovesNoBone)});
  }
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
  }
  for (const Note& note : rig.notes) {
    if (text.find(note.text) == std::string::npos) row(note.warning ? "warning" : "note", note.text);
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
  if (const std::vector<std::string> eyes = eye_names(rig); !eyes.empty())
    row("eyes",
        fmt::format("{}, which take {:.2f} of the gaze", printable(joined(eyes, " and ")), rig.eyes.share));
  for (const Expression& expression : rig.expressions)
    row("face", fmt::format("{:<23} {}", printable(expression.name), effect_of(rig, expression)));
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
  own["eyes"] = eye_names(rig);
  own["expressions"] = Json::array();
  for (const Expression& expression : rig.expressions) {
    own["expressions"].push_back({{"name", expression.name},
                                  {"vertices", moved_vertices(rig, expression)},
                                  {"other_effect", expression.has_other_effect},
                                  {"preset", expression.is_preset},
                                  {"binary", expression.is_binary}});
  }
  own["clips"] = rig.clips;
  own["warnings"] = Json::array();
  for (const Note& note : rig.notes) own["warnings"].push_back(note.text);
  return json_text(document);
}

}  // namespace posebake
