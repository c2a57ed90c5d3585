#include "support/faces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "generator/camera.hpp"
#include "generator/figure.hpp"
#include "generator/performance.hpp"
#include "posebake/core/text.hpp"
#include "posebake/face/names.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "support/glb.hpp"
#include "support/rigs.hpp"

namespace posebake::test {

std::string standing_json(const std::function<std::string(int)>& face, int frames) {
  const Grid<Vec3> world =
      generator::filmed(generator::animate(1, [](generator::Poser& pose) { pose.hang_arms(); })).world;
  std::vector<std::string> points;
  for (const Vec3& at : world.row(0))
    points.push_back(fmt::format("[{:.3f},{:.3f},{:.3f}]", at.x(), at.y(), at.z()));
  std::string text;
  for (int frame = 0; frame < frames; ++frame)
    text += fmt::format("{{\"pose_world_landmarks\":[[{}]]{}}}\n", fmt::join(points, ","), face(frame));
  return text;
}

std::string scored_json(int frames) {
  return standing_json(
      [](int frame) { return ",\"face_blendshapes\":[" + generator::mediapipe_scores(frame) + ']'; }, frames);
}

Rig mmd_face_rig(int rings) {
  return generator::with_morphs(generator::with_figure(stock_mmd_rig(), {.rings = rings}),
                                {{"まばたき", 0}, {"あ", 0}, {"い", 0}, {"ウィンク２", -1}, {"ｳｨﾝｸ２右", 1}});
}

std::string vrm_with_face(int version, const std::vector<std::string>& more, int rings) {
  using nlohmann::json;
  std::vector<std::pair<std::string, int>> morphs{
      {"blink", 0}, {"blinkLeft", 1}, {"blinkRight", -1}, {"aa", 0}};
  for (const std::string& name : more) morphs.emplace_back(name, 0);
  const std::string glb =
      glb_of(generator::with_morphs(generator::with_figure(shaped_rig(), {.rings = rings}), morphs));
  return with_json(glb, [&](json& document) {
    json vrm{{"specVersion", version == 0 ? "0.0" : "1.0"},
             {"meta", {{"name", "test"}, {"licenseUrl", "https://vrm.dev/licenses/1.0/"}}}};
    int skinned = 0;
    for (int node = 0; node < size_of(document["nodes"]); ++node) {
      if (document["nodes"][node].contains("mesh")) skinned = node;
      const std::optional<Bone> bone = bone_named(document["nodes"][node].value("name", ""));
      if (bone && version == 0)
        vrm["humanoid"]["humanBones"].push_back({{"bone", vrm_name(*bone, false)}, {"node", node}});
      if (bone && version == 1) vrm["humanoid"]["humanBones"][vrm_name(*bone, true)]["node"] = node;
    }
    for (int index = 0; index < size_of(morphs); ++index) {
      const std::string& name = morphs[index].first;
      if (version == 0) {
        vrm["blendShapeMaster"]["blendShapeGroups"].push_back(
            {{"name", name},
             {"presetName", vrm_preset(name) ? lowercase(vmc_name(name)) : "unknown"},
             {"binds", {{{"mesh", 0}, {"index", index}, {"weight", 100}}}}});
      } else {
        vrm["expressions"][vrm_preset(name) ? "preset" : "custom"][name]["morphTargetBinds"] = {
            {{"node", skinned}, {"index", index}, {"weight", 1}}};
      }
    }
    if (version == 0) vrm["firstPerson"] = {{"lookAtTypeName", "BlendShape"}};
    if (version == 1) vrm["lookAt"] = {{"type", "expression"}};
    const char* extension = version == 0 ? "VRM" : "VRMC_vrm";
    document["extensionsUsed"].push_back(extension);
    document["extensions"][extension] = vrm;
  });
}

std::vector<float> weights_of(const Motion& motion, const std::string& name) {
  const auto found = std::ranges::find(motion.expression_names, name);
  return found == motion.expression_names.end()
             ? std::vector<float>(motion.frames())
             : motion.expression[static_cast<int>(found - motion.expression_names.begin())];
}

}  // namespace posebake::test
