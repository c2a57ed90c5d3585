// A small change of the input makes a small change of the output.
#include "generator/estimators.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

PointTracks estimated_dance(unsigned seed, const Vec3& lacking) {
  PointTracks tracks = generator::track(generator::dance(12));
  generator::add_estimator_faults(tracks, seed);
  generator::centre(tracks, lacking);
  return tracks;
}

Motion from_array(const PointTracks& tracks) { return read_back(generator::npy(generator::rows_of(tracks))); }

/// The largest turn of a bone in degrees, and the largest move of a joint in millimetres.
std::pair<float, float> largest_change(const Motion& a, const Motion& b, Span frames) {
  const auto largest = [&](const auto& change) {
    return worst(frames, [&](int frame) {
      const WorldPose one = world_pose(a, frame);
      const WorldPose other = world_pose(b, frame);
      return worst({0, kBodyBoneCount}, [&](int bone) { return change(one, other, kAllBones[bone]); });
    });
  };
  return {largest([](const WorldPose& one, const WorldPose& other, Bone bone) {
            return degrees(angle_between(one.rotation[bone], other.rotation[bone]));
          }),
          largest([](const WorldPose& one, const WorldPose& other, Bone bone) {
            return 1000 * (one.position[bone] - other.position[bone]).norm();
          })};
}

TEST_CASE("a hundredth of a millimetre of noise turns no bone by a degree") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  const PointTracks tracks = estimated_dance(seed, GENERATE(Vec3(0, 0, 1), Vec3(1, 1, 1)));
  PointTracks nudged = tracks;
  generator::add_shake(nudged, 1e-5F, seed);
  const auto [turn_deg, move_mm] =
      largest_change(from_array(tracks), from_array(nudged), {0, tracks.frames()});
  CHECK(turn_deg < 1);
  CHECK(move_mm < 4);
}

TEST_CASE("a wrong arm and foot in the last half second do not move the first half of a take") {
  const PointTracks tracks = estimated_dance(GENERATE(1U, 2U), Vec3::UnitZ());
  PointTracks changed = tracks;
  for (int frame = tracks.frames() - 15; frame < tracks.frames(); ++frame) {
    const float share = ease(-15, 0, static_cast<float>(frame - tracks.frames()));
    for (const Point point : {Point::LeftWrist, Point::RightAnkle})
      changed.at(frame, point) += share * Vec3(0.05F, 0.05F, 0);
  }
  const auto [turn_deg, move_mm] =
      largest_change(from_array(tracks), from_array(changed), {0, tracks.frames() / 2});
  CHECK(turn_deg < 2);
  CHECK(move_mm < 10);
}

TEST_CASE("a foot that creeps ever faster is let go without a jump") {
  float last_slide = 0;
  for (int step = 0; step <= 40; ++step) {
    const float speed = 0.004F * static_cast<float>(step);
    const Motion motion = baked(generator::track(generator::animate(30, [&](Poser& pose) {
      stand_still(pose);
      pose.hips().z() = 0.02F;  // A pelvis at zero would be a source without travel.
      pose.stand(Side::Left, {0.11F + speed * pose.time, 0.075F, 0});
    })));
    const float slide =
        (position_of(motion, 29, Bone::LeftFoot) - position_of(motion, 0, Bone::LeftFoot)).x();
    CAPTURE(speed);
    CHECK(std::abs(slide - last_slide) < 0.025F);
    last_slide = slide;
    if (step == 1) CHECK(std::abs(slide) < 1e-4F);
  }
  CHECK(last_slide > 0.14F);
}

}  // namespace
}  // namespace posebake::test
