#include "posebake/formats/mmd/model.hpp"

#include "posebake/core/platform/system.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/morphs.hpp"
#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/formats/rigs/humanoid_map.hpp"
#include "posebake/kinematics/t_pose.hpp"

namespace posebake {
namespace {

// Width matters: IK and the digits of fingers are full-width, the 2 of the upper body is not.
constexpr std::array<std::string_view, 14> kBodyNames{"下半身", "上半身", "上半身2", "",      "首",
                                                      "頭",     "肩",     "腕",      "ひじ",  "手首",
                                                      "足",     "ひざ",   "足首",    "足先EX"};
constexpr std::array<std::string_view, kFingerCount> kMmdFingerNames{"親指", "人指", "中指", "薬指", "小指"};
constexpr std::array<std::string_view, 4> kDigits{"０", "１", "２", "３"};

/// In MMD's space, for the left side.
struct StockBone {
  std::string_view name;
  std::string_view parent;
  std::array<float, 3> position;
};

constexpr std::array<StockBone, 5> kStockTrunk{{
    {kMmdCentre, "", {0, 8, 0}},
    {"上半身", kMmdCentre, {0, 13.25F, -0.25F}},
    {"下半身", kMmdCentre, {0, 13.25F, -0.25F}},
    {"首", "上半身", {0, 16.5F, 0}},
    {"頭", "首", {0, 16.9F, 0}},
}};

constexpr std::array<StockBone, 10> kStockSide{{
    {"肩", "上半身", {0.15F, 16.1F, 0.25F}},
    {"腕", "肩", {1.15F, 15.7F, 0.3F}},
    {"ひじ", "腕", {3.42F, 14.24F, 0.4F}},   // 33 degrees below level,
    {"手首", "ひじ", {5.05F, 13.0F, 0.3F}},  // and 37.
    {"足", "下半身", {0.8F, 10.75F, -0.07F}},
    {"ひざ", "足", {0.75F, 6.1F, -0.06F}},
    {"足首", "ひざ", {0.87F, 1.34F, 0}},
    {"つま先", "足首", {0.92F, 0, -2.4F}},
    {"足ＩＫ", "", {0.87F, 1.34F, 0}},
    {"つま先ＩＫ", "足ＩＫ", {0.92F, 0, -2.4F}},
}};

void add_node(Rig& rig, std::string name, int parent, const Vec3& position) {
  rig.nodes.push_back({.name = std::move(name), .parent = parent, .position = position});
}

/// Fingers fan out along the forearm's line. Only their names and that line matter to a VMD.
void add_stock_fingers(Rig& rig, Side side) {
  const int wrist = rig.find(mmd_sided(side, "手首"));
  const Vec3 base = rig.nodes[wrist].position;
  const Vec3 along = (base - rig.nodes[rig.nodes[wrist].parent].position).normalized();
  for (int finger = 0; finger < kFingerCount; ++finger) {
    int parent = wrist;
    for (int joint = finger == 0 ? 1 : 0; joint < kFingerJoints; ++joint) {
      const auto step = static_cast<float>(joint);
      const Vec3 offset =
          finger == 0 ? Vec3(along * (0.02F + 0.018F * step) + Vec3::UnitZ() * (0.015F + 0.018F * step))
                      : Vec3(along * (0.075F + 0.026F * step) +
                             Vec3::UnitZ() * (0.04F - 0.016F * static_cast<float>(finger)));
      add_node(rig, mmd_name(finger_bone(side, finger, joint)), parent, base + offset);
      parent = size_of(rig.nodes) - 1;
    }
  }
}

void add_stock_eyes(Rig& rig) {
  const int head = rig.find("頭");
  const Vec3 between = rig.nodes[head].position + Vec3(0, 0.07F, 0.04F);
  add_node(rig, std::string(kMmdBothEyes), head, between);
  for (const Side side : kSides) {
    add_node(rig, mmd_sided(side, kMmdEye), head, between + Vec3(0.035F * outwards(side), 0, 0));
    rig.nodes.back().inherits_from = rig.find(kMmdBothEyes);
    rig.nodes.back().inherited_share = 1;
  }
}

/// As much of a name as CP932 has the characters for.
std::string cp932_start(std::string name) {
  constexpr std::size_t kMostUtf8Bytes = 3 * kVmdNameBytes;
  for (name.resize(std::min(name.size(), kMostUtf8Bytes)); !name.empty(); name.pop_back()) {
    if (auto bytes = to_cp932(name)) return std::move(*bytes);
  }
  return name;
}

Rig make_stock_rig() {
  const SpaceMap mmd(kMmdSpace);
  Rig rig{.name = "posebake", .kind = RigKind::Mmd};
  for (const StockBone& bone : kStockTrunk) {
    add_node(rig, std::string(bone.name), rig.find(bone.parent), mmd.to_ours(Vec3(bone.position.data())));
  }
  for (const Side side : kSides) {
    for (const StockBone& bone : kStockSide) {
      const Vec3 position(outwards(side) * bone.position[0], bone.position[1], bone.position[2]);
      const int parent = std::max(rig.find(bone.parent), rig.find(mmd_sided(side, bone.parent)));
      add_node(rig, mmd_sided(side, bone.name), parent, mmd.to_ours(position));
    }
    add_stock_fingers(rig, side);
  }
  add_stock_eyes(rig);
  map_mmd_bones(rig);
  find_mmd_feet(rig);
  find_t_pose(rig);
  return rig;
}

/// Puts a new node between `children` and the parent of the first of them.
int insert_above(Rig& rig, std::string name, const std::vector<std::string>& children, const Vec3& position) {
  add_node(rig, std::move(name), rig.nodes[rig.find(children.front())].parent, position);
  for (const std::string& child : children) rig.nodes[rig.find(child)].parent = size_of(rig.nodes) - 1;
  return size_of(rig.nodes) - 1;
}

Rig make_semi_standard_rig() {
  Rig rig = make_stock_rig();
  const auto at = [&](const std::string& name) { return rig.nodes[rig.find(name)].position; };
  const std::string centre(kMmdCentre);
  insert_above(rig, std::string(kMmdGroove), {"上半身", "下半身"}, at(centre));
  const int waist = insert_above(rig, "腰", {"上半身", "下半身"},
                                 mix(at("下半身"), midpoint(at("左足"), at("右足")), 0.4F));
  insert_above(rig, "上半身2", {"首", "左肩", "右肩"}, mix(at("上半身"), at("首"), 0.35F));
  for (const Side side : kSides) {
    const auto sided = [&](std::string_view name) { return mmd_sided(side, name); };
    const auto undo = [&](int node, int source) {
      std::tie(rig.nodes[node].inherits_from, rig.nodes[node].inherited_share) = std::pair(source, -1.0F);
    };
    undo(insert_above(rig, "腰キャンセル" + sided(""), {sided("足")}, at(sided("足"))), waist);
    const int shrug = insert_above(rig, sided("肩P"), {sided("肩")}, at(sided("肩")));
    undo(insert_above(rig, sided("肩C"), {sided("腕")}, at(sided("腕"))), shrug);
    insert_above(rig, sided(kMmdArmTwist), {sided("ひじ")}, midpoint(at(sided("腕")), at(sided("ひじ"))));
    insert_above(rig, sided(kMmdWristTwist), {sided("手首")}, midpoint(at(sided("ひじ")), at(sided("手首"))));
    insert_above(rig, sided("親指０"), {sided("親指１")}, midpoint(at(sided("手首")), at(sided("親指１"))));
    insert_above(rig, sided("足IK親"), {sided(kMmdLegIk)}, at(sided(kMmdLegIk)).cwiseProduct(Vec3(1, 0, 1)));
  }
  insert_above(rig, "全ての親", {centre, "左足IK親", "右足IK親"}, Vec3::Zero());
  sort_parents_first(rig);
  map_mmd_bones(rig);
  find_mmd_feet(rig);
  find_t_pose(rig);
  return rig;
}

}  // namespace

std::string mmd_text(std::string_view cp932) {
  cp932 = cp932.substr(0, cp932.find('\0'));
  if (auto whole = from_cp932(cp932)) return std::move(*whole);
  return from_cp932(cp932.substr(0, cp932.size() - 1)).value_or(printable(cp932));
}

std::string vmd_name(std::string_view name) {
  return cp932_start(std::string(name)).substr(0, kVmdNameBytes);
}

std::string mmd_sided(Side side, std::string_view name) {
  return std::string(side == Side::Left ? "左" : "右").append(name);
}

std::string mmd_name(Bone bone) {
  const int left = index_of(on(Side::Left, bone));
  if (!side_of(bone)) return std::string(kBodyNames[left]);
  if (!is_finger(bone)) return mmd_sided(*side_of(bone), kBodyNames[left]);
  const int finger = (left - kBodyBoneCount) / kFingerJoints;
  const int joint = (left - kBodyBoneCount) % kFingerJoints;
  return mmd_sided(*side_of(bone), kMmdFingerNames[finger]).append(kDigits[finger == 0 ? joint : joint + 1]);
}

void map_mmd_bones(Rig& rig) {
  find_mmd_eyes(rig);
  for (const Bone bone : kAllBones) {
    if (const std::string name = mmd_name(bone); !name.empty()) rig.node_of[bone] = rig.find(name);
  }
}

void find_mmd_feet(Rig& rig) {
  const bool has_records =
      std::ranges::any_of(rig.nodes, [](const RigNode& node) { return node.ik_target != kNoNode; });
  for (const Side side : kSides) {
    int toe_tip = rig.find(mmd_sided(side, "つま先"));
    for (const auto& [name, target] :
         {std::pair(kMmdLegIk, rig.node_of[on(side, Bone::LeftFoot)]), std::pair(kMmdToeIk, toe_tip)}) {
      if (const int node = rig.find(mmd_sided(side, name)); node != kNoNode && !has_records)
        rig.nodes[node].ik_target = target;
    }
    if (const int ik = toe_ik_of(rig, side); ik != kNoNode) toe_tip = rig.nodes[ik].ik_target;
    for (const Bone bone : {on(side, Bone::LeftFoot), on(side, Bone::LeftToes)}) {
      if (toe_tip != kNoNode && rig.has(bone)) rig.nodes[rig.node_of[bone]].tip = rig.nodes[toe_tip].position;
    }
  }
}

bool ik_turns(const Rig& rig, int ik, Bone bone) {
  const RigNode& node = rig.nodes[ik];
  if (node.ik_target == kNoNode || !rig.has(bone)) return false;
  if (!node.ik_links.empty()) return std::ranges::count(node.ik_links, rig.node_of[bone]) > 0;
  return rig.nodes[node.ik_target].parent == rig.node_of[bone];
}

int leg_ik_of(const Rig& rig, Side side) {
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    if (ik_turns(rig, node, on(side, Bone::LeftLowerLeg)) &&
        rig.nodes[rig.nodes[node].ik_target].position.isApprox(rig.node(on(side, Bone::LeftFoot)).position,
                                                               1e-2F))
      return node;
  }
  return kNoNode;
}

int toe_ik_of(const Rig& rig, Side side) {
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    if (ik_turns(rig, node, on(side, Bone::LeftFoot)) && !ik_turns(rig, node, on(side, Bone::LeftLowerLeg)))
      return node;
  }
  return kNoNode;
}

std::vector<int> iks_on_body(const Rig& rig) {
  std::vector<int> iks;
  for (int node = 0; node < size_of(rig.nodes); ++node) {
    if (std::ranges::any_of(kAllBones, [&](Bone bone) { return ik_turns(rig, node, bone); }))
      iks.push_back(node);
  }
  return iks;
}

const Rig& stock_mmd_rig() {
  static const Rig rig = make_stock_rig();
  return rig;
}

const Rig& semi_standard_mmd_rig() {
  static const Rig rig = make_semi_standard_rig();
  return rig;
}

}  // namespace posebake
