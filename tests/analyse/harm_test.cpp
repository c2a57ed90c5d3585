// The clean-up must leave a good take alone, whatever the performer does, and still mend a bad one.
#include "generator/estimators.hpp"
#include "generator/postures.hpp"
#include "posebake/kinematics/retime.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::pos_txt;
using generator::posture;
using generator::track;

PointTracks noisy(const Motion& truth, unsigned seed = 1) {
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.005F, seed);
  return tracks;
}

/// As an array of Human3.6M's joints, which says nothing of its axes.
Baked bake_array(const PointTracks& tracks, const Settings& settings = {}) {
  return bake_bytes(generator::npy(generator::rows_of(tracks)), settings);
}

PointTracks pitched(PointTracks tracks, float angle_deg) {
  generator::for_each_value(
      tracks.position, [&](Vec3& point) { point = turn_about(Vec3::UnitX(), radians(angle_deg)) * point; });
  return tracks;
}

/// How far the hips' path is from the truth along `axes`, from where both start.
float path_error(const Motion& motion, const Motion& truth, const Vec3& axes) {
  return worst(motion, [&](int frame) {
    return (motion.hips[frame] - motion.hips[0] - truth.hips[frame] + truth.hips[0])
        .cwiseProduct(axes)
        .norm();
  });
}

std::vector<Contact> contacts_of(const Motion& motion, Bone part) {
  std::vector<Contact> found = motion.contacts;
  std::erase_if(found, [&](const Contact& contact) { return contact.part != part; });
  return found;
}

TEST_CASE("any posture in a Y-up array keeps its axes, its pose and its path") {
  const std::string name = GENERATE("seated", "kneeling", "bent over", "stairs", "box", "push-ups", "crawl",
                                    "lying", "handstand", "backflip", "spin", "bike");
  CAPTURE(name);
  const Motion truth = posture(name);
  const Baked result = bake_array(noisy(truth));
  const Motion& motion = result.takes.front().motion;
  CHECK(result.source.space.up == Axis::PosY);
  CHECK(note_of(result, "levelled").count == 0);
  CHECK(worst_pose_error(motion, truth) < 0.08F);
  CHECK(path_error(motion, truth, Vec3::Ones()) < 0.06F);
}

TEST_CASE("a source without travel gains none that was not there, and keeps that of stairs") {
  const std::string name = GENERATE("bike", "handstand", "stairs", "backflip");
  const Vec3 lacking = GENERATE(Vec3(0, 0, 1), Vec3(1, 1, 1));
  CAPTURE(name, lacking.x());
  const Motion truth = posture(name);
  PointTracks tracks = noisy(truth);
  generator::centre(tracks, lacking);
  const Motion motion = bake_array(tracks).takes.front().motion;
  if (name ==
      "handstand") {  // It goes over on the spot, where a real one would travel, so only the hold counts.
    CHECK(worst({100, 300}, [&](int frame) { return ground_length(motion.hips[frame] - motion.hips[100]); }) <
          0.05F);
  } else {
    CHECK(path_error(motion, truth, {1, 0, 1}) < 0.4F);
  }
  if (lacking.y() == 0 || name == "backflip") CHECK(path_error(motion, truth, Vec3::UnitY()) < 0.2F);
}

TEST_CASE("a contact can be a stair, a seat or a hand, and its hand or foot stays still") {
  const Motion stairs = bake_array(noisy(posture("stairs"))).takes.front().motion;
  const std::vector<Contact> steps = contacts_of(stairs, Bone::RightFoot);
  REQUIRE(steps.size() >= 5);
  CHECK_NEAR(steps.back().ground, 8 * 0.17, 0.03);
  CHECK(degrees(angle_of(rotation_of(stairs, stairs.frames() - 1, Bone::RightFoot))) < 5);

  const std::vector<Contact> seat =
      contacts_of(bake_array(noisy(posture("seated"))).takes.front().motion, Bone::LeftUpperLeg);
  REQUIRE(!seat.empty());
  CHECK_NEAR(seat.front().ground, 0.43, 0.03);

  const Motion push_ups = bake_array(noisy(posture("push-ups"))).takes.front().motion;
  const std::vector<Contact> hands = contacts_of(push_ups, Bone::LeftHand);
  REQUIRE(!hands.empty());
  CHECK(hands.front().frames.length() > 150);
  CHECK(worst(hands.front().frames, [&](int frame) {
          return (position_of(push_ups, frame, Bone::LeftHand) - hands.front().place).norm();
        }) < 0.012F);  // At the top the arms are straight, and cannot make up for the noise of the shoulders.
}

