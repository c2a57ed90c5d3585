#include "posebake/formats/mmd/vmd_sparse.hpp"

#include <fmt/format.h>

#include <map>

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/mmd/vmd_fit.hpp"
#include "posebake/formats/mmd/vmd_thinning.hpp"
#include "posebake/kinematics/two_bone.hpp"

namespace posebake {
namespace {

/// Metres. A turn counts at least as if it moved a point this far from its joint, since a roll moves no
/// joint.
constexpr float kLeastLever = 0.06F;
/// Metres within which a planted ankle is at one place, but for rounding.
constexpr float kSamePlace = 5e-5F;
/// A foot that is still for fewer frames only passes through a rest.
constexpr int kLeastStillFrames = 3;
/// Where a leg's keys do not suffice for all of its stills, it keeps this many for each: one to land, one to
/// leave, and one for the step between.
constexpr int kKeysPerStep = 3;

/// The topmost bone of the part of the body whose tracks share their frames.
Bone limb_of(const VmdTracks& model, const VmdTrack& track) {
  const Bone bone = (track.kind == VmdTrack::Kind::Twist ? model.tracks[track.parent] : track).bone;
  if (is_finger(bone)) return on(*side_of(bone), Bone::LeftHand);
  Bone top = bone;
  while (top != Bone::Hips && top != Bone::Neck && (!side_of(top) || side_of(parent_of(top))))
    top = parent_of(top);
  return top;
}

class SparseKeyer {
 public:
  explicit SparseKeyer(const VmdTracks& model)
      : model_(model),
        frames_(model.motion.frames()),
        exact_(model.sample({0, frames_})),
        lever_(model.tracks.size(), kLeastLever),
        kept_(model.tracks.size()) {
    for (int index = 0; index < size_of(model.tracks); ++index) {
      Vec3 reach = Vec3::Zero();
      for (int below = index; model.tracks[below].parent >= 0; below = model.tracks[below].parent) {
        reach += model.tracks[below].offset;
        float& lever = lever_[model.tracks[below].parent];
        lever = std::max(lever, reach.norm());
      }
    }
    for (const Side side : kSides) {
      if (model.legs[side].ik >= 0) find_stills(side);
    }
  }

  /// Gives up the shortest stills of a leg that cannot key the ends of all. Returns how many.
  int drop_stills(int most_keys) {
    int dropped = 0;
    for (std::vector<Span>& stills : stills_) {
      const int spare = std::max(0, most_keys - 2);
      if (2 * size_of(stills) <= spare) continue;
      std::ranges::stable_sort(stills, std::greater(), &Span::length);
      dropped += size_of(stills) - spare / kKeysPerStep;
      stills.resize(spare / kKeysPerStep);
    }
    return dropped;
  }

  void choose_frames(float per_second) {
    std::map<Bone, std::vector<int>> limbs;
    for (int index = 0; index < size_of(model_.tracks); ++index) {
      if (model_.tracks[index].kind != VmdTrack::Kind::Tip)
        limbs[limb_of(model_, model_.tracks[index])].push_back(index);
    }
    parallel_for(size_of(limbs), [&](int limb) {
      const std::vector<int>& tracks = std::next(limbs.begin(), limb)->second;
      const std::vector<int> frames = frames_for(tracks, per_second);
      for (const int index : tracks) kept_[index] = frames;
    });
  }

  KeysByTrack keys() {
    played_ = exact_;
    KeysByTrack all(model_.tracks.size());
    for (int index = 0; index < size_of(all); ++index) all[index] = play(index);
    keep_feet_within_reach(all[model_.centre]);
    return all;
  }

