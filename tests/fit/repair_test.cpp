#include "posebake/pipeline/summary.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::animate;
using generator::pos_txt;
using generator::track;

TEST_CASE("missing frames keep their place on the timeline, and are reported") {
  const Motion truth = generator::dance(100 / 30.0);
  PointTracks tracks = track(truth);
  for (int frame = 0; frame < 60; frame = frame == 4 ? 50 : frame + 1) tracks.confidence.fill(frame, 0);
  const std::string text = pos_txt(tracks);
  const Baked result = bake_bytes(GENERATE(true, false) ? text : replaced(text, "nan", "0"));
  const Motion& motion = result.takes.front().motion;
  REQUIRE(motion.frames() == 100);
  CHECK(note_of(result, "missing_frames").frames == std::vector<Span>{{0, 5}, {50, 60}});
  CHECK(motion.hips[0].isApprox(motion.hips[5], 1e-3F));
  CHECK(worst({62, 100}, [&](int frame) { return pose_error(motion, truth, frame); }) < 0.02F);
  CHECK(largest_step_deg(motion, Bone::LeftUpperArm) < 15);
}

TEST_CASE("a missing wrist keeps its bone and turns with the body") {
  const Motion truth = animate(60, [](Poser& pose) {
    pose.turn(Bone::Hips, Vec3::UnitY(), 90 * pose.time).arm(Side::Left, 40, 0, 0, 70);
  });
  PointTracks tracks = track(truth);
  for (int frame = 5; frame < 55; ++frame) tracks.at(frame, Point::LeftWrist).setZero();
  const Baked result = bake_bytes(pos_txt(tracks), preset("raw"));
  CHECK(worst_pose_error(result.takes.front().motion, truth) < 0.001F);
  CHECK(note_of(result, "missing_points").count == 50);
}

TEST_CASE("a file of zeros is an error") {
  PointTracks tracks = track(animate(5, stand_still));
  generator::for_each_value(tracks.position, [&](Vec3& point) { point.setZero(); });
  CHECK_CONTAINS(error_of([&] { baked(tracks); }), "take: holds no body");
}

TEST_CASE("exchanged sides are put back") {
  const Motion truth = generator::dance(3);
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.004F, 1);
  const auto tops =
      GENERATE(std::vector{Point::LeftElbow}, std::vector{Point::LeftKnee}, std::vector{Point::LeftShoulder},
               std::vector{Point::LeftShoulder, Point::LeftHip});
  const std::vector<Span> spans{{20, 21}, {22, 23}, {24, 27}, {45, 80}};
  for (const Span span : spans) {
    for (const Point top : tops) generator::exchange_sides(tracks, span, top);
  }
  const Baked result = bake_bytes(pos_txt(tracks));
  CAPTURE(name_of(tops.front()), tops.size());
  CHECK(spans_text(note_of(result, "exchanged_sides").frames) == "20, 22, 24-26, 45-79");
  CHECK(worst_pose_error(result.takes.front().motion, truth) < 0.03F);
}

TEST_CASE("a spike goes, while a punch at 4 Hz keeps its reach and does not lag") {
  const Motion truth = animate(150, [](Poser& pose) {
    stand_still(pose);
    const float phase = std::clamp((pose.time - 3) * 4, -0.5F, 0.5F);
    const float out = square(std::cos(kPi * phase));
    pose.arm(Side::Left, 75, 0, 0, 30);
    pose.arm(Side::Right, 80, 85 * out, 0, 110 - 100 * out);
  });
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.01F, GENERATE(1U, 2U, 3U, 4U));
  tracks.at(40, Point::LeftWrist).x() += 0.3F;
  const Motion motion = baked(tracks);
  const auto reach = [](const Motion& of, int frame) {
    return position_of(of, frame, Bone::RightHand).z() - position_of(of, 60, Bone::RightHand).z();
  };
  CHECK(pose_error(motion, truth, 40) < 0.03F);
  CHECK(reach(motion, 90) > 0.95F * reach(truth, 90));
  CHECK_NEAR(reach(motion, 88), reach(motion, 92), 0.03);
}

TEST_CASE("a clean take is left alone") {
  const Baked result = bake_bytes(pos_txt(track(generator::dance())));
  for (const char* kind : {"smoothed", "outliers", "exchanged_sides", "cuts", "levelled", "joint_limits"}) {
    CAPTURE(kind);
    CHECK(note_of(result, kind).count == 0);
  }
}

TEST_CASE("a fast swing in a video that repeats every fifth picture has no stray points") {
  const int start = GENERATE(32, 33, 34, 35);
  const Motion swing = animate(120, [&](Poser& pose) {
    stand_still(pose);
    const int picture = pose.frame - pose.frame / 5;
    const float done = std::clamp(static_cast<float>(picture - start) / 14, 0.0F, 1.0F);
    pose.turn(Bone::RightUpperArm, Vec3::UnitZ(), -150 * square(std::sin(kPi * done)));
  });
  PointTracks tracks = track(swing);
  generator::add_shake(tracks, 0.01F, 1);
  CHECK(note_of(bake_bytes(pos_txt(tracks)), "outliers").count == 0);
}

