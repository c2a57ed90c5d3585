#include "posebake/formats/yolo/reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/frame_folder.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

/// The class, and the box's centre, width and height.
constexpr int kYoloBoxNumbers = 5;
constexpr int kCocoKeypoints = 17;
/// The box's score and the track's id.
constexpr int kMostYoloExtras = 2;

/// One person leaves their own box only at a cut, and so far less often than once in this many frames.
constexpr int kFramesPerLeap = 10;

struct Detection {
  Eigen::AlignedBox2f box;
  Sighting sighting;
  std::string id;  ///< Empty unless it was tracked.
};

Detection detection_of(std::string_view line) {
  Cells cells(' ');
  std::vector<float> numbers;
  for (const std::string_view cell : cells.split(line))
    numbers.push_back(static_cast<float>(cell_number(cell)));
  const int count = size_of(numbers) - kYoloBoxNumbers;
  if (count < 2 * kCocoKeypoints)
    fail("expected a class, a box and {} keypoints, found {}", kCocoKeypoints,
         counted(size_of(numbers), "number"));
  // A model may be trained without the keypoints' scores.
  const int width = count <= 2 * kCocoKeypoints + kMostYoloExtras ? 2 : 3;
  const int keypoints = width == 2 ? kCocoKeypoints : count / 3;
  const Eigen::Vector2f centre(numbers[1], numbers[2]);
  const Eigen::Vector2f half(numbers[3] / 2, numbers[4] / 2);
  Detection detection{{centre - half, centre + half}};
  for (int keypoint = 0; keypoint < keypoints; ++keypoint) {
    const int at = kYoloBoxNumbers + keypoint * width;
    detection.sighting.position.emplace_back(numbers[at], numbers[at + 1], 0);
    if (width == 3) detection.sighting.confidence.push_back(numbers[at + 2]);
  }
  // Ids count from 1, and a score is less.
  if (count > keypoints * width && numbers.back() >= 1) detection.id = fmt::format("{}", numbers.back());
  return detection;
}

/// A table can have as many numbers in a row, but its first ones are no box around the others.
bool is_detection(std::string_view line) try {
  constexpr float kBoxMargin = 0.05F;  // Of the picture. A keypoint may lie just outside its box.
  if (!trimmed(line).starts_with("0 ")) return false;
  const Detection detection = detection_of(line);
  const Eigen::AlignedBox2f picture(Eigen::Vector2f::Constant(-kBoxMargin),
                                    Eigen::Vector2f::Constant(1 + kBoxMargin));
  const std::vector<Vec3>& keypoints = detection.sighting.position;
  const auto inside = std::ranges::count_if(keypoints, [&](const Vec3& keypoint) {
    return !is_present(keypoint) || detection.box.exteriorDistance(keypoint.head<2>()) < kBoxMargin;
  });
  return !detection.box.isEmpty() && picture.contains(detection.box) &&
         3 * inside >= 2L * size_of(keypoints) &&
         std::ranges::all_of(detection.sighting.confidence, [](float score) { return score >= 0; });
} catch (const Error&) {
  return false;
}

/// Nothing for a last line that a killed writer left unfinished.
std::optional<Detection> next_detection(std::string_view line, const Lines& lines, const Dump& dump) try {
  Detection detection = detection_of(line);
  if (!lines.was_ended() && size_of(detection.sighting.position) < dump.joint_count) return std::nullopt;
  return detection;
} catch (const Error& error) {
  if (lines.was_ended()) throw FileError(lines.at(), error.what());
  return std::nullopt;
}

bool add_yolo_frame(Input& file, double number, Dump& dump) {
  dump.begin_frame(number);
  std::vector<Sighting> untracked;
  Lines lines(file);
  while (const auto line = lines.next()) {
    std::optional<Detection> detection = next_detection(*line, lines, dump);
    if (!detection) return false;
    if (detection->id.empty()) {
      untracked.push_back(std::move(detection->sighting));
    } else {
      blaming(lines.at(), [&] { dump.add(detection->id, detection->sighting); });
    }
  }
  dump.add_anonymous(untracked);
  return true;
}

}  // namespace

bool is_yolo(std::string_view head) {
  constexpr std::size_t kTriedLines = 3;
  std::vector<std::string_view> lines = first_lines(head, kTriedLines);
  if (lines.size() > 1) lines.pop_back();  // It may be cut.
  return !lines.empty() && std::ranges::all_of(lines, is_detection);
}

Dump read_yolo(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Dump dump;
  if (input.is_folder()) {
    dump.times_are_frames = true;
    for_each_frame_file(input, notes,
                        [&](Input& file, double number) { return add_yolo_frame(file, number, dump); });
    return dump;
  }
  Lines lines(input);
  std::optional<Eigen::AlignedBox2f> last_box;
  int leaps = 0;
  while (const auto line = lines.next()) {
    const std::optional<Detection> detection = next_detection(*line, lines, dump);
    if (!detection) {
      notes.push_back(cut_short(lines.number()));
      break;
    }
    if (detection->id.empty() && last_box && !last_box->contains(detection->box.center())) ++leaps;
    last_box = detection->box;
    blaming(lines.at(), [&] {
      const std::string id = detection->id.empty() ? "1" : detection->id;
      dump.continue_frame(id, kNoTime);
      dump.add(id, detection->sighting);
    });
  }
  if (leaps > size_of(dump.times) / kFramesPerLeap)
    fail(
        "its lines are of several people, and nothing shows where a frame ends; give the folder that has a "
        "file for each frame");
  return dump;
}

}  // namespace posebake
