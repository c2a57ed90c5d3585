#include "posebake/fit/points.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/core/wide.hpp"
#include "posebake/fit/scales.hpp"
#include "posebake/fit/terms/prior.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {
namespace {

/// A long shot is fitted in windows, which stay in the processor's cache. No term reaches across a margin of
/// this many seconds, so they meet without a seam.
constexpr int kWindowFrames = 1500;
constexpr float kWindowMargin = 2;
/// In standard deviations of its noise. A point that the lengths move so far keeps half of its weight.
constexpr float kFaultyCorrection = 1;
/// Metres. A frame is reported if a bone's length was further off.
constexpr float kNotableLengthError = 0.05F;

struct Window {
  Span kept;
  Span fitted;
};

std::vector<Window> windows_of(const Performer& performer, float margin_s) {
  const int margin = performer.points.frames_in(margin_s);
  std::vector<Window> windows;
  for (const Span shot : performer.shots()) {
    for (int begin = shot.begin; begin < shot.end; begin += kWindowFrames) {
      const int end = std::min(shot.end, begin + kWindowFrames);
      windows.push_back(
          {{begin, end}, {std::max(shot.begin, begin - margin), std::min(shot.end, end + margin)}});
    }
  }
  return windows;
}

/// The lanes are the points' own axes, so each takes its part of the diagonal of the precision.
Track track_of(const Performer& performer, Point point, Span frames, float strength) {
  const Lanes variance = to_lanes(performer.error.noise[point], 1).square().max(1e-12F);
  Track track{.variance = square(strength) * variance + 1e-12F,
              .slow_variance = square(performer.error.slow),
              .fps = performer.fps(),
              .scale = performer.calibration.scale};
  track.seen.resize(frames.length());
  track.weight.resize(frames.length());
  const Vec3* seen = &performer.points.at(frames.begin, point);
  const std::vector<float>& confidence = performer.points.confidence[performer.points.column(point)];
  for (int t = 0, frame = frames.begin; frame < frames.end; ++t, ++frame) {
    track.seen[t] = to_lanes(seen[t]);
    // Most takes have one line of sight, and full confidence nearly throughout.
    const bool is_as_before =
        t > 0 && performer.error.sight.size() == 1 && confidence[frame] == confidence[frame - 1];
    track.weight[t] = is_as_before ? track.weight[t - 1]
                                   : variance * to_lanes(performer.precision(frame, point).diagonal(), 1);
  }
  return track;
}

/// A tracker's slow error looks like movement to the terms in time, but it spoils the body's shape. So it is
/// estimated on the smooth curves and taken out of the data, which then counts for less where that was much.
/// Returns each frame's length error.
POSEBAKE_WIDE std::vector<float> remove_slow_error(std::vector<Track>& tracks, const LengthTerm& lengths,
                                                   const PointTracks& points, Span frames) {
  std::vector<float> errors(frames.length());
  std::vector<std::vector<Lanes>> corrections(tracks.size(), std::vector<Lanes>(frames.length()));
  std::vector<FourPoints> poses(tracks.size());
  for (int first = 0; first < frames.length(); first += 4) {
    const auto time = [&](int lane) { return std::min(first + lane, frames.length() - 1); };
    for (int column = 0; column < size_of(tracks); ++column) {
      for (int lane = 0; lane < 4; ++lane) {
        poses[column].row(lane) = tracks[column].curve[time(lane)].head<3>();
      }
    }
    const Lanes worst = lengths.apply(poses);
    for (int lane = 0; lane < 4; ++lane) {
      errors[time(lane)] = worst[lane];
      for (int column = 0; column < size_of(tracks); ++column)
        corrections[column][time(lane)] =
            to_lanes(poses[column].row(lane).transpose()) - tracks[column].curve[time(lane)];
    }
  }
  for (std::size_t column = 0; column < tracks.size(); ++column) {
    // The correction is averaged, so that no joint snaps to meet a length.
    blur(corrections[column], kMomentSeconds * static_cast<float>(points.fps));
    Track& track = tracks[column];
    const Lanes per_variance = (square(kFaultyCorrection) * track.variance).inverse();
    for (int t = 0; t < frames.length(); ++t) {
      track.seen[t] += corrections[column][t];
      track.weight[t] /= 1 + (corrections[column][t].square() * per_variance).sum();
    }
  }
  return errors;
}

}  // namespace

