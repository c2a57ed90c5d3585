#include "posebake/interpret/guess_space.hpp"

#include <Eigen/Eigenvalues>

#include "posebake/core/statistics.hpp"
#include "posebake/core/text.hpp"
#include "posebake/interpret/up_axis.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

using enum Point;

/// From -1 to 1: how surely the body's front is where right-handed axes put it.
float forwardness(const BodyView& body) {
  const float leg = body.leg_length();
  float sum = 0;
  float weights = 0;
  const auto vote = [&](float weight, float sure_at, const auto& ahead) {
    const std::vector<float> found = body.values(ahead);
    if (found.empty()) return;
    for (const float value : found)
      sum += weight * std::clamp(value / (sure_at * leg), -1.0F, 1.0F) / static_cast<float>(found.size());
    weights += weight;
  };
  const auto front = [&](int frame, Point pair, const Vec3& up) -> Vec3 {
    return body.across(frame, pair).cross(up).normalized();
  };
  vote(2, 0.06F, [&](int frame) {
    const Vec3 shoulders = body.middle(frame, LeftShoulder);
    return front(frame, LeftShoulder, shoulders - body.middle(frame, LeftHip))
        .dot(body.at(frame, Nose) - shoulders);
  });
  for (const Side side : kSides) {
    const auto at = [&](int frame, Point point) { return body.at(frame, on(side, point)); };
    const auto leg_front = [&](int frame) {
      return front(frame, LeftHip, at(frame, LeftHip) - at(frame, LeftAnkle));
    };
    vote(1, 0.06F,
         [&](int frame) { return leg_front(frame).dot(at(frame, LeftToe) - at(frame, LeftAnkle)); });
    vote(1, 0.06F,
         [&](int frame) { return leg_front(frame).dot(at(frame, LeftKnee) - at(frame, LeftAnkle)); });
  }
  return weights > 0 ? sum / weights : 0;
}

Handedness guess_handedness(const BodyView& body, const Layout& layout, Notes& notes) {
  const float evidence = forwardness(body);
  if (layout.space.handedness && std::abs(evidence) < 0.4F) return *layout.space.handedness;
  if (std::abs(evidence) < 0.15F) {
    notes.push_back(warning("read", "unsure_handedness",
                            "nothing shows which side of the body is its front, so right-handed axes are a "
                            "guess; if the result is mirrored, use --input-handedness left"));
    return Handedness::Right;
  }
  return evidence > 0 ? Handedness::Right : Handedness::Left;
}

/// Towards the camera.
Axis guess_facing(const BodyView& body, Axis up, const Layout& layout, float metres_per_unit) {
  if (layout.depth_camera) {  // It stands at the origin.
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = median(body.values([&](int frame) { return body.middle(frame, LeftHip)[axis]; }));
    place[index_of(up) / 2] = 0;
    if (up == layout.space.up && layout.space.facing && place.dot(direction_of(*layout.space.facing)) < 0)
      return *layout.space.facing;
    if (place.norm() * metres_per_unit > 0.5F) return nearest_axis(-place);
  }
  // A camera's own axes have Y down and Z ahead. Turned to have Z up, they have Y ahead.
  constexpr EnumArray<Axis, Axis, 6> kUsual{
      {Axis::PosZ, Axis::PosZ, Axis::PosZ, Axis::NegZ, Axis::NegY, Axis::PosY}};
  return kUsual[up];
}

}  // namespace

Space guess_space(const BodyView& body, const SpaceHints& known, const Layout& layout, Notes& notes) {
  Space space;
  space.metres_per_unit = known.metres_per_unit ? *known.metres_per_unit : likely_unit(body.leg_length());
  space.up = known.up ? *known.up : guess_up(body, layout.space.up, space.metres_per_unit, notes);
  space.handedness = known.handedness ? *known.handedness : guess_handedness(body, layout, notes);
  const bool facing_fits = known.facing && index_of(*known.facing) / 2 != index_of(space.up) / 2;
  space.facing = facing_fits ? *known.facing : guess_facing(body, space.up, layout, space.metres_per_unit);

  std::vector<std::string> guesses;
  if (!known.metres_per_unit) guesses.push_back("unit " + unit_name(space.metres_per_unit));
  if (!known.up) guesses.push_back(name_of(space.up) + " up");
  if (!known.handedness) guesses.push_back(name_of(space.handedness) + "-handed");
  if (!guesses.empty())
    notes.push_back({"read", "guessed_space", "guessed " + joined(guesses), size_of(guesses)});
  return space;
}

void check_depth(const BodyView& body, Notes& notes) {
  Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
  for (int frame = 0; frame < body.frames(); ++frame) {
    for (const Point point :
         {Nose, LeftShoulder, RightShoulder, LeftElbow, RightWrist, LeftKnee, RightAnkle, LeftToe}) {
      const Eigen::Vector3d from_hips = (body.at(frame, point) - body.middle(frame, LeftHip)).cast<double>();
      if (from_hips.allFinite()) spread += from_hips * from_hips.transpose();
    }
  }
  const Eigen::Vector3d extents = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
                                      .computeDirect(spread, Eigen::EigenvaluesOnly)
                                      .eigenvalues();
  if (extents[0] < 1e-6 * extents[2]) {
    notes.push_back(
        warning("read", "flat",
                "every point lies in one plane: the file has no real depth, and the motion will be flat"));
  }
}

}  // namespace posebake
