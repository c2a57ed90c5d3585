#include "posebake/kinematics/retime.hpp"

#include "posebake/kinematics/hand_pose.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

/// Each channel tells the number of its frame, and the left foot rests from 10 to 19.
Motion counting() {
  Motion motion = generator::animate(40, stand_still);
  motion.timeline.first = 100;
  motion.held_fingers = held_fingers("fist");
  motion.contacts = {{Bone::LeftFoot, {10, 20}}};
  for (int frame = 0; frame < motion.frames(); ++frame) {
    const auto number = static_cast<float>(100 + frame);
    motion.hips[frame].x() = number;
    motion.rotation(frame, Bone::Head) = turn_about(Vec3::UnitY(), number / 100);
    motion.root_path.push_back({{number, 0, 0}, number / 100});
  }
  return motion;
}

TEST_CASE("after any two retimings every channel, the contacts and the timeline agree") {
  generator::Random random(5);
  for (int trial = 0; trial < 50; ++trial) {
    const Motion wide = retime(counting(), Span{-nearest_int(random.uniform(0, 9)), 45});
    const Motion motion = retime(wide, FrameMap{random.uniform(-5, 20), random.uniform(0.3F, 2), 25});
    REQUIRE(motion.root_path.size() == 25);
    CHECK(motion.held_fingers.size() == wide.held_fingers.size());
    CHECK_NEAR(motion.fps * motion.timeline.step, 30, 1e-9);
    const std::vector<bool> rests = resting_frames(motion.contacts, Bone::LeftFoot, 25);
    CHECK(worst(motion, [&](int frame) {
            const float number =
                std::clamp(static_cast<float>(motion.timeline.number_at(frame)), 100.0F, 139.0F);
            return std::abs(motion.hips[frame].x() - number) +
                   std::abs(motion.root_path[frame].place.x() - number) +
                   std::abs(motion.root_path[frame].heading - number / 100) +
                   angle_between(motion.rotation(frame, Bone::Head),
                                 turn_about(Vec3::UnitY(), number / 100)) +
                   (rests[frame] == (number >= 110 && number <= 119) ? 0.0F : 1.0F);
          }) < 0.002F);
  }
}

TEST_CASE("a span of numbers has exactly the frames that bear those numbers") {
  for (const double step : {0.25, 0.5, 30.0 / 50, 1.0, 1.25, 3.0}) {
    const Timeline timeline{-7, step};
    for (int number = -7; number < 20; ++number) {
      const Span frames = timeline.frames({number, number + 2});
      CHECK(spans_where(Span{-9, 200}, [&](int frame) {
              return frames.contains(frame) != Span{number, number + 2}.contains(timeline.number(frame));
            }).empty());
    }
  }
}

TEST_CASE("a loop goes round where another motion holds its ends") {
  Motion loop = counting();
  loop.loop_shift = Vec3(40, 0, 0);
  const Motion rounds = retime(loop, FrameMap{-40.5, 1, 100});
  CHECK(worst(rounds, [&](int frame) {
          return std::abs(rounds.hips[frame].x() - 59.5F - static_cast<float>(frame));
        }) < 1e-4F);
  CHECK(rounds.contacts.size() == 3);
  CHECK(!rounds.loop_shift);
  const Motion slower = resampled(loop, 23);
  CHECK(slower.loop_shift == loop.loop_shift);
  CHECK_NEAR(slower.hips[1].x() - slower.hips[0].x(), 40.0 / 31, 1e-4);
}

TEST_CASE("resampling keeps the duration and the motion") {
  const Motion faster = resampled(generator::dance(2, 30), 50);
  const Motion truth = generator::dance(2, 50);
  REQUIRE(faster.frames() == 100);
  CHECK(worst({0, 98}, [&](int frame) { return pose_error(faster, truth, frame); }) < 0.01F);
}

}  // namespace
}  // namespace posebake::test
