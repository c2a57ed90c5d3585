#include "posebake/pipeline/report.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

using generator::animate;

TEST_CASE("the tests' own measures fail on a motion of NaNs") {
  const Motion truth = animate(3, stand_still);
  Motion broken = truth;
  broken.rotation(1, Bone::LeftUpperLeg).coeffs().setConstant(std::nanf(""));
  CHECK(std::isnan(worst_pose_error(broken, truth)));
  CHECK(std::isnan(sole_height(broken, 1)));
  CHECK(!(worst_error_deg(broken, truth, Bone::LeftFoot) < 1));
  CHECK(!(largest_step_deg(broken, Bone::LeftFoot) < 1));
  CHECK(!is_finite(broken));
}

TEST_CASE("a pop that is spread over three frames is a whip, and a sudden bend is a snap") {
  const Motion motion = animate(61, [](Poser& pose) {
    pose.arm(Side::Left, 0, 0, 35 * static_cast<float>(std::clamp(pose.frame - 20, 0, 3)), 0);
    pose.arm(Side::Right, 0, 0, 0, pose.frame < 40 ? 10 : 80);
  });
  const Quality quality = measure_quality(motion, {});
  CHECK(quality.pops_per_minute == 0);
  CHECK_NEAR(quality.whips_per_minute.value(), 2 * 30, 3);  // Both bones of the arm, in two seconds.
  CHECK_NEAR(quality.snaps_per_minute.value(), 30, 1e-6);
}

TEST_CASE("slide counts where the input stands, whatever was planted") {
  PointTracks tracks = generator::track(generator::dance(6));
  generator::add_shake(tracks, 0.004F, 1);
  const auto slide = [&](const char* setting) {
    return bake_bytes(generator::pos_txt(tracks), settings_with({setting}), Detail::Quality)
        .takes.front()
        .after.slide_cm_per_s.value();
  };
  CHECK(slide("feet.tolerance=0.01") > 1.5);
  CHECK(slide("feet.enabled=false") > 1.5);
  CHECK(slide("feet.tolerance=1") < 1);
}

TEST_CASE("a figure that was not measured is null, and is named") {
  const Baked one_frame =
      bake_bytes(generator::pos_txt(generator::track(animate(1, stand_still))), {}, Detail::Quality);
  CHECK(!one_frame.takes.front().after.slide_cm_per_s);
  std::string json = info_json(one_frame);
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  CHECK_CONTAINS(json, R"({"version":2,)");
  CHECK_CONTAINS(json, R"("slide_cm_per_s":null)");
  CHECK_CONTAINS(
      json, R"("not_measured":["slide_cm_per_s","shake_mm_per_frame2","pops_per_minute","whips_per_minute")");
}

}  // namespace
}  // namespace posebake::test
