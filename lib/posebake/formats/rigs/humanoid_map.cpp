#include "posebake/formats/rigs/humanoid_map.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/formats/rigs/bones_by_shape.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

using enum Bone;

/// Each bone's usual names, likeliest first. From the end of the limb up: what "Shoulder" or "Leg" is
/// differs between rigs, and shows from what hangs below.
constexpr std::array<std::pair<Bone, std::string_view>, 7> kLimbNames{{
    {LeftHand, "wrist hand"},
    {LeftLowerArm, "lowerarm forearmbend forearm lowarm elbow"},
    {LeftUpperArm, "upperarm uparm shldrbend shldr arm shoulder"},
    {LeftShoulder, "shoulder clavicle collar"},
    {LeftFoot, "ankle foot"},
    {LeftLowerLeg, "lowerleg lowleg shin calf knee leg"},
    {LeftUpperLeg, "upperleg upleg thighbend thigh hip leg"},
}};
constexpr std::array<std::string_view, kFingerCount> kFingerNames{"thumb", "index", "mid", "ring",
                                                                  "pinky little"};
/// The CAT rigs of 3ds Max number the bones of a limb, and show themselves by their "LegAnkle".
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kCatNames{
    {{"leg1", "thigh"}, {"leg2", "calf"}, {"arm1", "upperarm"}, {"arm2", "forearm"}, {"armpalm", "hand"}}};

/// An "upperleg" is no "leg" with a prefix.
bool ends_in_longer_name(std::string_view key, std::string_view name) {
  return std::ranges::any_of(kLimbNames, [&](const auto& row) {
    return std::ranges::any_of(split(row.second, ' '), [&](std::string_view other) {
      return other.size() > name.size() && key.ends_with(other);
    });
  });
}

class Mapper {
 public:
  Mapper(Rig& rig, const BoneMap& chosen, bool only_joints) : rig_(rig), chosen_(chosen) {
    // Rigify has several bones for each joint, of which those that start with DEF move the skin.
    const auto deforms = [](const RigNode& node) { return node.name.starts_with("DEF-"); };
    const bool is_rigify = std::ranges::any_of(rig.nodes, deforms);
    for (const RigNode& node : rig.nodes) {
      // MakeHuman puts a helper such as "__UpLeg_L" above a bone that does not start at its parent.
      const bool counts =
          is_rigify ? deforms(node) : (node.is_joint || !only_joints) && !node.name.starts_with("__");
      keys_.push_back(counts ? name_key(node.name.substr(is_rigify ? 4 : 0)) : "");
    }
    if (std::ranges::none_of(keys_, [](const std::string& key) { return key.ends_with("legankle"); })) return;
    for (std::string& key : keys_) {
      for (const auto& [own, usual] : kCatNames) {
        if (key.ends_with(own)) key.replace(key.size() - own.size(), own.size(), usual);
      }
    }
  }

  void map_by_names() {
    for (const Side side : kSides) {
      for (const auto& [left, names] : kLimbNames) {
        const Bone bone = on(side, left);
        const int below = left == LeftHand || left == LeftFoot ? kNoNode : rig_.node_of[*next_of(bone)];
        set(bone, find(side, names, [&](int node) {
              return below == kNoNode || (node != below && rig_.descends(below, node));
            }));
      }
      const int foot = rig_.node_of[on(side, LeftFoot)];
      set(on(side, LeftToes), find(side, "toes toebase toe ball footthumb foot",
                                   [&](int node) { return node != foot && rig_.descends(node, foot); }));
      for (int finger = 0; finger < kFingerCount; ++finger) map_finger(side, finger);
    }
    set(Head, find(std::nullopt, "head spine006", [](int /*node*/) { return true; }));
  }

  void map_trunk();

  /// Unless the bone has a node already, or the node a bone.
  void set(Bone bone, int node) {
    if (!rig_.has(bone) && !chosen_.contains(bone) &&
        std::ranges::find(rig_.node_of, node) == rig_.node_of.end())
      rig_.node_of[bone] = node;
  }

 private:
  /// The first node with one of `names`, or failing that with a prefix such as "Bip01" before one, or a
  /// number after it.
  template <class Fits>
  int find(std::optional<Side> side, std::string_view names, const Fits& fits) const {
    const std::string_view mark = !side ? "" : side == Side::Left ? "<" : ">";
    for (const bool exact : {true, false}) {
      for (const std::string_view name : split(names, ' ')) {
        for (int node = 0; node < size_of(keys_); ++node) {
          const std::string& key = keys_[node];
          if (!key.starts_with(mark) || !key.ends_with(name) || !fits(node)) continue;
          if (exact ? key.size() == mark.size() + name.size() : !ends_in_longer_name(key, name)) return node;
        }
      }
    }
    for (const std::string_view name : split(names, ' ')) {
      for (int node = 0; node < size_of(keys_); ++node) {
        const std::string_view stem =
            std::string_view(keys_[node]).substr(0, keys_[node].find_last_not_of("0123456789") + 1);
        if (stem.starts_with(mark) && stem.ends_with(name) && !ends_in_longer_name(stem, name) && fits(node))
          return node;
      }
    }
    return kNoNode;
  }