  /// How far the joints are from their places once the keys are played, with the legs' IK.
  Note error_note(float per_second) {
    double sum = 0;
    std::pair<float, int> worst{0, 0};
    for (int frame = 0; frame < frames_; ++frame) {
      pose(frame, true);
      for (int index = model_.centre; index < size_of(model_.tracks); ++index) {
        const float error = 1000 * (played_.position(index, frame) - exact_.position(index, frame)).norm();
        sum += error;
        worst = std::max(worst, {error, frame});
      }
    }
    const double mean = sum / frames_ / (size_of(model_.tracks) - model_.centre);
    const int number = model_.motion.timeline.number(worst.second);
    return {
        .stage = "keys",
        .kind = "sparse_keys",
        .text = fmt::format("{} keys a second move the joints by {:.0f} mm on average, and by {:.0f} mm in "
                            "frame {}",
                            per_second, mean, worst.first, std::max(number, 0)),
        .figures = {{"mean_error_mm", mean}, {"worst_error_mm", worst.first}}};
  }

 private:
  bool moves(int index) const { return model_.tracks[index].parent < 0; }

  TrackFit fit_of(int index) const {
    return {exact_.local.row(index), moves(index) ? exact_.position.row(index) : std::span<const Vec3>()};
  }

  /// The stretches of its contacts in which an ankle stays at one place, which becomes the very same.
  void find_stills(Side side) {
    const std::span<Vec3> places = exact_.position.row(model_.legs[side].ik);
    for (const Contact& contact : model_.motion.contacts) {
      if (contact.part != on(side, Bone::LeftFoot)) continue;
      for (Span still{contact.frames.begin, 0}; still.begin < contact.frames.end; still.begin = still.end) {
        still.end = still.begin + 1;
        while (still.end < contact.frames.end &&
               (places[still.end] - places[still.begin]).norm() < kSamePlace)
          places[still.end++] = places[still.begin];
        if (still.length() >= kLeastStillFrames) stills_[side].push_back(still);
      }
    }
  }

  std::vector<int> frames_for(const std::vector<int>& tracks, float per_second) const {
    std::vector<bool> is_pinned(frames_);
    std::vector<TrackFit> fits;
    for (const int index : tracks) {
      fits.push_back(fit_of(index));
      if (model_.tracks[index].kind != VmdTrack::Kind::LegIk) continue;
      for (const Span still : stills_[*side_of(model_.tracks[index].bone)])
        is_pinned[still.begin] = is_pinned[still.end - 1] = true;
    }
    return thin_out(std::move(is_pinned), model_.motion.fps, per_second, [&](int from, int to) {
      float sum = 0;
      for (int at = 0; at < size_of(tracks); ++at) {
        const int index = tracks[at];
        TrackFit& fit = fits[at];
        const bool is_playable = fit.play(from, to, [&](int frame) {
          const Quat off = fit.tried_turns[frame] * exact_.local(index, frame).conjugate();
          sum += square(2 * lever_[index]) * off.vec().squaredNorm();
          if (moves(index)) sum += (fit.tried_moves[frame] - exact_.position(index, frame)).squaredNorm();
          return true;
        });
        if (!is_playable) return std::numeric_limits<float>::infinity();
      }
      return sum;
    });
  }

  /// Returns a track's keys, and puts what a player makes of them into `played_`.
  std::vector<VmdKey> play(int index) {
    if (kept_[index].empty()) return {};
    TrackFit fit = fit_of(index);
    std::vector<VmdKey> keys{fit.key_at(0)};
    for (const int frame : std::span(kept_[index]).subspan(1)) {
      fit.play(keys.back().frame, frame, [](int /*frame*/) { return true; });
      fit.keep(keys.back().frame, frame);
      keys.push_back(fit.key_at(frame));
    }
    std::ranges::copy(fit.played_turns, played_.local.row(index).begin());
    std::ranges::copy(fit.played_moves, played_.position.row(index).begin());
    for (VmdKey& key : keys) key.move -= moves(index) ? model_.tracks[index].offset : Vec3::Zero();
    return keys;
  }