Vec3 limb_noise(const Uncertainty& error) {
  Vec3 sum = Vec3::Zero();
  for (const Limb& limb : kLimbs) sum += error.noise[limb.joint()] + error.noise[limb.end()];
  return sum / 8;
}

void fit_points(Performer& performer, const SmoothOptions& smooth, const LengthOptions& lengths,
                const PriorTerm* prior, Notes& notes) {
  const bool smooths = smooth.enabled && performer.calibration.is_noisy;
  const bool fits_lengths = lengths.enabled && performer.calibration.is_noisy;
  if (!smooths && !fits_lengths && prior == nullptr) return;
  const PointTracks& points = performer.points;
  const LengthTerm length = length_term(performer, lengths);
  const std::vector<Window> windows =
      windows_of(performer, std::max(kWindowMargin, prior == nullptr ? 0 : prior->reach()));
  Channels<Vec3> fitted(points.frames(), size_of(points.list()), Vec3::Zero());
  std::vector<float> length_error(points.frames(), 0);

  parallel_for(size_of(windows), [&](int index) {
    const auto [kept, frames] = windows[index];
    CurveFit<Lanes> fit(frames.length());
    std::vector<Track> tracks;
    for (const Point point : points.list())
      tracks.push_back(track_of(performer, point, frames, smooth.strength));
    for (Track& track : tracks) {
      if (!smooths) {
        track.curve = track.seen;
        continue;
      }
      weigh_roughness(track);
      refine(track, fit);
      refine(track, fit);
    }
    if (prior != nullptr) prior->apply(tracks, frames);
    if (fits_lengths) {
      const std::vector<float> errors = remove_slow_error(tracks, length, points, frames);
      std::copy_n(errors.begin() + (kept.begin - frames.begin), kept.length(),
                  length_error.begin() + kept.begin);
    }
    for (int column = 0; column < size_of(tracks); ++column) {
      if (smooths) refine(tracks[column], fit);
      const std::vector<Lanes>& result = smooths ? tracks[column].curve : tracks[column].seen;
      for (int frame = kept.begin; frame < kept.end; ++frame)
        fitted(frame, column) = to_vec3(result[frame - frames.begin]);
    }
  });
  performer.points.position = std::move(fitted);

  if (const Vec3 noise = 1000 * limb_noise(performer.error); smooths) {
    notes.push_back({"smooth",
                     "smoothed",
                     fmt::format("{:.0f} mm of noise smoothed", noise.mean()),
                     points.frames(),
                     {{0, points.frames()}},
                     {{"noise_x_mm", noise.x()}, {"noise_y_mm", noise.y()}, {"noise_z_mm", noise.z()}}});
  }
  if (const float depth = prior == nullptr ? 0 : 1000 * prior->deviation.z(); depth > 0) {
    notes.push_back({"prior",
                     "prior",
                     fmt::format("depth errors of about {:.0f} mm drawn towards likely poses", depth),
                     points.frames(),
                     {{0, points.frames()}},
                     {{"depth_error_mm", depth}}});
  }
  const std::vector<Span> far = spans_where(points.frames(), [&](int frame) {
    return length_error[frame] > kNotableLengthError * performer.calibration.scale;
  });
  if (const int count = total_length(far); count > 0)
    notes.push_back(
        {"lengths", "bone_lengths", "bone lengths restored in " + counted(count, "frame"), count, far});
}

}  // namespace posebake
