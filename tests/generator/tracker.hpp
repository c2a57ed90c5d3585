// What a tracker makes of a true motion.
#pragma once

#include <string>

#include "posebake/core/motion.hpp"
#include "posebake/core/point_tracks.hpp"

namespace posebake::generator {

/// In pos.txt's order.
const std::vector<Point>& pos_txt_points();

/// The exact place of each point, with full confidence.
PointTracks track(const Motion& motion, const std::vector<Point>& points = pos_txt_points());

/// Independent noise of `metres` on every point, axis and frame.
void add_shake(PointTracks& tracks, float metres, unsigned seed);

/// A depth camera: 6 to 14 mm of shake, and now and then a wrist or an ankle that jumps.
void add_sensor_faults(PointTracks& tracks, unsigned seed);

/// One camera: slow errors that are worst in depth, jumps, exchanged sides, and a pelvis without depth.
void add_video_faults(PointTracks& tracks, unsigned seed);

/// Error that changes over about a second, as a real estimator's does. Each bone has `size` metres of it
/// along each axis, which add up along a limb.
void add_slow_error(PointTracks& tracks, const Vec3& size, unsigned seed);

/// One camera: mostly slow error, worst in depth, with a little shake and a pelvis without depth.
void add_estimator_faults(PointTracks& tracks, unsigned seed);

/// Exchanges left and right of `top` and all that hangs from it.
void exchange_sides(PointTracks& tracks, Span frames, Point top);

/// Subtracts the pelvis along the axes where `axes` is 1.
void centre(PointTracks& tracks, const Vec3& axes);

/// As 3d-pose-baseline writes it, to `decimals` of a millimetre. A point without confidence is "nan".
std::string pos_txt(const PointTracks& tracks, int decimals = 3);

/// Calls `visit` with every value, frame after frame.
template <class Table, class Visit>
void for_each_value(Table& channels, const Visit& visit) {
  for (int frame = 0; frame < channels.frames(); ++frame) {
    for (auto& channel : channels) visit(channel[frame]);
  }
}

/// The positions with a row for each frame, as files have them.
inline Grid<Vec3> rows_of(const PointTracks& tracks) {
  Grid<Vec3> rows(tracks.frames(), tracks.position.count(), Vec3::Zero());
  auto cell = rows.cells().begin();
  for_each_value(tracks.position, [&](const Vec3& point) { *cell++ = point; });
  return rows;
}

}  // namespace posebake::generator
