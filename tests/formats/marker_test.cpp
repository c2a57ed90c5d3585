#include "generator/markers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generator/hands.hpp"
#include "posebake/formats/c3d/reader.hpp"
#include "support/motions.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::c3d;
using generator::Markers;
using generator::plug_in_gait;

const Motion& marked_walk() {
  static const Motion motion = generator::walk({Vec3::Zero(), {0.5F, 0, 1.2F}});
  return motion;
}

std::string trc_of(const Markers& markers) {
  std::string text = fmt::format(
      "PathFileType\t4\t(X/Y/"
      "Z)\ta.trc\nDataRate\tCameraRate\tNumFrames\tUnits\n30\t30\t0\tmm\nFrame#\tTime\t{}\n\t\tX1\n",
      fmt::join(markers.labels, "\t\t\t"));
  for (int frame = 0; frame < markers.places.rows(); ++frame) {
    text += fmt::format("{}\t{}", frame + 1, frame / 30.0);
    for (const Vec3& place : markers.places.row(frame))
      text += fmt::format("\t{}\t{}\t{}", place.x(), place.y(), place.z());
    text += '\n';
  }
  return text;
}

TEST_CASE("a C3D of any processor gives the joints' centres, and names what it leaves out") {
  Markers markers = plug_in_gait(marked_walk());
  for (int frame = 20; frame < 23; ++frame) markers.places(frame, 2).setConstant(std::nanf(""));
  const Baked result = bake_bytes(c3d(markers, 30, {GENERATE(84, 85, 86), GENERATE(true, false)}));
  const Motion& motion = result.takes.front().motion;
  REQUIRE(motion.frames() == marked_walk().frames());
  CHECK(worst_pose_error(motion, marked_walk()) < 0.035F);
  CHECK_NEAR(motion.skeleton.leg_length(), marked_walk().skeleton.leg_length(), 0.015);
  CHECK(note_of(result, "markers").text == "joint centres from plug-in-gait markers");
  CHECK(note_of(result, "missing_points").frames == std::vector<Span>{{20, 23}});
  CHECK_CONTAINS(note_of(result, "left_out").text, "LKneeAngles");
}

TEST_CASE("OpenSim's and Qualisys' names for the same markers give the same motion") {
  const Markers gait = plug_in_gait(marked_walk());
  const std::map<std::string, std::vector<std::string>> sets{
      {"opensim",
       {"*.ASIS", "*.PSIS", "*.Knee.Lat", "*.Ankle.Lat", "*.Heel", "*.Toe.Tip", "*.Acromium", "*.Elbow",
        "*.Wrist.Lat", "*.Wrist.Med"}},
      {"qualisys",
       {"Q_Waist*Front", "Q_Waist*Back", "Q_*KneeOut", "Q_*AnkleOut", "Q_*HeelBack", "Q_*Forefoot2",
        "Q_*ShoulderTop", "Q_*ElbowOut", "Q_*WristIn", "Q_*WristOut"}}};
  for (const auto& [set, names] : sets) {
    Markers renamed = gait;
    for (std::size_t at = 0; at < gait.labels.size(); ++at) {
      const std::size_t site = at % (gait.labels.size() / 2);
      renamed.labels[at] = site < names.size() ? replaced(names[site], "*", gait.labels[at].substr(0, 1))
                                               : fmt::format("Q_{}", at);
    }
    const Baked result = bake_bytes(trc_of(renamed));
    CHECK_CONTAINS(note_of(result, "markers").text, set);
    CHECK(worst_pose_error(result.takes.front().motion, bake_bytes(trc_of(gait)).takes.front().motion) <
          0.003F);
  }
}

