#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "generator/kinect.hpp"
#include "posebake/core/text.hpp"
#include "support/motions.hpp"
#include "support/shell.hpp"
#include "support/texts.hpp"

namespace posebake::test {
namespace {

using generator::KinectBody;
using generator::KinectFrame;
using generator::KinectTake;

const Motion& filmed_dance() {
  static const Motion motion = generator::dance(2);
  return motion;
}

/// `pattern` for each joint, with {x}, {y}, {z}, {qw}, {qx}, {qy}, {qz}, {level}, {name} and {index} filled
/// in.
std::string joints(const KinectBody& body, const std::string& pattern, const std::string& separator,
                   float unit = 1) {
  const auto& names =
      body.position.size() == 25 ? generator::kinect_v2_joint_names() : generator::azure_joint_names();
  std::vector<std::string> parts;
  for (std::size_t joint = 0; joint < body.position.size(); ++joint) {
    const Vec3 p = body.position[joint] * unit;
    const Quat q = body.orientation.empty() ? Quat(0, 0, 0, 0) : body.orientation[joint];
    using fmt::arg;
    parts.push_back(fmt::format(fmt::runtime(pattern), arg("x", p.x()), arg("y", p.y()), arg("z", p.z()),
                                arg("qw", q.w()), arg("qx", q.x()), arg("qy", q.y()), arg("qz", q.z()),
                                arg("level", body.level[joint]), arg("name", names[joint]),
                                arg("index", joint)));
  }
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string each_frame(const KinectTake& take,
                       const std::function<std::string(const KinectFrame&, const KinectBody&)>& text) {
  std::string all;
  for (const KinectFrame& frame : take) all += text(frame, frame.bodies[0]) + '\n';
  return all;
}

/// Reads as the dance, with the camera's view kept.
Baked check_reads(const std::string& text, const std::string& layout, const Settings& settings = {}) {
  Baked result = bake_bytes(text, settings);
  CHECK(result.source.layout == layout);
  CHECK(result.source.fps == 30);
  CHECK(worst_pose_error(result.takes.front().motion, filmed_dance()) < 0.025F);
  return result;
}

bool uses_orientations(const std::string& text) {
  try {
    return worst_pose_error(bake_bytes(text, settings_with({"orientations.only=true"})).takes.front().motion,
                            filmed_dance()) < 0.04F;
  } catch (const Error&) {
    return false;
  }
}

TEST_CASE("offline_processor JSON reads the same however it was saved") {
  const std::string text = generator::azure_json(generator::azure_take(filmed_dance()), true, "\n        ");
  const std::string expected = written(check_reads(text, "azure-32").takes.front().motion, "bvh");
  auto variants = saved_variants(text);
  variants["the old navel"] = replaced(text, "NAVEL", "NAVAL");
  variants["one line"] = replaced(text, "\n", "");
  variants["unknown keys"] =
      replaced(text, "\"num_bodies\"", R"("imu":{"acc":[NaN,-Infinity,"]}\""]},"num_bodies")");
  variants["confidences"] = replaced(text, "joint_confidence", "joint_confidences");
  variants["numbers as text"] = std::regex_replace(text, std::regex(R"(-?\d+\.\d+(e-?\d+)?)"), "\"$&\"");
  variants["a Japanese name"] = replaced(text, "generated", "踊り");
  CHECK_CONTAINS(error_of([&] { bake_bytes(replaced(text, "generated", "\x97\x78\x82\xE8")); }),
                 "is not UTF-8");
  variants["only frames"] = text.substr(0, text.find("\"joint_names\"")) + "\"a\":0}";
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK((written(bake_bytes(variant.second).takes.front().motion, "bvh") == expected));
  }
}

TEST_CASE("JSON that is cut short keeps its whole frames, and bad JSON names its line") {
  const std::string text = generator::azure_json(generator::azure_take(filmed_dance()));
  const Baked cut = bake_bytes(text.substr(0, text.find("\"frame_id\":40")));
  CHECK(cut.takes.front().motion.frames() == 40);
  CHECK(note_of(cut, "cut_short").warning);
  CHECK(error_of([&] {
          bake_bytes(replaced(text, "\"frame_id\":3,", "\"frame_id\":3 4,"));
        }).starts_with("take:8: is not valid JSON"));
  CHECK_CONTAINS(error_of([&] { bake_bytes(R"({"name": "my notes"})"); }), "holds no body with joints");
  CHECK_CONTAINS(error_of([&] { bake_bytes(std::string(100, '[')); }), "nested deeper");
}