TEST_CASE("the first and last frames are as good as the middle, even with a spike in them") {
  const Motion truth = generator::dance(6);
  PointTracks tracks = track(truth);
  generator::add_shake(tracks, 0.008F, GENERATE(1U, 2U));
  tracks.at(0, Point::LeftWrist).z() += 0.5F;
  tracks.at(179, Point::RightKnee).x() += 0.5F;
  const Motion motion = baked(tracks);
  CHECK(worst({0, 3}, [&](int frame) { return pose_error(motion, truth, frame); }) < 0.06F);
  CHECK(worst({177, 180}, [&](int frame) { return pose_error(motion, truth, frame); }) < 0.06F);
}

TEST_CASE("a cut is a short transition, or else sharp, and the frames around it are not smeared") {
  PointTracks tracks = track(generator::dance(4));
  generator::add_shake(tracks, 0.008F, 1);
  for (int frame = 60; frame < 120; ++frame) tracks.shift(frame, {1, 0.3F, 0});
  const Baked result = bake_bytes(pos_txt(tracks), settings_with({"cuts.blend_s=0"}));
  const Motion& sharp = result.takes.front().motion;
  CHECK(note_of(result, "cuts").frames == std::vector<Span>{{60, 61}});
  CHECK_NEAR(sharp.hips[60].x() - sharp.hips[59].x(), 1, 0.04);
  CHECK(worst(sharp, [&](int frame) { return sole_height(sharp, frame); }) < 0.02F);
  const Motion blended = baked(tracks);
  CHECK_NEAR(blended.hips[63].x() - blended.hips[56].x(), sharp.hips[63].x() - sharp.hips[56].x(), 1e-4);
  CHECK(worst({1, 120}, [&](int frame) { return (blended.hips[frame] - blended.hips[frame - 1]).norm(); }) <
        0.25F);

  generator::centre(tracks, Vec3::UnitZ());
  const Motion one_camera = baked(tracks);
  CHECK(ground_length(one_camera.hips[63] - one_camera.hips[56]) < 0.15F);
}

TEST_CASE("depth that contradicts a bone's length gives way, and the picture stays") {
  const Motion truth =
      animate(120, [](Poser& pose) { stand_still(pose), pose.arm(Side::Left, 60, 0, 0, 60); });
  PointTracks tracks = track(truth);
  generator::Random random(1);
  generator::for_each_value(tracks.position, [&](Vec3& point) {
    point += random.vector().cwiseProduct(Vec3(0.001F, 0.001F, 0.008F));
  });
  for (int frame = 40; frame < 80; ++frame)
    tracks.at(frame, Point::LeftWrist).z() += 0.08F * std::sin(kPi * static_cast<float>(frame - 40) / 40);
  const auto error = [&](const char* setting) {
    return pose_error(baked(tracks, settings_with({setting})), truth, 60);
  };
  CHECK(error("lengths.enabled=true") < 0.75F * error("lengths.enabled=false"));
}

TEST_CASE("any numbers at all give a finite motion, or an error if a corner of the trunk is never there") {
  generator::Random random(GENERATE(range(1U, 41U)));
  PointTracks tracks = track(generator::dance((1 + random.below(60)) / 30.0));
  const float scale = std::pow(10.0F, random.uniform(-4, 4));
  const float damage = random.uniform(0, 1);
  generator::for_each_value(tracks.position, [&](Vec3& point) {
    if (random.uniform(0, 1) > damage) return;
    point = random.below(3) == 0   ? Vec3::Zero()
            : random.below(2) == 0 ? Vec3::Ones()
                                   : Vec3(scale * random.vector());
  });
  const Settings settings = preset(GENERATE("auto", "raw", "classic"));
  const auto is_never_there = [&](Point point) {
    return spans_where(tracks.frames(), [&](int frame) { return tracks.at(frame, point) != Vec3::Zero(); })
        .empty();
  };
  if (std::ranges::any_of(kTrunkCorners, is_never_there)) {
    CHECK_CONTAINS(error_of([&] { baked(tracks, settings); }), "is missing in every frame");
    return;
  }
  const Motion motion = baked(tracks, settings);
  CHECK(is_finite(motion));
  CHECK(motion.frames() == tracks.frames());
}

TEST_CASE("with gaps off, a missing wrist holds its place even after a stray point is replaced") {
  PointTracks tracks = generator::track(generator::dance(4));
  for (int frame = 40; frame < 60; ++frame) tracks.confidence_at(frame, Point::LeftWrist) = 0;
  const Settings holding = settings_with({"gaps.enabled=false"});
  const Vec3 held = position_of(baked(tracks, holding), 55, Bone::LeftHand);
  REQUIRE((position_of(baked(tracks), 55, Bone::LeftHand) - held).norm() > 0.03F);
  tracks.at(100, Point::RightWrist).x() += 0.4F;
  CHECK((position_of(baked(tracks, holding), 55, Bone::LeftHand) - held).norm() < 0.005F);
}

}  // namespace
}  // namespace posebake::test
