#include "generator/figure.hpp"
#include "posebake/edit/delay.hpp"
#include "posebake/edit/join.hpp"
#include "posebake/edit/loop.hpp"
#include "posebake/edit/travel.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/pipeline/adapt.hpp"
#include "posebake/pipeline/edits.hpp"
#include "posebake/posebake.hpp"
#include "support/motions.hpp"
#include "support/players.hpp"
#include "support/rigs.hpp"
#include "support/shell.hpp"

namespace posebake::test {
namespace {

/// The arms swing further as it goes on, so that no two strides are alike.
Motion stroll() {
  Motion motion = generator::walk({Vec3::Zero(), {0, 0, 3}});
  for (int frame = 0; frame < motion.frames(); ++frame) {
    motion.rotation(frame, Bone::LeftLowerArm) *=
        turn_about(Vec3::UnitY(), -0.002F * static_cast<float>(frame));
    motion.hips[frame].x() += 0.002F * std::sin(static_cast<float>(frame) / 4);
  }
  return motion;
}

/// The largest acceleration of a hand, a foot or the hips, in metres per frame squared.
float jolt(const Motion& motion, Span frames) {
  float most = 0;
  for (const Bone bone : {Bone::Hips, Bone::LeftHand, Bone::RightHand, Bone::LeftFoot, Bone::RightFoot}) {
    most = std::max(most, worst(frames, [&](int frame) {
                      return (position_of(motion, frame - 1, bone) - 2 * position_of(motion, frame, bone) +
                              position_of(motion, frame + 1, bone))
                          .norm();
                    }));
  }
  return most;
}

float slide(const Motion& motion) {
  REQUIRE(!motion.contacts.empty());
  float most = 0;
  for (const Contact& contact : motion.contacts) {
    most = std::max(most, worst(contact.frames, [&](int frame) {
                      return (position_of(motion, frame, contact.part) -
                              position_of(motion, contact.frames.begin, contact.part))
                          .norm();
                    }));
  }
  return most;
}

TEST_CASE("a delay holds the first pose or drops the start, and turns a loop round") {
  const Motion take = stroll();
  const auto after = [&](const char* seconds) {
    return read_back(written(take, "bvh", settings_with({"output.delay_s=" + std::string(seconds)})));
  };
  const Motion later = after("0.5");
  REQUIRE(later.frames() == take.frames() + 15);
  CHECK(worst(later, [&](int frame) {
          return (later.hips[frame] - take.hips[std::max(0, frame - 15)]).norm();
        }) < 1e-5F);
  const Motion sooner = after("-1");
  REQUIRE(sooner.frames() == take.frames() - 30);
  CHECK(worst(sooner, [&](int frame) { return (sooner.hips[frame] - take.hips[frame + 30]).norm(); }) <
        1e-5F);
  CHECK_CONTAINS(error_of([&] { after("-100"); }), "--delay -100 leaves nothing");

  Motion loop = take;
  make_loop(loop, find_loop({&take}));
  const Motion turned = delayed(loop, 0.2);
  REQUIRE(turned.frames() == loop.frames());
  CHECK(turned.loop_shift == loop.loop_shift);
  CHECK(angle_between(turned.local(6, Bone::LeftUpperLeg), loop.local(0, Bone::LeftUpperLeg)) < 1e-4F);
  CHECK((turned.hips.front() - loop.hips.front()).norm() < 0.1F);
}

TEST_CASE("a loop keeps a stride, closes in pose and speed, and keeps its feet planted") {
  const Motion take = stroll();
  const Span kept = find_loop({&take});
  Motion loop = take;
  make_loop(loop, kept);
  CHECK(std::ranges::count(loop.contacts, Bone::LeftFoot, &Contact::part) >= 1);
  CHECK(loop.loop_shift.value_or(Vec3::Zero()).z() > 0.4F);
  const Motion twice = retime(loop, Span{0, 2 * loop.frames()});
  CHECK(jolt(twice, {kept.length() - 3, kept.length() + 3}) < 1.2F * jolt(take, {1, take.frames() - 1}));
  CHECK(slide(twice) < 0.002F);
  CHECK((position_of(twice, kept.length(), Bone::LeftHand) -
         position_of(twice, kept.length() - 1, Bone::LeftHand))
            .norm() < 0.04F);
}

TEST_CASE("a dance on the spot ends where it began, also on a rig at another rate") {
  const Baked result = bake_bytes(sample("dance.txt"), settings_with({"loop.enabled=true"}));
  const Motion& loop = result.takes.front().motion;
  CHECK(note_of(result, "loop").frames.at(0).length() == loop.frames());
  CHECK(loop.frames() > 100);
  const Rig rig = avatar_from(glb_of(generator::with_figure(shaped_rig(0.8F), {.girth = 1.5F})));
  const Played played = play_with_assimp(
      written(loop, "glb", settings_with({"output.fps=24", "output.root_motion=true"}), rig), "glb", 1);
  CHECK(size_of(played) == nearest_int(loop.frames() * 0.8) + 1);
  for (const auto& [name, place] : played.front()) CHECK((played.back().at(name) - place).norm() < 0.001F);
  CHECK_CONTAINS(error_of([] {
                   bake_bytes(sample("dance.txt"), settings_with({"loop.enabled=true", "input.frames=0:3"}));
                 }),
                 "needs at least 6 frames");
}

TEST_CASE("a loop of a take that stands, walks and stands is of the walk, however long it stands") {
  const Motion walk = generator::walk({Vec3::Zero(), {0, 0, 3}});
  const int rest = GENERATE(10, 60, 900);
  PointTracks points = generator::track(retime(walk, Span{-rest, walk.frames() + rest}));
  generator::add_shake(points, 0.003F, 1);
  const Motion loop = baked(points, settings_with({"loop.enabled=true"}));
  const Motion twice = retime(loop, Span{0, 2 * loop.frames()});
  constexpr int kStep = 16;  // In frames. It is 0.4 m long.
  CHECK(worst({0, loop.frames()}, [&](int frame) {
          return 0.4F - (twice.hips[frame + kStep] - twice.hips[frame]).norm();
        }) < 0.1F);
}

TEST_CASE("a loop holds no frames from start_frame.txt, in the library either") {
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance.txt"));
  Pipeline looping;
  looping.set("loop.enabled", "true");
  const std::string expected = looping.encode(looping.run(scratch / "pos.txt"), "bvh");
  scratch.write("start_frame.txt", "300");
  CHECK((looping.encode(looping.run(scratch / "pos.txt"), "bvh") == expected));
  CHECK((looping.encode(looping.edit(Pipeline().run(scratch / "pos.txt")), "bvh") == expected));
}

TEST_CASE("a dance that wanders within one area loops back to where it began") {
  Motion dance = generator::dance(24);
  for (int frame = 0; frame < dance.frames(); ++frame)
    dance.hips[frame].x() += 0.0015F * static_cast<float>(frame);
  make_loop(dance, find_loop({&dance}));
  CHECK(dance.loop_shift == Vec3::Zero());
}

TEST_CASE("the root of a loop starts at the origin, wherever the loop was cut from") {
  Motion far = stroll();
  place(far, {{2, 0, -3}, 1});
  const Motion loop = bake(far, {}, settings_with({"loop.enabled=true"})).takes.front().motion;
  const std::optional<Rig> rig =
      GENERATE(std::optional<Rig>(), avatar_from(glb_of(generator::with_figure(shaped_rig(0.7F)))));
  const Played played =
      play_with_assimp(written(loop, "glb", settings_with({"output.root_motion=true"}), rig), "glb", 1);
  CHECK(played.front().at("root").norm() < 0.001F);
  CHECK(played.back().at("root").norm() > 0.4F);
}

TEST_CASE("a join reports the slide that converting its takes does") {
  const Scratch scratch;
  scratch.write("pos.txt", sample("dance.txt"));
  const Settings settings = settings_with({GENERATE("feet.enabled=true", "feet.enabled=false")});
  const Take alone = bake_bytes(sample("dance.txt"), settings, Detail::Quality).takes.front();
  const Take both =
      bake_joined({scratch / "pos.txt", scratch / "pos.txt"}, settings, Detail::Quality).takes.front();
  CHECK_NEAR(both.before.slide_cm_per_s.value_or(-1), alone.before.slide_cm_per_s.value_or(0), 1e-6);
  CHECK_NEAR(both.after.slide_cm_per_s.value_or(-1), alone.after.slide_cm_per_s.value_or(0), 0.3);
}

TEST_CASE("many takes join, each seam as well as the first") {
  const Joined joined = join(std::vector(40, stroll()));
  const int length = stroll().frames();
  REQUIRE(joined.pieces.back() == Span{39 * length, 40 * length});
  CHECK(slide(joined.motion) < slide(stroll()) + 0.001F);
  CHECK(jolt(joined.motion, {1, 40 * length - 1}) < 1.2F * jolt(joined.motion, {1, 2 * length - 1}));
}

TEST_CASE("two pieces of one dance join into it again, wherever the second lay") {
  const Motion dance = generator::dance();
  Motion second = retime(dance, Span{130, dance.frames()});
  place(second, {{3, 0, -2}, 2});
  const Motion joined = join({retime(dance, Span{0, 130}), second}).motion;
  REQUIRE(joined.frames() == dance.frames());
  CHECK(worst(dance, [&](int frame) {
          return pose_error(joined, dance, frame) + (joined.hips[frame] - dance.hips[frame]).norm();
        }) < 0.015F);
}

TEST_CASE("takes of other bodies, rates and stances join without a jump, and a foot steps") {
  const auto standing = [](float apart, double fps) {
    return generator::animate(
        nearest_int(fps),
        [&](Poser& pose) {
          stand_still(pose);
          pose.hips().y() -= 0.04F;
          for (const Side side : kSides) pose.stand(side, {apart * outwards(side), 0.075F, 0});
        },
        fps);
  };
  const Motion joined = join({standing(0.1F, 30), retarget(standing(0.22F, 60), shaped_rig(0.9F))}).motion;
  REQUIRE(joined.frames() == 60);
  CHECK(jolt(joined, {1, 59}) < 0.02F);
  CHECK(slide(joined) < 0.002F);
  CHECK(std::max(position_of(joined, 30, Bone::LeftFoot).y(), position_of(joined, 30, Bone::RightFoot).y()) >
        0.11F);
}

TEST_CASE("the root takes the path and the heading, and the hips keep the sway") {
  const Motion swaying = generator::animate(150, [](Poser& pose) {
    pose.hang_arms();
    pose.hips() += Vec3(pose.time, 0, 0.04F * std::sin(2 * kPi * pose.time));
    pose.turn(Bone::Hips, Vec3::UnitY(), 90);
  });
  const std::optional<Rig> rig =
      GENERATE(std::optional<Rig>(), avatar_from(glb_of(generator::with_figure(shaped_rig()))));
  for (const auto& [format, metres] : {std::pair{"glb", 1.0F}, {"fbx", 0.01F}}) {
    const Played played = play_with_assimp(
        written(swaying, format, settings_with({"output.root_motion=true"}), rig), format, metres);
    CHECK(worst_distance(played, rig ? retarget(swaying, *rig) : swaying) < 0.001F);
    CHECK(worst({30, 120}, [&](int frame) {
            return (played[frame].at("root") - Vec3(static_cast<float>(frame) / 30, 0, 0)).norm();
          }) < 0.006F);
  }
  CHECK_NEAR(smooth_path(swaying)[70].heading, kPi / 2, 0.001);
  Motion on_spot = swaying;
  remove_travel(on_spot, true);
  CHECK((on_spot.hips[67] - Vec3(0, swaying.hips[67].y(), 0.04F)).norm() < 0.005F);
}

TEST_CASE("the command line and the library turn and join alike") {
  const Scratch scratch;
  scratch.write("a.bvh", written(stroll(), "bvh"));
  scratch.output_of("posebake join a.bvh a.bvh --turn 90 --blend 0.3 -o both.bvh");
  Pipeline pipeline;
  const Clip one = pipeline.run(scratch / "a.bvh");
  const Clip both =
      pipeline.set("join.blend_s", "0.3").set("turn.angle_deg", "90").edit(pipeline.join({one, one}));
  CHECK(pipeline.encode(both, "bvh") == scratch.read("both.bvh"));
  CHECK_NEAR(both.pose(both.frame_count() - 1)[0].position_m[0], 6, 0.05);
  CHECK_CONTAINS(scratch.run("posebake join a.bvh -o c.bvh").err, "at least two takes");
  CHECK_CONTAINS(scratch.run("posebake join both.bvh a.bvh -o a.bvh").err, "is an input");
}

}  // namespace
}  // namespace posebake::test
