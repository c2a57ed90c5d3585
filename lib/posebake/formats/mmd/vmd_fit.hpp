// The fewest keys, with fitted curves, that keep one track within its tolerance.
#pragma once

#include <span>
#include <vector>

#include "posebake/formats/mmd/vmd_key.hpp"
#include "posebake/kinematics/rotation.hpp"

namespace posebake {

/// The curves that posebake writes: x1 = y1 = 0 and x2 = 42, with y2 fitted, so they run from easing in to
/// easing out. three.js takes the physics switch for two of the x1, so only 0 plays alike everywhere.
class BezierFit {
 public:
  /// At one time, the curve is cubic + y2 * bow.
  struct Basis {
    explicit Basis(float time) {
      const float t = std::sqrt(time / (kSquared + (1 - kSquared) * std::sqrt(time)));
      cubic = t * t * t;
      bow = 3 * (1 - t) * t * t / 127;
    }
    float at(const VmdCurve& curve) const { return cubic + bow * static_cast<float>(curve.y2); }

    float cubic;
    float bow;
  };

  /// Returns the basis at each frame between two keys that are `length` frames apart. Those of short segments
  /// are computed only once, and the others are put into `room`.
  static std::span<const Basis> bases_for(int length, std::vector<Basis>& room);

  /// One frame's share of the way.
  void add(const Basis& basis, float share) {
    sum_ += basis.bow * (share - basis.cubic);
    weight_ += basis.bow * basis.bow;
  }

  /// By least squares.
  VmdCurve curve() const {
    return {
        0, 0, kX2,
        weight_ > 0 ? static_cast<std::uint8_t>(nearest_int(std::clamp(sum_ / weight_, 0.0F, 127.0F))) : kX2};
  }

 private:
  static constexpr std::uint8_t kX2 = 42;
  static constexpr float kSquared = 3.0F * kX2 / 127;

  float sum_ = 0;
  float weight_ = 0;
};

/// Fits one track of a block of frames. `moves` is empty for a track that only turns.
class TrackFit {
 public:
  TrackFit(std::span<const Quat> turns, std::span<const Vec3> moves)
      : played_turns(turns.begin(), turns.end()),
        played_moves(moves.begin(), moves.end()),
        tried_turns(played_turns),
        tried_moves(played_moves),
        turns_(turns),
        moves_(moves) {
    curves_.fill(BezierFit().curve());
  }

  /// Keys after `first`, up to and including `last`. `fits(frame)` says whether the tried values of
  /// that frame are close enough. Each key reaches as far as a search from the last length finds.
  template <class Fits>
  void add_keys(int first, int last, const Fits& fits, std::vector<VmdKey>& keys) {
    while (first < last) {
      int good = first + 1;
      int bad = last + 1;
      curves_.fill(BezierFit().curve());
      keep(first, good);
      for (int tried = first + std::max(2, length_), stride = 1; good + 1 < bad; stride *= 2) {
        tried = std::clamp(tried, good + 1, bad - 1);
        const bool holds = play(first, tried, fits);
        (holds ? good : bad) = tried;
        if (holds) keep(first, good);
        const bool bracketed = bad <= last && good > first + 1;
        tried = bracketed ? (good + bad) / 2 : holds ? tried + stride : tried - stride;
      }
      keys.push_back(key_at(good));
      length_ = good - first;
      first = good;
    }
  }

  VmdKey key_at(int frame) const {
    return {turns_[frame], moves_.empty() ? Vec3::Zero() : moves_[frame], frame, kept_curves_};
  }

  /// What a player makes of the keys.
  std::vector<Quat> played_turns;
  std::vector<Vec3> played_moves;
  /// What it would make of the key that is being tried.
  std::vector<Quat> tried_turns;
  std::vector<Vec3> tried_moves;

  /// Fits the curves from one key to another and plays them, from the middle out, until a frame does not fit.
  template <class Fits>
  bool play(int from, int to, const Fits& fits) {
    if (!fit_curves(from, to)) return false;
    const int middle = (from + to) / 2;
    for (int step = 0; step < to - from - 1; ++step) {
      const int frame = step % 2 == 0 ? middle - step / 2 : middle + (step + 1) / 2;
      play_frame(from, to, frame);
      if (!fits(frame)) return false;
    }
    return true;
  }

  /// Takes the curves that were tried last as those from one key to another.
  void keep(int from, int to) {
    kept_curves_ = curves_;
    for (int frame = from + 1; frame < to; ++frame) played_turns[frame] = tried_turns[frame];
    for (int frame = from + 1; frame < to && !moves_.empty(); ++frame)
      played_moves[frame] = tried_moves[frame];
  }

 private:
  bool fit_curves(int from, int to);
  void play_frame(int from, int to, int frame) {
    const BezierFit::Basis& basis = bases_[frame - from - 1];
    // The angle is at most 60 degrees, where these series are good to 5e-6.
    const float angle = arc_ * basis.at(curves_[3]);
    const float a2 = square(angle);
    const float sine = angle * (1 - a2 * (1.0F / 6 - a2 * (1.0F / 120 - a2 * (1.0F / 5040))));
    const float cosine = 1 - a2 * (0.5F - a2 * (1.0F / 24 - a2 * (1.0F / 720 - a2 * (1.0F / 40320))));
    tried_turns[frame].coeffs() = cosine * turns_[from].coeffs() + sine * quarter_.coeffs();
    for (int axis = 0; axis < 3 && !moves_.empty(); ++axis) {
      tried_moves[frame][axis] = mix(moves_[from][axis], moves_[to][axis], basis.at(curves_[axis]));
    }
  }

  std::span<const Quat> turns_;
  std::span<const Vec3> moves_;
  int length_ = 2;
  std::array<VmdCurve, 4> curves_;
  std::array<VmdCurve, 4> kept_curves_;
  std::span<const BezierFit::Basis> bases_;  ///< For each frame between the two keys.
  std::vector<BezierFit::Basis> room_for_bases_;
  /// On the great circle from one key to the other, a quarter of the way round.
  Quat quarter_ = Quat::Identity();
  float arc_ = 0;  ///< Between the two keys on that circle.
};

}  // namespace posebake
