#include "posebake/fit/points.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/terms/prior.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// A long shot is fitted in windows, which stay in the processor's cache. No term reaches across a margin of
/// this many seconds, so they meet without a seam.
constexpr int kWindowFrames = 1500;
constexpr float kWindowMargin = 2;
/// The pose of an unseen limb is averaged over much longer.
constexpr float kUnseenWindowMargin = 15;
/// Seconds to either side over which the slow error is averaged, so that no joint snaps to meet a length.
constexpr float kSlowErrorReach = 0.05F;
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

Track track_of(const Performer& performer, Point point, Span frames, float strength) {
  Track track{.seen = std::vector<Lanes>(frames.length()),
              .confidence = std::vector<float>(frames.length()),
              .variance = to_lanes(strength * total_noise(performer.calibration, point), 1).square() + 1e-12F,
              .slow_variance = square(performer.calibration.slow_error),
              .fps = performer.fps(),
              .scale = performer.calibration.scale};
  for (int t = 0; t < frames.length(); ++t) {
    track.seen[t] = to_lanes(performer.points.at(frames.begin + t, point));
    track.confidence[t] = performer.points.confidence_at(frames.begin + t, point);
  }
  return track;
}

/// A tracker's slow error looks like movement to the terms in time, but it spoils the body's shape. So it is
/// estimated on the smooth curves and taken out of the data, which then counts for less where that was much.
/// Returns each frame's length error.
std::vector<float> remove_slow_error(std::vector<Track>& tracks, const LengthTerm& lengths,
                                     const PointTracks& points, Span frames) {
  std::vector<float> errors(frames.length());
  std::vector<std::vector<Lanes>> corrections(tracks.size(), std::vector<Lanes>(frames.length()));
  std::vector<FourPoints> poses(tracks.size());
  std::vector<Lanes> is_seen(tracks.size());
  for (int first = 0; first < frames.length(); first += 4) {
    const auto time = [&](int lane) { return std::min(first + lane, frames.length() - 1); };
    for (int column = 0; column < size_of(tracks); ++column) {
      for (int lane = 0; lane < 4; ++lane) {
        poses[column].row(lane) = tracks[column].curve[time(lane)].head<3>();
        is_seen[column][lane] = points.confidence(frames.begin + time(lane), column) > 0 ? 1 : 0;
      }
    }
    const Lanes worst = lengths.apply(poses, is_seen);
    for (int lane = 0; lane < 4; ++lane) {
      errors[time(lane)] = worst[lane];
      for (int column = 0; column < size_of(tracks); ++column)
        corrections[column][time(lane)] =
            to_lanes(poses[column].row(lane).transpose()) - tracks[column].curve[time(lane)];
    }
  }
  for (std::size_t column = 0; column < tracks.size(); ++column) {
    blur(corrections[column], kSlowErrorReach * static_cast<float>(points.fps));
    for (int t = 0; t < frames.length(); ++t) tracks[column].seen[t] += corrections[column][t];
  }
  return errors;
}

}  // namespace

void fit_points(Performer& performer, const SmoothOptions& smooth, const LengthOptions& lengths,
                const PriorTerm* prior, Notes& notes) {
  const bool smooths = smooth.enabled && performer.calibration.is_noisy;
  const bool fits_lengths = lengths.enabled && performer.calibration.is_noisy;
  if (!smooths && !fits_lengths && prior == nullptr) return;
  const PointTracks& points = performer.points;
  const LengthTerm length = length_term(performer, lengths);
  const std::vector<Window> windows = windows_of(
      performer, prior != nullptr && !prior->unseen_for.empty() ? kUnseenWindowMargin : kWindowMargin);
  Grid<Vec3> fitted(points.frames(), size_of(points.list()), Vec3::Zero());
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

  if (const Vec3 noise = 1000 * limb_noise(performer.calibration); smooths) {
    notes.push_back({"smooth",
                     "smoothed",
                     fmt::format("{:.0f} mm of noise smoothed", noise.mean()),
                     points.frames(),
                     {{0, points.frames()}},
                     {{"noise_x_mm", noise.x()}, {"noise_y_mm", noise.y()}, {"noise_z_mm", noise.z()}}});
  }
  if (prior != nullptr && prior->depth_noise > 0) {
    notes.push_back(
        {"prior",
         "prior",
         fmt::format("depth errors of about {:.0f} mm drawn towards likely poses", 1000 * prior->depth_noise),
         points.frames(),
         {{0, points.frames()}},
         {{"depth_error_mm", 1000 * prior->depth_noise}}});
  }
  const std::vector<Span> far = spans_where(points.frames(), [&](int frame) {
    return length_error[frame] > kNotableLengthError * performer.calibration.scale;
  });
  if (const int count = total_length(far); count > 0)
    notes.push_back(
        {"lengths", "bone_lengths", "bone lengths restored in " + counted(count, "frame"), count, far});
}

}  // namespace posebake
