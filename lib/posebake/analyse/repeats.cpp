#include "posebake/analyse/repeats.hpp"

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/fit/curve_fit.hpp"

namespace posebake {
namespace {

/// A repeat moves by less than this share of the steps around it. Compression and the tracker leave a little.
constexpr float kRepeatShare = 0.1F;
/// Seconds. A pose that stays for longer is held.
constexpr float kLongestRepeat = 0.15F;
/// Fewer repeats than this, or than this share of the frames, can be the turning points of a movement.
constexpr int kFewestRepeats = 3;
constexpr float kLeastRepeatedShare = 0.02F;
/// A step after a repeat that is this many times the one before makes up for a frame that was lost.
constexpr float kCatchingUp = 1.4F;
/// The stiffness that evens out the times of about ten frames.
constexpr float kClockStiffness = 1e4F;

}  // namespace

std::vector<Exposure> find_exposures(const PointTracks& points, Notes& notes) {
  const int frames = points.frames();
  std::vector<float> step(frames, 0);
  for (const std::vector<Vec3>& track : points.position) {
    for (int frame = 1; frame < frames; ++frame)
      step[frame] += (track[frame] - track[frame - 1]).squaredNorm();
  }
  for (float& size : step) size = std::sqrt(size);
  std::vector<Span> repeats;
  std::vector<float> catching_up;
  for (int frame = 2; frame < frames; ++frame) {
    int end = frame;
    float largest = 0;
    while (end < frames && step[end] < kRepeatShare * step[frame - 1])
      largest = std::max(largest, step[end++]);
    if (end == frame || end == frames || end - frame > points.frames_in(kLongestRepeat) ||
        largest >= kRepeatShare * step[end])
      continue;
    repeats.push_back({frame, end});
    catching_up.push_back(step[end] / step[frame - 1]);
    frame = end;
  }
  const int count = total_length(repeats);
  if (count < kFewestRepeats || static_cast<float>(count) < kLeastRepeatedShare * static_cast<float>(frames))
    return {};
  notes.push_back(
      {"smooth", "repeated_frames", counted(count, "repeated frame") + " replaced", count, repeats});

  std::vector<Exposure> exposures;
  auto repeat = repeats.begin();
  for (int frame = 0; frame < frames; ++frame) {
    if (repeat != repeats.end() && frame == repeat->begin) frame = (repeat++)->end;
    exposures.push_back({frame, static_cast<double>(frame)});
  }
  if (median(std::move(catching_up)) > kCatchingUp) return exposures;

  // The frames were filmed evenly, so each one's time is the middle of those that show it, evened out.
  const double pace = static_cast<double>(frames) / size_of(exposures);
  CurveFit<float> fit(size_of(exposures));
  fit.add_smoothness(0, kClockStiffness);
  for (int at = 0; at < size_of(exposures); ++at) {
    const int last = (at + 1 < size_of(exposures) ? exposures[at + 1].frame : frames) - 1;
    fit.add_goal(at, static_cast<float>((exposures[at].frame + last) / 2.0 - at * pace), 1);
  }
  const std::vector<float> offsets = fit.solve();
  for (int at = 0; at < size_of(exposures); ++at) exposures[at].time = at * pace + offsets[at];
  return exposures;
}

}  // namespace posebake
