// The expressions and the eyes of a VRM, and of a plain glTF.
#include "posebake/core/text.hpp"
#include "posebake/formats/gltf/face_reader.hpp"
#include "posebake/formats/gltf/targets.hpp"
#include "posebake/formats/gltf/vrm_names.hpp"
#include "posebake/formats/rigs/face_rig.hpp"

namespace posebake {
namespace {

/// Real models stay within 1, or 2 for a cartoon's take.
constexpr float kMostBindWeight = 100;
/// Of all of a VRM's expressions together.
constexpr int kMaxMorphBinds = 65'536;

Override override_of(const Json& expression, const char* key) {
  const std::string word = gltf_text(gltf_part(expression, key));
  return word == "block" ? Override::Block : word == "blend" ? Override::Blend : Override::None;
}

class VrmExpressions {
 public:
  VrmExpressions(const GltfDocument& file, Rig& rig) : file_(file), rig_(rig) {
    if (rig.mesh && !rig.mesh->morph_targets.empty()) owners_ = morphed_nodes(file);
  }

  void read_version_0(const Json& groups) {
    for (const Json& group : groups) {
      const std::string preset = lowercase(gltf_text(gltf_part(group, "presetName")));
      const auto known = std::ranges::find(kVrmPresets, preset, &VrmPreset::in_version_0);
      const bool is_preset = !preset.empty() && known != kVrmPresets.end();
      Expression own{.name = is_preset ? std::string(known->name) : gltf_text(gltf_part(group, "name")),
                     .has_other_effect = !gltf_part(group, "materialValues").empty(),
                     .is_preset = is_preset};
      for (const Json& bind : gltf_list(group, "binds")) {
        const auto shows_mesh = [&](int node) {
          return gltf_int(file_.item("nodes", node), "mesh") == gltf_int(bind, "mesh");
        };
        add_bind(own, bind, shows_mesh, gltf_float(gltf_part(bind, "weight"), 100) / 100);
      }
      add(std::move(own), group);
    }
  }

  void read_version_1(const Json& groups, bool are_presets) {
    if (!groups.is_object()) return;
    for (const auto& item : groups.items()) {
      const Json& group = item.value();
      Expression own{.name = item.key(),
                     .has_other_effect = !gltf_part(group, "materialColorBinds").empty() ||
                                         !gltf_part(group, "textureTransformBinds").empty(),
                     .is_preset = are_presets,
                     .overrides_blink = override_of(group, "overrideBlink"),
                     .overrides_mouth = override_of(group, "overrideMouth"),
                     .overrides_gaze = override_of(group, "overrideLookAt")};
      for (const Json& bind : gltf_list(group, "morphTargetBinds")) {
        add_bind(
            own, bind, [&](int node) { return node == gltf_int(bind, "node"); },
            gltf_float(gltf_part(bind, "weight"), 1));
      }
      add(std::move(own), group);
    }
  }

  std::vector<std::string> damaged;  ///< The expressions that bind a target that does not exist.

 private:
  template <class IsMeant>
  void add_bind(Expression& expression, const Json& bind, const IsMeant& is_meant, float weight) {
    // The model's own players can still show what posebake has no mesh for.
    expression.has_other_effect |= !rig_.mesh;
    const int slot = gltf_int(bind, "index");
    const int before = binds_++;
    for (const MorphedNode& owner : owners_) {
      if (!is_meant(owner.node) || slot < 0 || slot >= size_of(owner.names)) continue;
      expression.binds.push_back({owner.first + slot, std::clamp(weight, -kMostBindWeight, kMostBindWeight)});
      ++binds_;
    }
    if (binds_ > kMaxMorphBinds) fail("they bind more morph targets than the limit of {}", kMaxMorphBinds);
    const bool is_lost = rig_.mesh && binds_ == before + 1;
    if (is_lost && (damaged.empty() || damaged.back() != expression.name)) damaged.push_back(expression.name);
  }

