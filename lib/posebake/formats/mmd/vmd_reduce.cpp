#include "posebake/formats/mmd/vmd_reduce.hpp"

#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/formats/mmd/vmd_fit.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Blocks are reduced on their own, which keeps them in the cache and lets threads share the work.
constexpr int kBlockFrames = 600;
/// A bone's roll may move no joint, so it is held as if the bone had a point this far off its axis.
constexpr float kRollLever = 0.06F;
/// Players round, and their IK stops just short.
constexpr float kMargin = 0.96F;
/// An error that comes and goes between keys shows as shake on an arm that moves smoothly. So an arm's bound
/// is at most this many times its wrist's own acceleration in metres per frame squared, taken over this many
/// frames to either side, and at least this share of the usual bound.
constexpr float kBoundPerAcceleration = 0.9F;
constexpr float kAccelerationReach = 10;
constexpr float kLeastBoundShare = 0.15F;

/// Tracks are fitted from the root down, each with those above it as they will be played and those
/// below it exact. A track may use a larger share of the bound than the one above, so a key always fits,
/// and the last track over a joint checks that joint's whole error.
class Reducer {
 public:
  Reducer(const VmdTracks& model, Span frames, float bound, bool steady)
      : model_(model),
        frames_(frames),
        bound_(kMargin * bound),
        exact_(model.sample(frames)),
        played_(exact_),
        below_(model.tracks.size()),
        depth_(model.tracks.size(), 1),
        height_(model.tracks.size(), 0),
        arm_of_(model.tracks.size()) {
    const int count = size_of(model.tracks);
    for (int index = model.centre + 1; index < count; ++index) {
      const int parent = model.tracks[index].parent;
      depth_[index] = depth_[parent] + 1;
      for (int above = parent, steps = 0; above >= 0; above = model.tracks[above].parent, ++steps) {
        below_[above].push_back(index);
        if (model.tracks[index].kind != VmdTrack::Kind::Tip)
          height_[above] = std::max(height_[above], steps + 1);
      }
    }
    for (auto& joints : below_) std::ranges::reverse(joints);  // The furthest fail first.
    for (const Side side : kSides) {
      if (steady && bound > 0) steady_arm(side);
    }
  }

  POSEBAKE_WIDE std::vector<VmdKey> keys_of(int index) {
    const VmdTrack& track = model_.tracks[index];
    if (track.kind == VmdTrack::Kind::Tip) return {};
    const bool moves = track.kind == VmdTrack::Kind::Centre || track.kind == VmdTrack::Kind::LegIk;
    const std::vector<int> stops =
        track.kind == VmdTrack::Kind::LegIk ? hold_contacts(index) : std::vector{frames_.length() - 1};
    for (int at = 0; !moves && at < frames_.length(); ++at) {
      played_.position(index, at) =
          played_.position(track.parent, at) + played_.world(track.parent, at) * track.offset;
    }

    TrackFit fit(exact_.local.row(index), moves ? exact_.position.row(index) : std::span<Vec3>());
    const float allowed = bound_ * std::sqrt(share_of(index));
    const auto play = [&](int at, const std::vector<Quat>& turns, const std::vector<Vec3>& places) {
      if (moves) played_.position(index, at) = places[at];
      played_.world(index, at) = moves ? turns[at] : played_.world(track.parent, at) * turns[at];
    };
    const auto holds = [&](int at) {
      play(at, fit.tried_turns, fit.tried_moves);
      return bound_ > 0 && fits(index, at, fit.tried_turns[at], allowed);
    };
    std::vector<VmdKey> keys{fit.key_at(0)};
    for (const int stop : stops) fit.add_keys(keys.back().frame, stop, holds, keys);
    for (int at = 0; at < frames_.length(); ++at) play(at, fit.played_turns, fit.played_moves);
    for (VmdKey& key : keys) {
      key.frame += frames_.begin;
      if (moves) key.move -= track.offset;
    }
    return keys;
  }

 private:
  void steady_arm(Side side) {
    const auto track_of = [&](Bone bone) {
      return static_cast<int>(std::ranges::find(model_.tracks, on(side, bone), &VmdTrack::bone) -
                              model_.tracks.begin());
    };
    const int shoulder = track_of(Bone::LeftUpperArm);
    const int wrist = track_of(Bone::LeftHand);
    if (std::max(shoulder, wrist) >= size_of(model_.tracks)) return;
    std::vector<Vec3> reach(frames_.length());
    for (int at = 0; at < frames_.length(); ++at)
      reach[at] = exact_.position(wrist, at) - exact_.position(shoulder, at);
    arm_share_[side] = usual_acceleration(reach, kAccelerationReach);
    for (float& share : arm_share_[side])
      share = std::clamp(kBoundPerAcceleration * share / bound_, kLeastBoundShare, 1.0F);
    for (const int joint : below_[shoulder]) arm_of_[joint] = side;
  }

  /// Of the squared bound. A leg's IK comes before the centre, and its share of the knee must be no larger.
  float share_of(int index) const {
    const int own = model_.tracks[index].kind == VmdTrack::Kind::LegIk ? model_.centre : index;
    return static_cast<float>(depth_[own]) / static_cast<float>(depth_[own] + height_[own]);
  }

