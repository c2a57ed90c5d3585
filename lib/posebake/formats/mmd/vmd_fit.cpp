#include "posebake/formats/mmd/vmd_fit.hpp"

namespace posebake {

bool TrackFit::fit_curves(int from, int to) {
  const Quat& start = turns_[from];
  const float dot = start.dot(turns_[to]);
  const float cosine = std::min(std::abs(dot), 1.0F);
  if (cosine < 0.5F && to > from + 1) return false;  // Past a third of a turn, the short way round is unsafe.
  quarter_.coeffs() = turns_[to].coeffs() * (dot < 0 ? -1.0F : 1.0F) - cosine * start.coeffs();
  const float sine = quarter_.norm();
  quarter_.coeffs() /= std::max(sine, 1e-9F);
  arc_ = arctangent(sine, cosine);

  std::array<CurveFit, 4> fits;
  bases_.clear();
  const float per_frame = 1 / static_cast<float>(to - from);
  for (int frame = from + 1; frame < to; ++frame) {
    const CurveFit::Basis& basis = bases_.emplace_back(static_cast<float>(frame - from) * per_frame);
    const float along = turns_[frame].dot(quarter_);
    if (sine > 1e-5F) fits[3].add(basis, (turns_[frame].dot(start) < 0 ? -along : along) / sine);
    for (int axis = 0; axis < 3 && !moves_.empty(); ++axis) {
      const float way = moves_[to][axis] - moves_[from][axis];
      if (std::abs(way) > 1e-6F) fits[axis].add(basis, (moves_[frame][axis] - moves_[from][axis]) / way);
    }
  }
  for (std::size_t channel = 0; channel < fits.size(); ++channel) curves_[channel] = fits[channel].curve();
  return true;
}

void TrackFit::play_frame(int from, int to, int frame) {
  const CurveFit::Basis& basis = bases_[frame - from - 1];
  // The angle is at most 60 degrees, where these series are good to 5e-6.
  const float angle = arc_ * basis.at(curves_[3]);
  const float a2 = square(angle);
  const float sine = angle * (1 - a2 * (1.0F / 6 - a2 * (1.0F / 120 - a2 * (1.0F / 5040))));
  const float cosine = 1 - a2 * (0.5F - a2 * (1.0F / 24 - a2 * (1.0F / 720 - a2 * (1.0F / 40320))));
  played_turns[frame].coeffs() = cosine * turns_[from].coeffs() + sine * quarter_.coeffs();
  for (int axis = 0; axis < 3 && !moves_.empty(); ++axis) {
    played_moves[frame][axis] = mix(moves_[from][axis], moves_[to][axis], basis.at(curves_[axis]));
  }
}

}  // namespace posebake