  /// Of two with one name, a preset counts, and else the first.
  void add(Expression expression, const Json& group) {
    if (size_of(rig_.expressions) == kMaxMorphTargets)
      fail("there are more than the limit of {}", kMaxMorphTargets);
    expression.is_binary = gltf_part(group, "isBinary") == true;
    const auto same = std::ranges::find(rig_.expressions, expression.name, &Expression::name);
    if (same == rig_.expressions.end()) {
      if (!expression.name.empty()) rig_.expressions.push_back(std::move(expression));
    } else if (expression.is_preset && !same->is_preset) {
      *same = std::move(expression);
    }
  }

  const GltfDocument& file_;
  Rig& rig_;
  std::vector<MorphedNode> owners_;
  int binds_ = 0;
};

/// A VRM turns its eyes by a share of the gaze: the mean of its four range maps. Where expressions show the
/// gaze, the same quotient is their weight for each degree.
float share_of_gaze(const Json& look_at, bool is_version_1, bool has_bones) {
  float sum = 0;
  int count = 0;
  for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
    if (!has_bones && way == "HorizontalInner") continue;
    const Json& map = gltf_part(look_at, ((is_version_1 ? "rangeMap" : "lookAt") + way).c_str());
    const float seen = gltf_float(gltf_part(map, is_version_1 ? "inputMaxValue" : "xRange"), 90);
    const float shown =
        gltf_float(gltf_part(map, is_version_1 ? "outputScale" : "yRange"), has_bones ? 10 : 1);
    sum += std::clamp(shown / std::max(seen, 1.0F), 0.0F, 1.0F);
    ++count;
  }
  return sum / static_cast<float>(count);
}

}  // namespace

void read_gltf_expressions(const GltfDocument& file, Rig& rig) {
  const Json& version_1 = file.extension("VRMC_vrm");
  const Json& version_0 = file.extension("VRM");
  if (version_1.is_null() && version_0.is_null()) {
    rig.expressions = plain_expressions(file);
    // A model without a usable mesh has no targets to bind.
    for (Expression& expression : rig.mesh ? std::span<Expression>() : rig.expressions) {
      expression.binds.clear();
      expression.has_other_effect = true;
    }
    return;
  }
  VrmExpressions reader(file, rig);
  try {
    if (version_1.is_null())
      reader.read_version_0(gltf_list(gltf_part(version_0, "blendShapeMaster"), "blendShapeGroups"));
    reader.read_version_1(gltf_part(version_1, "expressions", "preset"), true);
    reader.read_version_1(gltf_part(version_1, "expressions", "custom"), false);
  } catch (const Error& error) {
    rig.expressions.clear();
    rig.notes.push_back(warning("avatar", "lost_morph",
                                fmt::format("the avatar's expressions are left out: {}", error.what())));
  }
  if (reader.damaged.empty()) return;
  rig.notes.push_back(
      warning("avatar", "lost_morph",
              fmt::format("a morph target that does not exist is left out of {} of the avatar, such as {}",
                          counted(size_of(reader.damaged), "expression"), quote(reader.damaged.front())),
              size_of(reader.damaged)));
}

Eyes gltf_eyes(const GltfDocument& file, const GltfRig& skeleton, const Rig& rig) {
  const bool is_version_1 = !file.extension("VRMC_vrm").is_null();
  const Json& vrm = file.extension(is_version_1 ? "VRMC_vrm" : "VRM");
  if (vrm.is_null()) return rig.eyes;
  const Json& look_at = gltf_part(vrm, is_version_1 ? "lookAt" : "firstPerson");
  const std::string kind = gltf_text(gltf_part(look_at, is_version_1 ? "type" : "lookAtTypeName"));
  const bool has_bones = kind != "expression" && kind != "BlendShape";
  Eyes eyes{.share = share_of_gaze(look_at, is_version_1, has_bones)};
  for (const Side side : kSides) {
    const int node = skeleton.node_at(
        vrm_bone_node(gltf_part(vrm, "humanoid", "humanBones"), side == Side::Left ? "leftEye" : "rightEye"));
    const int head = rig.node_of[Bone::Head];
    if (has_bones && node != head && rig.descends(node, head)) eyes.node[side] = node;
  }
  return eyes;
}

}  // namespace posebake