TEST_CASE("pyKinectAzure's bodies, a JSON array a line, and the old 26 joints") {
  KinectTake take = generator::azure_take(filmed_dance());
  const std::string python = each_frame(take, [](const KinectFrame& frame, const KinectBody& body) -> std::string {
    if (frame.microseconds == 250'000 + 1'000'000) return "\"\"";
    return R"([{"id": 1, "skeleton": {"joints": [)" +
           joints(
               body,
               R"({{"position": {{"x": {x}, "y": {y}, "z": {z}, "v": [{x}, {y}, {z}]}}, "orientation": {{"w": {qw}, "x": {qx}, "y": {qy}, "z": {qz}, "v": [{qw}, {qx}, {qy}, {qz}]}}, "confidence_level": {level}}})",
               ", ") +
           "]}}]";
  });
  CHECK(note_of(check_reads(python, "azure-32"), "missing_frames").frames == std::vector<Span>{{30, 31}});
  CHECK(uses_orientations(python));

  const auto arrays = [&] {
    return each_frame(take, [](const KinectFrame&, const KinectBody& body) {
      return '[' + joints(body, "[{x},{y},{z},{qw},{qx},{qy},{qz}]", ",") + ']';
    });
  };
  check_reads(arrays(), "azure-32");
  for (KinectFrame& frame : take) {
    for (const int first : {15, 8}) {
      KinectBody& body = frame.bodies[0];
      body.position.erase(body.position.begin() + first, body.position.begin() + first + 3);
      body.orientation.erase(body.orientation.begin() + first, body.orientation.begin() + first + 3);
    }
  }
  CHECK_FALSE(check_reads(arrays(), "azure-26").takes.front().motion.skeleton.has_fingers);
}

TEST_CASE("Kinect v2's formats keep apart two ids that a double would merge") {
  const KinectTake take = generator::kinect_v2_take(filmed_dance());
  const auto both = [&](const std::function<std::string(const KinectFrame&, const KinectBody&)>& text,
                        const std::string& before = "") {
    return each_frame(take, [&](const KinectFrame& frame, KinectBody body) {
      body.id = "72057594037931101";
      const std::string first = text(frame, body);
      body.id = "72057594037931105";
      for (Vec3& point : body.position) point.x() += 1;
      return before + first + '\n' + text(frame, body);
    });
  };
  const std::string ntu =
      "60\n" + both(
                   [](const KinectFrame&, const KinectBody& body) {
                     return body.id + " 0 1 1 1 1 0 0.02 0.05 2\n25\n" +
                            joints(body, "{x} {y} {z} 277.4 191.8 1036.2 519.1 0 0 0 0 {level}", "\n");
                   },
                   "2\n");
  const std::string kinectron =
      '[' + both([](const KinectFrame& frame, const KinectBody& body) {
        return fmt::format(R"({{"tracked":true,"trackingId":"{}","joints":[{}],"record_timestamp":{}}},)",
                           body.id,
                           joints(body, R"({{"depthX":0.5,"cameraX":{x},"cameraY":{y},"cameraZ":{z}}})", ","),
                           frame.microseconds / 1000);
      }) +
      ']';
  const std::string sdk = both([](const KinectFrame&, const KinectBody& body) {
    return fmt::format(
        R"({{"IsTracked":true,"Joints":{{{}}},"Lean":{{"X":0,"Y":0}},"TrackingId":{}}})"
        "\n"
        R"({{"IsTracked":false,"TrackingId":0}})",
        joints(
            body,
            R"("{name}":{{"JointType":{index},"Position":{{"X":{x},"Y":{y},"Z":{z}}},"TrackingState":"Tracked"}})",
            ","),
        body.id);
  });
  for (const std::string& text : {ntu, kinectron, sdk}) {
    CAPTURE(text.substr(0, 40));
    const Baked result = check_reads(text, "kinect-v2", settings_with({"input.person=72057594037931105"}));
    CHECK(result.source.people.size() == 2);
    CHECK_NEAR(result.takes.front().motion.hips[0].x(), -1, 0.01);
  }
}

TEST_CASE("a table's joints and axes are recognised in any usual spelling") {
  const KinectTake take = generator::azure_take(filmed_dance());
  const auto table = [&](const std::string& first, const std::string& names, const std::string& cells,
                         const std::string& separator, float unit = 1) {
    return (first.empty() ? "" : first + separator) + joints(take[0].bodies[0], names, separator) + '\n' +
           each_frame(take, [&](const KinectFrame& frame, const KinectBody& body) {
             return (first.empty() ? "" : fmt::format("{}{}7{}", frame.microseconds, separator, separator)) +
                    joints(body, cells, separator, unit);
           });
  };
  check_reads(
      table("timestamp;body_idx", "{name} (c);{name} (x);{name} (y);{name} (z)", "{level};{x};{y};{z}", ";"),
      "azure-32");
  check_reads(table("", "{name}", "{x} {y} {z}", ",", 0.001F), "azure-32");
  check_reads(table("", "{name}", "\"({x}, {y}, {z})\"", ",", 0.1F), "azure-32");
  check_reads(table("", "z_{name}\tx_{name}\ty_{name}", "{z}\t{x}\t{y}", "\t"), "azure-32");
  check_reads(table("", "x{index},y{index},z{index}", "{x},{y},{z}", ","), "azure-32");
  const std::string turned = table("Time,Id",
                                   "K4ABT_JOINT_{name}.Position.X,K4ABT_JOINT_{name}.Position.Y,K4ABT_JOINT_{"
                                   "name}.Position.Z,{name}_qx,{name}_qy,{name}_qz,{name}_qw",
                                   "{x},{y},{z},{qx},{qy},{qz},{qw}", ",");
  CHECK(check_reads(turned, "azure-32").source.people.at(0).ids.at(0) == "7");
  CHECK(uses_orientations(turned));
  check_reads(
      each_frame(take,
                 [](const KinectFrame& frame, const KinectBody& body) {
                   return joints(
                       body,
                       fmt::format(
                           "{0} pos {{name}} {{x}} {{y}} {{z}}\n{0} rot {{name}} {{qw}} {{qx}} {{qy}} {{qz}}",
                           frame.microseconds),
                       "\n");
                 }),
      "azure-32");
}

TEST_CASE("a table without a header is recognised from its numbers, and says what was guessed") {
  const Baked ticks = check_reads(each_frame(generator::kinect_v2_take(filmed_dance()),
                                             [](const KinectFrame& frame, const KinectBody& body) {
                                               return fmt::format("{},{},", 10 * frame.microseconds,
                                                                  joints(body, "{x},{y},{z},{level}", ","));
                                             }),
                                  "kinect-v2");
  CHECK(note_of(ticks, "guessed_columns").text == "columns taken as 25 joints with times, confidences");
  CHECK(note_of(ticks, "guessed_space").text == "guessed unit m, +y up, right-handed");

  const std::string scalar_last =
      each_frame(generator::azure_take(filmed_dance()), [](const KinectFrame&, const KinectBody& body) {
        return joints(body, "{x} {y} {z} {qx} {qy} {qz} {qw}", " ");
      });
  check_reads(scalar_last, "azure-32");
  CHECK(uses_orientations(scalar_last));
}

TEST_CASE("unit, up axis and handedness come from the body, and flags override them") {
  const std::string text =
      each_frame(generator::azure_take(filmed_dance()), [](const KinectFrame&, KinectBody body) {
        for (Vec3& point : body.position) point.y() = -point.y();
        return joints(body, "{x},{y},{z}", ",", 0.1F);
      });
  CHECK(note_of(check_reads(text, "azure-32"), "guessed_space").text ==
        "guessed unit cm, +y up, left-handed");
  const Baked told =
      bake_bytes(text, settings_with({"input.unit=in", "input.up=y", "input.handedness=left"}));
  CHECK(note_of(told, "guessed_space").count == 0);
  CHECK_NEAR(told.takes.front().motion.skeleton.leg_length(), 0.82 * 2.54, 0.01);
}

TEST_CASE("a table reads the same however it was saved") {
  const KinectTake take = generator::kinect_v2_take(filmed_dance());
  const std::string header = "time," + joints(take[0].bodies[0], "{name}_x,{name}_y,{name}_z", ",") + '\n';
  const std::string text =
      header + each_frame(take, [](const KinectFrame& frame, const KinectBody& body) {
        return fmt::format("0 days 00:00:{:09.6f},{}", static_cast<double>(frame.microseconds) / 1e6,
                           joints(body, "{x:.5f},{y:.5f},{z:.5f}", ","));
      });
  const std::string expected = written(check_reads(text, "kinect-v2").takes.front().motion, "bvh");
  auto variants = saved_variants(text);
  variants["semicolons and decimal commas"] = replaced(replaced(text, ",", ";"), ".", ",");
  variants["tabs"] = replaced(text, ",", "\t");
  variants["quoted"] =
      '"' + replaced(replaced(replaced(text, ",", "\",\""), "\n", "\"\n\""), ".", ",") + "\"";
  variants["a CP932 title"] = "\x97\x78\x82\xE8,,\n,,\n" + text;
  variants["trailing separators"] = replaced(text, "\n", ",,\n");
  variants["a row of units"] =
      header + "[s]," + joints(take[0].bodies[0], "(m),m,M", ",") + text.substr(header.size() - 1);
  variants["padded"] = replaced(text, ",", " , ");
  variants["lower case"] = lowercase(text);
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK((written(bake_bytes(variant.second).takes.front().motion, "bvh") == expected));
  }
  CHECK(error_of([&] {
          bake_bytes(replaced(text, "00:00:01.250000,", "00:00:01.250000,x"));
        }).starts_with("take:32: \"x"));
  CHECK(error_of([&] { bake_bytes(replaced(text, "00:00:01.250000,", "00:00:01.250000,1,")); }) ==
        "take:32: expected 76 cells, found 77");
  CHECK(bake_bytes(text.substr(0, text.size() - 100)).takes.front().motion.frames() == 59);
}