  void map_finger(Side side, int finger) {
    const int hand = rig_.node_of[on(side, LeftHand)];
    if (hand == kNoNode) return;
    // A Biped numbers its fingers from 0, and other rigs from 1.
    const bool from_zero =
        std::ranges::any_of(keys_, [](const std::string& key) { return key.ends_with("finger0"); });
    const std::string names =
        fmt::format("{} finger{}", kFingerNames[finger], from_zero ? finger : finger + 1);
    std::vector<int> chain;
    for (int node = hand + 1; node < size_of(keys_); ++node) {
      const auto has = [&](std::string_view word) { return keys_[node].find(word) != std::string::npos; };
      const bool is_in_palm = finger != 0 && (has("carpal") || has("inhand"));
      if (rig_.descends(node, chain.empty() ? hand : chain.back()) && !is_in_palm &&
          std::ranges::any_of(split(names, ' '), has))
        chain.push_back(node);
    }
    int joint = 0;
    for (const int node : finger_joints(rig_, hand, chain, finger == 0))
      set(finger_bone(side, finger, joint++), node);
  }

  Rig& rig_;
  const BoneMap& chosen_;
  std::vector<std::string> keys_;
};

void Mapper::map_trunk() {
  const auto joining = [&](Bone left) {
    return rig_.common_ancestor(rig_.node_of[left], rig_.node_of[mirrored(left)]);
  };
  const int chest = joining(LeftUpperArm);
  if (chest == kNoNode || joining(LeftUpperLeg) == kNoNode) return;
  // Some rigs hang the thighs from a first spine bone, so a node that is named as the hips comes first.
  const int fork = rig_.common_ancestor(chest, joining(LeftUpperLeg));
  set(Hips, find(std::nullopt, "hips hip pelvis", [&](int node) { return rig_.descends(fork, node); }));
  set(Hips, fork);

  const int neck =
      find(std::nullopt, "neck", [&](int node) { return node == chest; });  // Clavicles may hang from it.
  const std::vector<int> spine = rig_.chain(fork, neck == chest ? rig_.nodes[chest].parent : chest);
  if (!spine.empty()) set(Spine, spine.front());
  if (spine.size() >= 2) set(Chest, spine[spine.size() / 2]);
  if (spine.size() >= 3) set(UpperChest, spine.back());
  if (const std::vector<int> upwards = rig_.chain(chest, rig_.node_of[Head]);
      neck != chest && upwards.size() > 1)
    set(Neck, upwards.front());
}

/// The limbs and the head. The trunk follows from where they hang.
std::vector<std::string> missing_ends(const Rig& rig) {
  std::vector<std::string> names;
  for (const Limb& limb : kLimbs) {
    for (const Bone bone : {limb.upper(), limb.lower(), limb.extremity()}) {
      if (!rig.has(bone)) names.push_back(name_of(bone));
    }
  }
  if (!rig.has(Head)) names.push_back(name_of(Head));
  return names;
}

void find_bones(Rig& rig, const BoneMap& chosen) {
  Mapper mapper(rig, chosen, true);
  mapper.map_by_names();
  // A skin may leave out bones that move no vertex.
  if (!missing_ends(rig).empty()) Mapper(rig, chosen, false).map_by_names();
  if (const std::vector<std::string> missing = missing_ends(rig); !missing.empty()) {
    const PerBone<int> found = bones_by_shape(rig);
    for (const Bone bone : kAllBones) mapper.set(bone, found[bone]);
    rig.notes.push_back(warning(
        "avatar", "bones_by_shape",
        fmt::format("{} found by the skeleton's shape and not by name; check the map with `posebake info`",
                    counted(size_of(missing), "bone")),
        size_of(missing)));
  }
  mapper.map_trunk();
}