TEST_CASE("each subject of a C3D is a person, and a short file loses only its last frame") {
  Markers pair = plug_in_gait(marked_walk(), "A:");
  Markers other = plug_in_gait(marked_walk(), "B:");
  for (Vec3& place : other.places.cells()) place.x() += 1500;
  pair.places = generator::beside(pair.places, other.places);
  pair.labels.insert(pair.labels.end(), other.labels.begin(), other.labels.end());
  const std::string bytes = c3d(pair, 30);
  const Baked result = bake_bytes(bytes.substr(0, bytes.size() - 9), settings_with({"input.person=all"}));
  REQUIRE(result.takes.size() == 2);
  CHECK_NEAR((result.takes[0].motion.hips[5] - result.takes[1].motion.hips[5]).norm(), 1.5, 0.01);
  CHECK(result.source.frames == marked_walk().frames() - 1);
  CHECK(note_of(result, "cut_short").warning);
}

TEST_CASE("a subject's prefix is found beside a prop, and Davis's names are known") {
  Markers markers = plug_in_gait(marked_walk(), "Anna_");
  const Motion plain = read_back(trc_of(plug_in_gait(marked_walk())));
  markers.places = generator::beside(markers.places, Grid<Vec3>(markers.places.rows(), 2, Vec3(500, 0, 900)));
  markers.labels.insert(markers.labels.end(), {"Sword_Tip", "Sword_Hilt"});
  CHECK(worst_pose_error(read_back(trc_of(markers)), plain) < 0.001F);

  Markers davis = plug_in_gait(marked_walk());
  const std::array sites{"asis", "", "knee 1", "mall", "heel", "met", "should", "elbow", "wrist"};
  for (std::size_t at = 0; at < davis.labels.size(); ++at) {
    const std::size_t site = at % (davis.labels.size() / 2);
    davis.labels[at] = site < sites.size() && site != 1
                           ? fmt::format("{} {}", davis.labels[at][0], sites[site])
                           : fmt::format("bar {}", at);
  }
  davis.labels[1] = "sacrum";
  for (int frame = 0; frame < davis.places.rows(); ++frame)
    davis.places(frame, 1) =
        midpoint(davis.places(frame, 1), davis.places(frame, 1 + davis.places.columns() / 2));
  const Baked result = bake_bytes(trc_of(davis));
  CHECK_CONTAINS(note_of(result, "markers").text, "davis");
  CHECK(worst_pose_error(result.takes.front().motion, plain) < 0.05F);
}

TEST_CASE("a C3D goes on past the 65,535 frames that its header can count") {
  constexpr int kLong = 66'000;
  const Markers one = plug_in_gait(generator::animate(1, stand_still));
  const std::string first = c3d(one, 100, {84, false});
  constexpr std::size_t kData = 2560;
  std::string bytes = first.substr(0, kData).replace(8, 2, "\xFF\xFF");
  for (int frame = 0; frame < kLong; ++frame) bytes += first.substr(kData);
  Input input("long.c3d", bytes);
  Notes notes;
  CHECK(size_of(read_c3d(input, {}, notes).times) == kLong);
}

TEST_CASE("markers of an unknown set are refused as markers, with some of their names") {
  Markers markers = plug_in_gait(marked_walk());
  for (std::size_t at = 0; at < markers.labels.size(); ++at) markers.labels[at] = fmt::format("Dot{}", at);
  const std::string error = error_of([&] { bake_bytes(c3d(markers, 30)); });
  for (const char* part : {"markers", "Dot0"}) CHECK_CONTAINS(error, part);
}

TEST_CASE("markers on the legs alone still give a figure, with a warning") {
  Markers legs = plug_in_gait(marked_walk());
  for (std::size_t at = 0; at < legs.labels.size(); ++at) {
    if (at % 13 > 5) legs.labels[at] = fmt::format("*{}", at);
  }
  const Baked result = bake_bytes(c3d(legs, 30));
  CHECK(note_of(result, "no_shoulders").warning);
  CHECK(worst_error_deg(result.takes.front().motion, marked_walk(), Bone::LeftUpperLeg) < 12);
}

}  // namespace
}  // namespace posebake::test