TEST_CASE(
    "whoever stands at both ends of a take settles its up axis, however long a handstand lies between") {
  const Motion truth = animate(300, [](Poser& pose) {
    const float over = ease(5, 15, static_cast<float>(std::min(pose.frame, 299 - pose.frame)));
    pose.turn(Bone::Hips, Vec3::UnitX(), 180 * over);
    for (const Side side : kSides) pose.arm(side, mix(70, -90, over), 0, 0, 0);
  });
  PointTracks tracks = noisy(truth);
  generator::centre(tracks, Vec3::Ones());
  CHECK(bake_array(tracks).source.space.up == Axis::PosY);
}

TEST_CASE("someone who lies straight and slides for metres does not fly upwards") {
  const Motion truth = animate(120, [](Poser& pose) {
    pose.hang_arms();
    pose.turn(Bone::Hips, Vec3::UnitX(), 90).hips() = {2, 3, pose.time};
  });
  const Axis up = bake_array(noisy(truth)).source.space.up;
  CHECK((up == Axis::PosY || up == Axis::NegY));
}

TEST_CASE("a quick walk down stairs is on no flat floor, and gets no warning") {
  Motion down = posture("stairs");
  std::ranges::reverse(down.hips);
  for (std::vector<Quat>& turns : down.rotation) std::ranges::reverse(turns);
  crop(down, {down.frames() / 3, 2 * down.frames() / 3});
  const Baked result = bake_array(track(down));
  CHECK_CONTAINS(note_of(result, "floor_height").text, "with steps");
  CHECK(note_of(result, "off_the_floor").count == 0);
}

TEST_CASE("a turn that is blended away gets a note") {
  const Motion truth =
      animate(60, [](Poser& pose) { pose.turn(Bone::Hips, Vec3::UnitY(), pose.frame < 30 ? 0 : 85); });
  const Baked result = bake_array(track(truth), settings_with({"cuts.enabled=false"}));
  CHECK(note_of(result, "sudden_turns").frames == std::vector<Span>{{29, 31}});
  CHECK(largest_step_deg(result.takes.front().motion, Bone::Hips) < 30);
}

TEST_CASE("no short excerpt of an exact dance is tilted") {
  const int first = GENERATE(range(0, 300, 45));
  Motion truth = generator::dance();
  crop(truth, {first, first + 60});
  CHECK(worst_pose_error(bake_array(track(truth)).takes.front().motion, truth) < 0.01F);
}

TEST_CASE("a pitched camera is levelled, and a close case is kept with a warning that names the setting") {
  const Motion truth = animate(150, [](Poser& pose) { stand_still(pose), pose.hang_arms(); });
  CHECK(worst_pose_error(bake_array(pitched(noisy(truth), 12)).takes.front().motion, truth) < 0.04F);
  const PointTracks leaning = pitched(noisy(truth), 6.5F);
  const Baked kept = bake_array(leaning);
  CHECK(note_of(kept, "levelled").count == 0);
  CHECK_CONTAINS(note_of(kept, "unsure_tilt").text, "level.caution=0");
  CHECK(note_of(bake_array(leaning, settings_with({"level.caution=0"})), "levelled").count == 1);
}

TEST_CASE("a floor that drifts under a walk is made flat") {
  const Motion truth = generator::walk({{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}, {0, 0, 0}});
  PointTracks tracks = track(truth);
  for (int frame = 0; frame < tracks.frames(); ++frame)
    tracks.shift(frame, {0, 0.001F * static_cast<float>(frame), 0});
  generator::add_video_faults(tracks, 1);
  CHECK(path_error(baked(tracks), truth, Vec3::UnitY()) < 0.08F);
}

TEST_CASE("a kick keeps its reach at a low frame rate") {
  const int fps = GENERATE(12, 15, 24);
  const Motion truth = generator::kicks(fps);
  CHECK(worst_pose_error(baked(noisy(truth), settings_with({"input.fps=" + std::to_string(fps)})), truth) <
        0.06F);
}

TEST_CASE("a film of 24 frames a second that was saved at 30 moves evenly") {
  const PointTracks filmed = noisy(generator::dance(4, 24));
  PointTracks saved = track(generator::dance(4));
  for (int frame = 0; frame < saved.frames(); ++frame) {
    for (const Point point : saved.list())
      saved.at(frame, point) = filmed.at((4 * frame + 2) / 5 % filmed.frames(), point);
  }
  const Baked result = bake_bytes(pos_txt(saved), settings_with({"input.frames=:117"}));
  CHECK(note_of(result, "repeated_frames").count >= 22);
  CHECK(worst({2, 115}, [&, truth = generator::dance(4)](int frame) {
          return pose_error(result.takes.front().motion, truth, frame);
        }) < 0.03F);
  CHECK(note_of(bake_bytes(pos_txt(noisy(generator::dance(4)))), "repeated_frames").count == 0);
}