  /// The frames that must have keys: each contact's ends, and the last. Within a contact that is still
  /// but for rounding, every frame gets the very same position.
  std::vector<int> hold_contacts(int index) {
    const Side side = *side_of(model_.tracks[index].bone);
    const std::span<Vec3> places = exact_.position.row(index);
    std::vector<int> stops;
    for (const Contact& whole : model_.motion.contacts) {
      const Span contact{std::max(whole.frames.begin, frames_.begin) - frames_.begin,
                         std::min(whole.frames.end, frames_.end) - frames_.begin};
      if (whole.part != on(side, Bone::LeftFoot) || contact.length() <= 0) continue;
      stops.insert(stops.end(), {contact.begin, contact.end - 1});
      const int landing = whole.frames.begin;  // It may lie in an earlier block.
      const Vec3 place = landing < frames_.begin ? model_.sample({landing, landing + 1}).position(index, 0)
                                                 : places[contact.begin];
      for (int at = contact.begin; at < contact.end; ++at) {
        if ((places[at] - place).norm() < 5e-5F) places[at] = place;
      }
    }
    stops.push_back(frames_.length() - 1);
    return stops;
  }

  bool fits(int index, int at, const Quat& local, float allowed) const {
    const Quat off = played_.world(index, at) * exact_.world(index, at).conjugate();
    const Mat3 off_matrix = off.toRotationMatrix();
    const Vec3& pivot = played_.position(index, at);
    const auto played = [&](int joint) -> Vec3 {
      return pivot + off_matrix * (exact_.position(joint, at) - exact_.position(index, at));
    };
    const auto is_near = [&](const Vec3& place, int joint) {
      const float share = arm_of_[joint] ? arm_share_[*arm_of_[joint]][at] : 1;
      return (place - exact_.position(joint, at)).squaredNorm() <= square(share * allowed);
    };
    const VmdTrack& track = model_.tracks[index];

    if (track.kind == VmdTrack::Kind::LegIk) {
      const VmdLeg& leg = model_.legs[*side_of(track.bone)];
      // The foot follows this track alone, so it may use more of the bound than the knee does.
      const auto foot_fits = [&](int joint) {
        return (played(joint) - exact_.position(joint, at)).squaredNorm() <= square(0.8F * bound_);
      };
      return foot_fits(index) && std::ranges::all_of(below_[leg.ankle], foot_fits) &&
             is_near(ik_knee(leg, at, exact_.position(leg.thigh, at), exact_.world(leg.thigh, at)), leg.knee);
    }
    if (track.kind == VmdTrack::Kind::Centre) {
      if (!is_near(pivot, index)) return false;
    } else {
      const float own_turn = (local * exact_.local(index, at).conjugate()).vec().squaredNorm();
      if (4 * own_turn * square(kRollLever) > square(bound_) ||
          !std::ranges::all_of(below_[index], [&](int joint) { return is_near(played(joint), joint); }))
        return false;
    }
    return std::ranges::all_of(model_.legs, [&](const VmdLeg& leg) {
      const bool carries =
          index == model_.centre || index == leg.thigh || index == model_.tracks[leg.thigh].parent;
      return leg.ik < 0 || !carries ||
             is_near(ik_knee(leg, at, played(leg.thigh), off * exact_.world(leg.thigh, at)), leg.knee);
    });
  }

  /// Where MMD's IK puts the knee. In a nearly straight leg a small error at the hip or the ankle moves it
  /// far.
  Vec3 ik_knee(const VmdLeg& leg, int at, const Vec3& hip, const Quat& thigh) const {
    const Vec3& upper = model_.tracks[leg.knee].offset;
    const Vec3 target = thigh.conjugate() * (played_.position(leg.ik, at) - hip);
    const Vec3 lower = exact_.local(leg.knee, at) * model_.tracks[leg.ankle].offset;
    return hip + thigh * middle_joint(upper, lower, target);
  }

  const VmdTracks& model_;
  Span frames_;
  float bound_;
  VmdSamples exact_;
  VmdSamples played_;
  std::vector<std::vector<int>> below_;
  std::vector<int> depth_;                   ///< Keyed tracks from the centre down to this one,
  std::vector<int> height_;                  ///< and on the longest way further down.
  std::vector<std::optional<Side>> arm_of_;  ///< For each joint of a steadied arm.
  PerSide<std::vector<float>> arm_share_;    ///< Of the bound, in each frame.
};

}  // namespace

std::vector<KeysByTrack> reduce_keys(const VmdTracks& model, const KeyOptions& options) {
  const int last = model.motion.frames() - 1;
  std::vector<KeysByTrack> blocks(std::max(1, (last + kBlockFrames - 1) / kBlockFrames));
  parallel_for(size_of(blocks), [&](int block) {
    Reducer reducer(model, {block * kBlockFrames, std::min(last, (block + 1) * kBlockFrames) + 1},
                    options.enabled ? options.error_mm / 1000 : 0, options.steady);
    for (int index = 0; index < size_of(model.tracks); ++index) {
      const std::vector<VmdKey> keys = reducer.keys_of(index);
      // The block before ends in the same key.
      blocks[block].emplace_back(keys.begin() + (block > 0 && !keys.empty() ? 1 : 0), keys.end());
    }
  });
  return blocks;
}

}  // namespace posebake
