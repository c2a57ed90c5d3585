#include "posebake/pipeline/advice.hpp"

#include <fmt/format.h>

#include "generator/kinect.hpp"
#include "posebake/pipeline/take_show.hpp"
#include "support/motions.hpp"

namespace posebake::test {
namespace {

Show show_from(const std::string& bytes, const Settings& settings = {}) {
  Baked baked = bake_bytes(bytes, settings, Detail::Quality);
  return show_of(baked, settings, {});
}

TEST_CASE("advice is for one part in the frames of its own repair, and never for the whole body") {
  Note note{"outliers", "outliers", "", 0, {{10, 14}, {20, 21}, {30, 80}, {90, 91}}};
  note.spots = {{Point::LeftElbow, {10, 12}},
                {Point::LeftWrist, {11, 13}},
                {Point::RightAnkle, {12, 14}},
                {Point::LeftHip, {20, 21}},
                {Point::RightWrist, {30, 80}}};
  const auto advice = [&] {
    std::vector<std::string> all;
    for (const Repair& repair : repairs_of(note, 30))
      all.push_back(fmt::format("{}@{}:{}", repair.part, repair.numbers.begin, repair.numbers.end - 1));
    std::ranges::sort(all);
    return all;
  };
  CHECK(advice() ==
        std::vector<std::string>{"@20:20", "@30:79", "@90:90", "left-arm@10:12", "right-leg@12:13"});
  note.kind = "exchanged_sides";
  CHECK(advice() == std::vector<std::string>{"@10:13", "@20:20", "@30:79", "@90:90"});
}

TEST_CASE("all advice on a noisy take is taken by --distrust, and leaves the rest of the take alone") {
  PointTracks points = generator::track(generator::dance(6));
  generator::add_sensor_faults(points, 2);
  points.at(75, Point::LeftWrist).y() += 0.6F;
  const std::string take = generator::pos_txt(points);
  const Figure figure = show_from(take).figures.front();
  CHECK(figure.distrust == "--distrust ");
  int offers = 0;
  for (const Mark& mark : figure.marks) {
    CHECK(mark.label.find("planted") == std::string::npos);
    for (const Repair& repair : mark.repairs) {
      if (repair.part.empty()) continue;
      ++offers;
      const Motion mended =
          read_back(take, settings_with({fmt::format("input.distrust={}@{}:{}", repair.part,
                                                     repair.numbers.begin, repair.numbers.end - 1)}));
      CHECK(worst_pose_error(mended, figure.motion) < 0.06F);
    }
  }
  CHECK(offers > 0);
}

TEST_CASE("advice names its person where there are several, and is not given for a motion file") {
  generator::KinectTake pair = generator::azure_take(generator::dance(2));
  for (generator::KinectFrame& frame : pair) {
    generator::KinectBody other = frame.bodies.front();
    other.id = "72057594037931105";
    for (Vec3& point : other.position) point.x() += 1500;
    frame.bodies.push_back(other);
  }
  const std::string take = generator::azure_json(pair);
  CHECK(show_from(take, settings_with({"input.person=all"})).figures.back().distrust == "--distrust 1105:");
  const Baked mended =
      bake_bytes(take, settings_with({"input.person=all", "input.distrust=1105:left-arm@20:24"}));
  const auto bridges = [](const Take& one) {
    return std::ranges::count(one.notes, "missing_points", &Note::kind);
  };
  CHECK(bridges(mended.takes.front()) == 0);
  CHECK(bridges(mended.takes.back()) == 1);
  CHECK_CONTAINS(error_of([&] { bake_bytes(take, settings_with({"input.distrust=7:legs"})); }),
                 "there is 1, 1105");
  CHECK_CONTAINS(error_of([&] { bake_bytes(take, settings_with({"input.distrust=all@0:99"})); }),
                 "leaves nobody");

  CHECK(show_from(written(generator::dance(1), "bvh")).figures.front().distrust.empty());
  const Source hostile{.people = {{{{"$(x)"}, "$(x)"}}, {{{"2"}, "2"}}}, .takes_distrust = true};
  CHECK(distrust_option(hostile, "$(x)").empty());
}

}  // namespace
}  // namespace posebake::test