TEST_CASE("a cut to the opposite camera is a cut, and no exchange of sides") {
  Motion truth = generator::dance(6);
  const Quat half_turn = turn_about(Vec3::UnitY(), kPi);
  for (int frame = 60; frame < 120; ++frame) {
    truth.rotation(frame, Bone::Hips) = half_turn * truth.rotation(frame, Bone::Hips);
    truth.hips[frame] = half_turn * truth.hips[frame];
  }
  const Baked result = bake_bytes(pos_txt(noisy(truth)));
  CHECK(note_of(result, "cuts").frames == std::vector<Span>{{60, 61}, {120, 121}});
  CHECK(note_of(result, "exchanged_sides").count == 0);
  CHECK(worst({63, 117}, [&](int frame) { return pose_error(result.takes.front().motion, truth, frame); }) <
        0.04F);
}

TEST_CASE("one mistracked leg does not exchange the legs") {
  PointTracks tracks = noisy(animate(150, stand_still));
  for (int frame = 30; frame < 120; ++frame) {
    tracks.at(frame, Point::LeftKnee) += Vec3(0.02F, 0.15F, 0);
    tracks.at(frame, Point::LeftAnkle).y() += 0.2F;
  }
  CHECK(note_of(bake_array(tracks), "exchanged_sides").count == 0);
}

TEST_CASE("an arm that is seen far too short for a moment does not snap to meet its lengths") {
  const Motion truth =
      animate(120, [](Poser& pose) { stand_still(pose), pose.arm(Side::Left, 10, 80, 0, 30); });
  PointTracks tracks = track(truth);
  generator::add_video_faults(tracks, GENERATE(1U, 2U));
  for (int frame = 50; frame < 80; ++frame) {
    const float short_by = 0.85F * std::sin(kPi * static_cast<float>(frame - 50) / 30);
    for (const Point point : {Point::LeftElbow, Point::LeftWrist})
      tracks.at(frame, point).z() =
          mix(tracks.at(frame, point).z(), tracks.at(frame, Point::LeftShoulder).z(), short_by);
  }
  CHECK(measure_quality(baked(tracks), {}).snaps_per_minute == 0);
}

TEST_CASE("planting leaves straight knees straight") {
  PointTracks tracks = track(animate(150, [](Poser& pose) { pose.hang_arms(); }));
  generator::add_shake(tracks, 0.004F, 1);
  for (int frame = 0; frame < 150; ++frame) {
    for (const Point point : {Point::LeftKnee, Point::LeftAnkle})
      tracks.at(frame, point).y() += 0.012F * std::sin(0.1F * static_cast<float>(frame));
  }
  const Motion motion = bake_array(tracks).takes.front().motion;
  REQUIRE(motion.contacts.size() >= 2);
  for (const Bone knee : {Bone::LeftLowerLeg, Bone::RightLowerLeg})
    CHECK(worst(motion, [&](int frame) { return degrees(angle_of(motion.rotation(frame, knee))); }) < 10);
}

TEST_CASE("an unusable take says so, and a given layout is believed on unsteady bones") {
  PointTracks flying = noisy(generator::dance(4));
  for (int frame = 0; frame < 120; ++frame)
    flying.shift(frame, {0, 0.8F * square(std::sin(0.4F * static_cast<float>(frame))), 0});
  CHECK(note_of(bake_bytes(pos_txt(flying)), "off_the_floor").warning);

  PointTracks rubber = track(generator::dance(4));
  for (int frame = 0; frame < 120; ++frame) {
    for (std::vector<Vec3>& channel : rubber.position) {
      Vec3& point = channel[frame];
      point *= 1 + 0.35F * std::sin(0.2F * static_cast<float>(frame));
    }
  }
  CHECK_CONTAINS(error_of([&] { bake_array(rubber); }), "impossible bone lengths");
  CHECK(note_of(bake_array(rubber, settings_with({"input.layout=h36m-17"})), "no_body").warning);
  const Baked good = bake_bytes(pos_txt(noisy(generator::dance(4))));
  CHECK(note_of(good, "no_body").count + note_of(good, "off_the_floor").count == 0);
}

}  // namespace
}  // namespace posebake::test
