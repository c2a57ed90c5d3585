#include "posebake/formats/mmd/morphs.hpp"

#include <map>

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/model.hpp"
#include "posebake/formats/rigs/face_rig.hpp"

namespace posebake {
namespace {

constexpr float kMostMemberWeight = 1000;
/// Eyes that take less of the turn of 両目 could not look aside by it.
constexpr float kLeastEyeShare = 0.05F;

bool is_sound(const MmdMorph& morph, int vertices, int morphs) {
  const auto is_move = [&](const std::pair<int, Vec3>& move) {
    return move.first >= 0 && move.first < vertices && move.second.cwiseAbs().sum() < kMaxCoordinate;
  };
  // An editor leaves -1 for a member that was deleted.
  const auto is_member = [&](const std::pair<int, float>& member) {
    return member.first >= -1 && member.first < morphs && std::abs(member.second) <= kMostMemberWeight;
  };
  return std::ranges::all_of(morph.moves, is_move) && std::ranges::all_of(morph.members, is_member);
}

MorphTarget target_of_morph(MmdMorph& morph) {
  const SpaceMap mmd(kMmdSpace);
  MorphTarget target{morph.name};
  std::ranges::stable_sort(morph.moves, {}, &std::pair<int, Vec3>::first);
  for (const auto& [vertex, offset] : std::exchange(morph.moves, {})) {
    if (target.vertices.empty() || target.vertices.back() != vertex) {
      target.vertices.push_back(vertex);
      target.offsets.emplace_back(Vec3::Zero());
    }
    target.offsets.back() += mmd.to_ours(offset);
  }
  return target;
}

/// MMD does not play a group within a group.
void bind_members(const std::vector<MmdMorph>& morphs, const std::vector<int>& targets, int group,
                  Expression& expression) {
  std::map<int, float> weights;
  for (const auto& [member, weight] : morphs[group].members) {
    if (member < 0) continue;
    if (targets[member] >= 0) weights[targets[member]] += weight;
    expression.has_other_effect |= morphs[member].has_other_effect;
  }
  for (const auto& [target, weight] : weights) expression.binds.push_back({target, weight});
}

}  // namespace

std::size_t MmdMorphBudget::morphs(std::size_t count) {
  if (count > kMaxMorphTargets) fail("it has {} morphs; the limit is {}", count, kMaxMorphTargets);
  return count;
}

std::size_t MmdMorphBudget::entries(std::size_t count) {
  entries_ += count;
  if (entries_ > kMaxMorphOffsets)
    fail("its morphs have more entries than the limit of {}", kMaxMorphOffsets);
  return count;
}

void give_morphs(Rig& rig, Mesh& mesh, const std::function<void(std::vector<MmdMorph>&)>& read) {
  std::vector<MmdMorph> morphs;
  try {
    read(morphs);
  } catch (const Error& error) {
    rig.notes.push_back(warning(
        "avatar", "damaged_morphs",
        fmt::format("the avatar's morphs are left out from number {} on: {}", morphs.size(), error.what())));
  }
  std::vector<std::string> damaged;
  std::vector<int> targets;
  // The vertices of a mesh that is past its limit are not known.
  const int vertices = mesh.vertices.empty() ? std::numeric_limits<int>::max() : size_of(mesh.vertices);
  for (MmdMorph& morph : morphs) {
    if (!is_sound(morph, vertices, size_of(morphs))) {
      damaged.push_back(morph.name);
      morph = {morph.name};
    }
    targets.push_back(morph.moves.empty() ? -1 : size_of(mesh.morph_targets));
    if (!morph.moves.empty()) mesh.morph_targets.push_back(target_of_morph(morph));
  }
  for (int index = 0; index < size_of(morphs); ++index) {
    Expression& expression = rig.expressions.emplace_back(
        Expression{.name = morphs[index].name, .has_other_effect = morphs[index].has_other_effect});
    if (targets[index] >= 0) expression.binds.push_back({targets[index]});
    bind_members(morphs, targets, index, expression);
  }
  if (damaged.empty()) return;
  rig.notes.push_back(warning(
      "avatar", "damaged_morphs",
      fmt::format("{} of the avatar left out for a wrong index or a value that is not a number, such as {}",
                  counted(size_of(damaged), "morph"), quote(damaged.front())),
      size_of(damaged)));
}

void find_mmd_eyes(Rig& rig) {
  for (const Side side : kSides) rig.eyes.node[side] = rig.find(mmd_sided(side, kMmdEye));
}

float share_of_both_eyes(const Rig& rig) {
  const int both = rig.find(kMmdBothEyes);
  const int eye = std::ranges::max(rig.eyes.node);
  if (both == kNoNode || eye == kNoNode) return 0;
  if (rig.descends(eye, both)) return 1;
  const RigNode& node = rig.nodes[eye];
  const bool follows = node.inherits_from == both && node.inherits_turn;
  return follows && std::abs(node.inherited_share) >= kLeastEyeShare ? node.inherited_share : 0;
}

}  // namespace posebake