  /// Brings the world poses of `played_` up to date in one frame.
  void pose(int frame, bool with_ik) {
    for (int index = model_.centre + 1; index < size_of(model_.tracks); ++index) {
      const VmdTrack& track = model_.tracks[index];
      const Quat& parent = played_.world(track.parent, frame);
      Vec3& place = played_.position(index, frame) =
          played_.position(track.parent, frame) + parent * track.offset;
      played_.world(index, frame) = parent * played_.local(index, frame);
      for (const VmdLeg& leg : model_.legs) {
        if (!with_ik || leg.ik < 0) continue;
        const Vec3& target = played_.position(leg.ik, frame);
        const Vec3& hip = played_.position(leg.thigh, frame);
        if (index == leg.knee) {
          const Vec3 shin = played_.local(index, frame) * model_.tracks[leg.ankle].offset;
          place = hip + parent * middle_joint(track.offset, shin, parent.conjugate() * (target - hip));
        }
        if (index == leg.ankle)
          std::tie(place, played_.world(index, frame)) = std::pair(target, played_.local(leg.ik, frame));
      }
    }
  }

  /// The metres by which the body has to sink in each frame, for the legs to reach their planted feet.
  std::vector<float> sinkings() {
    std::vector<float> needed(frames_);
    for (const Side side : kSides) {
      const VmdLeg& leg = model_.legs[side];
      const float longest =
          longest_reach(model_.tracks[leg.knee].offset, model_.tracks[leg.ankle].offset, Vec3::UnitX());
      for (const Span still : stills_[side]) {
        for (int frame = still.begin; frame < still.end; ++frame) {
          pose(frame, false);
          const Vec3 way = played_.position(leg.thigh, frame) - played_.position(leg.ik, frame);
          const float highest = std::sqrt(std::max(0.0F, square(longest) - square(ground_length(way))));
          needed[frame] = std::max(needed[frame], way.y() - highest);
        }
      }
    }
    return needed;
  }

  /// Between its keys the body may be too far from a planted foot, which the IK would then pull off its
  /// place.
  void keep_feet_within_reach(std::vector<VmdKey>& centre) {
    const std::vector<float> needed = sinkings();
    const auto frame_of = [&](int key) { return centre[std::clamp(key, 0, size_of(centre) - 1)].frame; };
    std::vector<float> sunk(centre.size());
    for (int key = 0; key < size_of(centre); ++key) {
      sunk[key] =
          *std::max_element(needed.begin() + frame_of(key - 1), needed.begin() + frame_of(key + 1) + 1);
      centre[key].move.y() -= sunk[key];
      const int from = key == 0 ? -1 : frame_of(key - 1);
      for (int frame = from + 1; frame <= frame_of(key); ++frame) {
        const float time = static_cast<float>(frame - from) / static_cast<float>(frame_of(key) - from);
        played_.position(model_.centre, frame).y() -=
            mix(sunk[std::max(key - 1, 0)], sunk[key], centre[key].curves[1].at(time));
      }
    }
  }

  const VmdTracks& model_;
  int frames_;
  VmdSamples exact_;
  VmdSamples played_;
  std::vector<float> lever_;            ///< Metres from each track's joint to the furthest one that it moves.
  std::vector<std::vector<int>> kept_;  ///< Each track's frames.
  PerSide<std::vector<Span>> stills_;
};

}  // namespace

KeysByTrack sparse_keys(const VmdTracks& model, float per_second, Notes& notes) {
  SparseKeyer keyer(model);
  const int most = std::max(2, keys_allowed(model.motion.frames(), model.motion.fps, per_second));
  if (const int count = keyer.drop_stills(most); count > 0) {
    notes.push_back(
        warning("keys", "loose_contacts",
                fmt::format("the feet step too often for {} keys a second, so they may slide in {}",
                            per_second, counted(count, "short contact")),
                count));
  }
  keyer.choose_frames(per_second);
  KeysByTrack keys = keyer.keys();
  if (const auto busiest = std::ranges::max_element(keys, {}, &std::vector<VmdKey>::size);
      size_of(*busiest) > most) {
    fail("--keys-per-second {} is too few: {} turns so much that it needs {} keys instead of {}", per_second,
         model.tracks[busiest - keys.begin()].name, busiest->size(), most);
  }
  notes.push_back(keyer.error_note(per_second));
  return keys;
}

}  // namespace posebake
