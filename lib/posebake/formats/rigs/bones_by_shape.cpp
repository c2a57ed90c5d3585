#include "posebake/formats/rigs/bones_by_shape.hpp"

#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// A ratio in a human figure, and how far characters differ from it.
struct Usual {
  float value;
  float spread;

  float misfit(float found) const { return square((found - value) / spread); }
};
constexpr Usual kUpperShare{0.52F, 0.05F};  ///< Of a limb's length, in its upper bone.
constexpr Usual kLegPerDrop{0.88F, 0.09F};  ///< A leg's length against the height of the top of its chain.
constexpr Usual kArmPerHeight{0.32F, 0.06F};
constexpr Usual kShoulderOut{0.1F, 0.04F};  ///< From the middle, against the height.
constexpr Usual kHipOut{0.055F, 0.03F};
/// Three joints whose misfits add up to more are no limb.
constexpr float kMostMisfit = 16;
/// A longer chain is a tail or a rope.
constexpr std::size_t kLongestChain = 24;
/// Shares of the height: a foot ends below the first, and its chain starts above the second.
constexpr float kFootLevel = 0.15F;
constexpr float kHipLevel = 0.2F;

class ShapeFinder {
 public:
  explicit ShapeFinder(const Rig& rig) : rig_(rig), children_(rig.nodes.size()) {
    Eigen::AlignedBox3f box;
    for (int node = 0; node < size_of(rig.nodes); ++node) {
      if (!rig.nodes[node].is_joint) continue;
      box.extend(at(node));
      if (rig.nodes[node].parent != kNoNode) children_[rig.nodes[node].parent].push_back(node);
    }
    if (box.isEmpty()) return;
    up_ = box.sizes().z() > box.sizes().y() ? 2 : 1;
    height_ = box.sizes()[up_];
    floor_ = box.min()[up_];
    middle_ = box.center().x();
  }

  PerBone<int> find() {
    if (!(height_ > 0)) return found_;
    // Which sign of X is the left shows only once the feet are known.
    const std::array<int, 2> feet{foot_tip(1), foot_tip(-1)};
    const std::array<int, 2> hands{hand_tip(1), hand_tip(-1)};
    if (std::min({feet[0], feet[1], hands[0], hands[1]}) == kNoNode) return found_;
    const int pelvis = rig_.common_ancestor(feet[0], feet[1]);
    const int chest = rig_.common_ancestor(hands[0], hands[1]);
    const bool is_turned = left_is_at_minus_x(rig_.chain(pelvis, feet[0]));
    for (const Side side : kSides) {
      const std::size_t end = (side == Side::Left) == is_turned ? 1 : 0;
      find_limb({side, true}, rig_.chain(pelvis, feet[end]));
      find_limb({side, false}, rig_.chain(chest, hands[end]));
      find_fingers(side);
    }
    find_head(chest);
    return found_;
  }

 private:
  const Vec3& at(int node) const { return rig_.nodes[node].position; }
  float level(int node) const { return (at(node)[up_] - floor_) / height_; }
  float out(int node) const { return (at(node).x() - middle_) / height_; }

  /// The joint with the highest `score` above 0, or kNoNode.
  template <class Score>
  int best_joint(const Score& score) const {
    std::pair<float, int> best{0, kNoNode};
    for (int node = 0; node < size_of(rig_.nodes); ++node) {
      const float own = rig_.nodes[node].is_joint ? score(node) : 0;
      if (own > best.first) best = {own, node};
    }
    return best.second;
  }

  /// A control for a foot lies low too, but hangs from no hip.
  int foot_tip(float sign) const {
    return best_joint([&](int node) {
      if (level(node) > kFootLevel || sign * out(node) <= 0) return 0.0F;
      const std::vector<int> chain = rig_.chain(kNoNode, node);
      const bool has_hip = std::ranges::any_of(
          chain, [&](int above) { return level(above) > kHipLevel && sign * out(above) > 0; });
      return has_hip ? static_cast<float>(chain.size()) - level(node) : 0;
    });
  }

  int hand_tip(float sign) const {
    return best_joint([&](int node) {
      return rig_.chain(kNoNode, node).size() >= 5 && level(node) > kHipLevel ? sign * out(node) : 0;
    });
  }

  /// By a limb that is mapped already, or else by the way that the foot at the end of `leg` points.
  bool left_is_at_minus_x(const std::vector<int>& leg) const {
    for (const Bone bone : kAllBones) {
      if (side_of(bone) && rig_.has(bone)) return outwards(*side_of(bone)) * out(rig_.node_of[bone]) < 0;
    }
    if (leg.empty()) return false;
    const Vec3 forwards = Vec3::UnitX().cross(Vec3::Unit(up_));
    return forwards.dot(at(leg.back()) - at(leg.front())) < -0.03F * height_;
  }

