#include "posebake/formats/mmd/vmd_fit.hpp"
#include "posebake/core/wide.hpp"

namespace posebake {

std::span<const BezierFit::Basis> BezierFit::bases_for(int length, std::vector<Basis>& room) {
  constexpr int kShortSegment = 64;
  const auto fill = [](int frames, std::vector<Basis>& bases) {
    bases.clear();
    const float per_frame = 1 / static_cast<float>(frames);
    for (int frame = 1; frame < frames; ++frame) bases.emplace_back(static_cast<float>(frame) * per_frame);
  };
  static const auto table = [&] {
    std::array<std::vector<Basis>, kShortSegment + 1> rows;
    for (int frames = 1; frames <= kShortSegment; ++frames) fill(frames, rows[frames]);
    return rows;
  }();
  if (length <= kShortSegment) return table[length];
  fill(length, room);
  return room;
}

POSEBAKE_WIDE bool TrackFit::fit_curves(int from, int to) {
  const Quat& start = turns_[from];
  const float dot = start.dot(turns_[to]);
  const float cosine = std::min(std::abs(dot), 1.0F);
  if (cosine < 0.5F && to > from + 1) return false;  // Past a third of a turn, the short way round is unsafe.
  quarter_.coeffs() = turns_[to].coeffs() * (dot < 0 ? -1.0F : 1.0F) - cosine * start.coeffs();
  const float sine = quarter_.norm();
  const float per_sine = 1 / std::max(sine, 1e-9F);
  quarter_.coeffs() *= per_sine;
  arc_ = arctangent(sine, cosine);

  bases_ = BezierFit::bases_for(to - from, room_for_bases_);
  BezierFit turn;
  for (int frame = from + 1; sine > 1e-5F && frame < to; ++frame) {
    const float along = turns_[frame].dot(quarter_);
    turn.add(bases_[frame - from - 1], std::copysign(1.0F, turns_[frame].dot(start)) * along * per_sine);
  }
  curves_[3] = turn.curve();
  for (int axis = 0; axis < 3 && !moves_.empty(); ++axis) {
    BezierFit move;
    const float way = moves_[to][axis] - moves_[from][axis];
    for (int frame = from + 1; std::abs(way) > 1e-6F && frame < to; ++frame)
      move.add(bases_[frame - from - 1], (moves_[frame][axis] - moves_[from][axis]) / way);
    curves_[axis] = move.curve();
  }
  return true;
}

}  // namespace posebake