TEST_CASE("one infinite confidence does not make all others zero") {
  std::string text =
      each_frame(generator::kinect_v2_take(filmed_dance()), [](const KinectFrame&, const KinectBody& body) {
        return joints(body, "{x:.5f},{y:.5f},{z:.5f},2", ",");
      });
  check_reads(text.replace(text.find(",2,"), 3, ",inf,"), "kinect-v2");
}

TEST_CASE("a user's layout describes anything else") {
  std::vector<std::string> listed;
  std::vector<Point> points = generator::pos_txt_points();
  std::ranges::reverse(points);
  listed.reserve(points.size());
  for (const Point point : points)
    listed.push_back(fmt::format(R"({{"name": "p{}", "point": "{}"}})", listed.size(), name_of(point)));
  const std::string layout =
      fmt::format(R"({{"version": 1, "name": "mine", "unit": "m", "up": "+y", "handedness": "right",
      "columns": {{"first": ["skip"], "each_joint": ["z", "skip", "y", "x"]}}, "joints": [{}]}})",
                  fmt::join(listed, ","));
  const PointTracks tracks = generator::track(filmed_dance(), points);
  std::string text;
  for (int frame = 0; frame < tracks.frames(); ++frame) {
    text += "take";
    for (const std::vector<Vec3>& channel : tracks.position) {
      const Vec3& p = channel[frame];
      text += fmt::format(",{},9,{},{}", p.z(), p.y(), p.x());
    }
    text += '\n';
  }
  const Scratch scratch;
  const Settings settings = settings_with({"input.layout=" + (scratch / "mine.json").string()});
  scratch.write("mine.json", layout);
  check_reads(text, "mine", settings);
  scratch.write("mine.json", replaced(layout, "RightWrist", "RightPaw"));
  CHECK_CONTAINS(error_of([&] { bake_bytes(text, settings); }),
                 "mine.json: joint 0: unknown point \"RightPaw\"");
}

}  // namespace
}  // namespace posebake::test