  float misfit(const Limb& limb, int top, const std::array<int, 3>& joints) const {
    const std::array bones{limb.upper(), limb.lower(), limb.extremity()};
    for (std::size_t part = 0; part < bones.size(); ++part) {
      if (rig_.has(bones[part]) && rig_.node_of[bones[part]] != joints[part]) return kMostMisfit;
    }
    const float upper = (at(joints[1]) - at(joints[0])).norm() / height_;
    const float length = upper + (at(joints[2]) - at(joints[1])).norm() / height_ + 1e-9F;
    return kUpperShare.misfit(upper / length) +
           (limb.is_leg ? kHipOut : kShoulderOut).misfit(std::abs(out(joints[0]))) +
           (limb.is_leg ? kLegPerDrop.misfit(length / (level(top) + 1e-9F)) : kArmPerHeight.misfit(length));
  }

  void find_limb(const Limb& limb, std::vector<int> chain) {
    if (chain.size() > kLongestChain) return;
    // An arm ends where the fingers part.
    const auto hand = std::ranges::find_if(chain, [&](int node) { return children_[node].size() >= 4; });
    if (!limb.is_leg && hand != chain.end() && hand - chain.begin() >= 2) chain.erase(hand + 1, chain.end());
    float least = kMostMisfit;
    for (std::size_t upper = 0; upper < chain.size(); ++upper) {
      for (std::size_t lower = upper + 1; lower < chain.size(); ++lower) {
        for (std::size_t end = lower + 1; end < chain.size(); ++end) {
          const float own = misfit(limb, chain.front(), {chain[upper], chain[lower], chain[end]});
          if (!(own < least)) continue;
          least = own;
          found_[limb.upper()] = chain[upper];
          found_[limb.lower()] = chain[lower];
          found_[limb.extremity()] = chain[end];
          if (limb.is_leg)
            found_[*next_of(limb.extremity())] = end + 1 < chain.size() ? chain[end + 1] : kNoNode;
          if (!limb.is_leg) found_[parent_of(limb.upper())] = upper > 0 ? chain.front() : kNoNode;
        }
      }
    }
  }

  /// Five chains from the hand. The thumb's ends nearest to the wrist, and the others lie in order beside it.
  void find_fingers(Side side) {
    const int hand = found_[on(side, Bone::LeftHand)];
    if (hand == kNoNode || children_[hand].size() != kFingerCount) return;
    std::vector<std::vector<int>> fingers;
    for (const int first : children_[hand]) {
      std::vector<int>& finger = fingers.emplace_back(1, first);
      while (!children_[finger.back()].empty()) finger.push_back(children_[finger.back()].front());
    }
    const auto sort_by_distance = [&](auto from, const Vec3& place) {
      std::ranges::stable_sort(from, fingers.end(), {},
                               [&](const auto& finger) { return (at(finger.front()) - place).norm(); });
    };
    sort_by_distance(fingers.begin(), at(hand));
    for (int finger = 0; finger < kFingerCount; ++finger)
      fingers[finger] = finger_joints(rig_, hand, fingers[finger], finger == 0);
    sort_by_distance(fingers.begin() + 1, at(fingers.front().back()));
    for (int finger = 0; finger < kFingerCount; ++finger) {
      for (int joint = 0; joint < size_of(fingers[finger]); ++joint)
        found_[finger_bone(side, finger, joint)] = fingers[finger][joint];
    }
  }

  /// On the way from the chest to the highest joint: where eyes and hair part, or else the second joint.
  void find_head(int chest) {
    const int top = best_joint([&](int node) {
      return node != chest && rig_.descends(node, chest) && std::abs(out(node)) < kShoulderOut.spread
                 ? level(node)
                 : 0;
    });
    if (top == kNoNode) return;
    const std::vector<int> chain = rig_.chain(chest, top);
    const auto fork = std::ranges::find_if(chain, [&](int node) { return children_[node].size() > 1; });
    found_[Bone::Head] = fork != chain.end() ? *fork : chain[std::min<std::size_t>(1, chain.size() - 1)];
  }

  const Rig& rig_;
  std::vector<std::vector<int>> children_;
  PerBone<int> found_ = PerBone<int>::filled(kNoNode);
  int up_ = 1;
  float height_ = 0;
  float floor_ = 0;
  float middle_ = 0;
};

}  // namespace

PerBone<int> bones_by_shape(const Rig& rig) { return ShapeFinder(rig).find(); }

std::vector<int> finger_joints(const Rig& rig, int hand, std::vector<int> chain, bool is_thumb) {
  const auto apart = [&](int a, int b) { return (rig.nodes[a].position - rig.nodes[b].position).norm(); };
  // A fourth node may be the finger's end. A bone in the palm starts near the wrist, and is the longest.
  const bool starts_in_palm =
      is_thumb ? size_of(chain) > kFingerJoints + 1
               : size_of(chain) > kFingerJoints &&
                     apart(chain[0], chain[1]) > std::max(apart(hand, chain[0]), apart(chain[1], chain[2]));
  if (starts_in_palm) chain.erase(chain.begin());
  chain.resize(std::min<std::size_t>(chain.size(), kFingerJoints));
  return chain;
}

}  // namespace posebake
