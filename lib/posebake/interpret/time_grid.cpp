#include "posebake/interpret/time_grid.hpp"

#include "posebake/interpret/observe.hpp"

namespace posebake {
namespace {

void copy_row(const Samples& from, int row, Samples& to, int frame) {
  std::ranges::copy(from.position.row(row), to.position.row(frame).begin());
  std::ranges::copy(from.confidence.row(row), to.confidence.row(frame).begin());
  for (int bone = 0; bone < from.orientations.turn.count(); ++bone) {
    to.orientations.turn(frame, bone) = from.orientations.turn(row, bone);
    to.orientations.weight(frame, bone) = from.orientations.weight(row, bone);
  }
}

/// Moves a frame that holds one sighting part of the way to another.
void mix_row(const Samples& from, int row, float share, const Recording& recording, Samples& to, int frame) {
  // Halfway through a front-to-back flip there is no body at all.
  const auto hip_line = [&](const Samples& samples, int at) -> Vec3 {
    return samples.position(at, recording.column_of(Point::LeftHip)) -
           samples.position(at, recording.column_of(Point::RightHip));
  };
  if (hip_line(from, row).dot(hip_line(to, frame)) < 0) return;
  for (int column = 0; column < from.position.columns(); ++column) {
    if (from.confidence(row, column) <= 0 || to.confidence(frame, column) <= 0) continue;
    to.position(frame, column) = mix(to.position(frame, column), from.position(row, column), share);
  }
}

Samples resampled(const Body& body, const Recording& recording) {
  constexpr double kNear = 0.2;  // In frames of the grid.
  constexpr double kLongestStep = 1.7;
  const int first = grid_frame(recording, body.frames.front());
  const int count = grid_frame(recording, body.frames.back()) - first + 1;
  const int columns = size_of(recording.points);
  Samples samples{{count, columns, Vec3::Zero()}, {count, columns, 0.0F}};
  if (const int bones = body.orientations.turn.count(); !body.orientations.empty())
    samples.orientations = {{count, bones, Quat::Identity()}, {count, bones, 0.0F}};

  const int rows = size_of(body.frames);
  const auto place = [&](int row) { return seconds_at(recording, body.frames[row]) * recording.fps - first; };
  for (int frame = 0, before = 0; frame < count; ++frame) {
    while (before + 1 < rows && place(before + 1) <= frame + kNear) ++before;
    const int after = std::min(before + 1, rows - 1);
    const bool is_after = place(after) - frame < frame - place(before);
    const int nearest = is_after ? after : before;
    const double off = std::abs(place(nearest) - frame);
    const double step = place(after) - place(before);
    const bool between = frame > place(before) && step > 0 && step < kLongestStep;
    if (off > 0.501 && !between) continue;
    copy_row(body, nearest, samples, frame);
    if (off > kNear && between)
      mix_row(body, is_after ? before : after, static_cast<float>(off / step), recording, samples, frame);
  }
  return samples;
}

}  // namespace

Observations on_time_grid(Body body, const Recording& recording) {
  const int first = grid_frame(recording, body.frames.front());
  const bool is_even =
      recording.times.empty() && body.frames.back() - body.frames.front() + 1 == size_of(body.frames);
  std::string id = std::move(body.id);
  std::shared_ptr<const Skeleton> skeleton = std::move(body.skeleton);
  Observations seen = observe(is_even ? Samples(std::move(body)) : resampled(body, recording), recording);
  seen.person = std::move(id);
  seen.skeleton = std::move(skeleton);
  seen.points.timeline.first = first;
  return seen;
}

}  // namespace posebake
