#include "posebake/fit/first_guess.hpp"
#include "posebake/kinematics/limbs.hpp"

namespace posebake {

void resample(Performer& performer, const std::vector<Exposure>& exposures) {
  if (exposures.empty()) return;
  std::vector<std::vector<Vec3>*> tracks{&performer.path.origin};
  for (std::vector<Vec3>& track : performer.points.position) tracks.push_back(&track);
  const int last = size_of(exposures) - 1;
  for (std::vector<Vec3>* track : tracks) {
    const std::vector<Vec3> shown = std::exchange(*track, std::vector<Vec3>(track->size(), Vec3::Zero()));
    for (int frame = 0, at = 0; frame < size_of(shown); ++frame) {
      while (at + 1 < last && exposures[at + 1].time <= frame) ++at;
      // The cubic through the four nearest exposures, by Lagrange's formula.
      const Span near{std::max(0, at - 1), std::min(last, at + 2) + 1};
      const double time = std::max(exposures.front().time, std::min<double>(frame, exposures.back().time));
      for (int one = near.begin; one < near.end; ++one) {
        double weight = 1;
        for (int other = near.begin; other < near.end; ++other) {
          if (other != one)
            weight *= (time - exposures[other].time) / (exposures[one].time - exposures[other].time);
        }
        (*track)[frame] += static_cast<float>(weight) * shown[exposures[one].frame];
      }
    }
  }
}

void relabel(Performer& performer, const std::vector<Exchange>& exchanges, const GapOptions& options) {
  PointTracks& points = performer.points;
  for (const Exchange& exchange : exchanges) {
    // A tracker that turns a body front to back also makes up a face and toes on the wrong side.
    const bool is_turned = exchange.is_whole_body && performer.tracker.turns_round;
    for (const Span span : exchange.frames) {
      for (int frame = span.begin; frame < span.end; ++frame) {
        for (const Point left : exchange.left_points) {
          const Point right = on(Side::Right, left);
          if (!points.has(right)) continue;
          std::swap(points.at(frame, left), points.at(frame, right));
          std::swap(points.confidence_at(frame, left), points.confidence_at(frame, right));
        }
        for (const Point point : points.list()) {
          constexpr std::array kFront{Point::Nose, Point::LeftEye, Point::LeftEar, Point::LeftToe,
                                      Point::LeftHeel};
          if (is_turned && std::ranges::count(kFront, on(Side::Left, point)) > 0)
            points.confidence_at(frame, point) = 0;
        }
        performer.orientations.weight.fill(frame, 0);
      }
    }
  }
  if (!exchanges.empty()) bridge_gaps(points, options);
}

void discard(Performer& performer, const std::vector<Outlier>& outliers, const GapOptions& options) {
  for (const Outlier& outlier : outliers) {
    const auto forget = [&](std::vector<float>& weights) {
      std::fill_n(weights.begin() + outlier.frames.begin, outlier.frames.length(), 0.0F);
    };
    forget(performer.points.confidence[performer.points.column(outlier.point)]);
    if (!performer.skeleton) continue;
    // It was a rotation that put the point there, so the limb or the trunk is solved from the points.
    const auto limb = std::ranges::find_if(
        kLimbs, [&](const Limb& one) { return one.joint() == outlier.point || one.end() == outlier.point; });
    const Bone first = limb == kLimbs.end() ? Bone::Hips : limb->upper();
    const Bone last =
        limb == kLimbs.end() ? Bone::RightToes : next_of(limb->extremity()).value_or(limb->extremity());
    for (int bone = index_of(first); bone <= index_of(last); ++bone)
      forget(performer.orientations.weight[bone]);
  }
  if (!outliers.empty()) bridge_gaps(performer.points, options);
}

void turn(Performer& performer, const Quat& rotation, const Vec3& pivot) {
  const Mat3 matrix = rotation.toRotationMatrix();
  performer.points.transform([&](int, const Vec3& point) -> Vec3 { return matrix * point; });
  for (Vec3& origin : performer.path.origin) origin = pivot + matrix * (origin - pivot);
  for (Mat3& axes : performer.error.sight) axes = matrix * axes;
  for (int bone = 0; bone < std::min(kBodyBoneCount, performer.orientations.turn.count()); ++bone) {
    for (Quat& orientation : performer.orientations.turn[bone]) orientation = rotation * orientation;
  }
}

}  // namespace posebake