void check(const Rig& rig) {
  std::vector<std::string> missing = missing_ends(rig);
  for (const Bone bone : {Hips, Spine}) {
    if (!rig.has(bone)) missing.push_back(name_of(bone));
  }
  if (!missing.empty()) {
    fail("has no bone for {}, which {} required; name {} with --bone-map", joined(missing),
         missing.size() == 1 ? "is" : "are", missing.size() == 1 ? "it" : "them");
  }
  for (const Bone bone : kAllBones) {
    if (bone == Hips || !rig.has(bone)) continue;
    const Bone parent = rig.mapped_parent(bone);
    // An MMD model's upper body is the lower one's sibling, and its toes hang from a copy of the leg.
    const bool is_free =
        rig.node(Hips).name == mmd_name(Hips) && (bone == Spine || on(Side::Left, bone) == LeftToes);
    if (rig.node_of[bone] == rig.node_of[parent] ||
        (!is_free && !rig.descends(rig.node_of[bone], rig.node_of[parent]))) {
      fail("{} ({}) does not hang from {} ({}); correct that with --bone-map", name_of(bone),
           quote(rig.node(bone).name), name_of(parent), quote(rig.node(parent).name));
    }
  }
  for (const Limb& limb : kLimbs) {
    for (const Bone bone : {limb.lower(), limb.extremity()}) {
      if ((rig.node(bone).position - rig.node(parent_of(bone)).position).norm() < 1e-5F)
        fail("its {} has no length", name_of(parent_of(bone)));
    }
  }
}

/// "leftUpperArm", "left_upper_arm" and "LeftUpperArm" are one bone.
std::optional<Bone> bone_in_any_case(std::string_view name) {
  const std::string key = name_key(name);
  for (const Bone bone : kAllBones) {
    if (name_key(name_of(bone)) == key) return bone;
  }
  return std::nullopt;
}

}  // namespace

BoneMap load_bone_map(const std::string& path) {
  if (path.empty()) return {};
  Input input(to_path(path));
  const Json document = parse_json(input.rest(), input.name());
  check_version(document, 1, input.name());
  BoneMap map;
  for (const auto& item : (document.contains("bones") ? document["bones"] : document).items()) {
    if (item.key() == "version") continue;
    const std::optional<Bone> bone = bone_in_any_case(item.key());
    if (!bone) fail_at(input.at(), "{} is not a Humanoid bone, such as LeftUpperArm", quote(item.key()));
    if (!item.value().is_string() && !item.value().is_null())
      fail_at(input.at(), "{} must be a bone's name, or null", quote(item.key()));
    map[*bone] = item.value().is_null() ? "" : item.value().get<std::string>();
  }
  return map;
}

void map_humanoid(Rig& rig, const BoneMap& chosen) {
  const bool has_own_map = rig.has(Hips);
  if (!has_own_map) map_mmd_bones(rig);
  for (const auto& [bone, name] : chosen) {
    const int node = name.empty() ? kNoNode : rig.find(name);
    if (!name.empty() && node == kNoNode)
      fail("has no bone {}, which the bone map gives for {}", quote(name), name_of(bone));
    std::ranges::replace(rig.node_of, node, kNoNode);
    rig.node_of[bone] = node;
  }
  if (!has_own_map && rig.find(mmd_name(Hips)) == kNoNode) find_bones(rig, chosen);
  check(rig);
}

std::vector<int> sort_parents_first(Rig& rig) {
  const int count = size_of(rig.nodes);
  if (count > kMaxBones) fail("has {} bones; the limit is {}", count, kMaxBones);
  std::vector<int> place(count, kNoNode);
  std::vector<RigNode> sorted;
  for (int first = 0; first < count; ++first) {
    std::vector<int> waiting;
    for (int node = first; node != kNoNode && place[node] == kNoNode; node = rig.nodes[node].parent) {
      const RigNode& own = rig.nodes[node];
      if (own.parent < kNoNode || own.parent >= count || size_of(waiting) == count)
        fail("the bone {} has no valid parent, or is its own ancestor", quote(own.name));
      if (!(own.position.cwiseAbs().sum() < kMaxCoordinate))
        fail("the bone {} has no valid position", quote(own.name));
      waiting.push_back(node);
    }
    std::ranges::reverse(waiting);
    for (const int node : waiting) {
      place[node] = size_of(sorted);
      sorted.push_back(rig.nodes[node]);
    }
  }
  const auto renumber = [&](int& node) { node = node >= 0 && node < count ? place[node] : kNoNode; };
  for (RigNode& node : sorted) {
    renumber(node.parent);
    renumber(node.inherits_from);
    renumber(node.ik_target);
    for (int& link : node.ik_links) renumber(link);
  }
  for (int& node : rig.node_of) renumber(node);
  for (int& node : rig.eyes.node) renumber(node);
  rig.nodes = std::move(sorted);
  return place;
}

}  // namespace posebake
