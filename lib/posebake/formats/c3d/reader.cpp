#include "posebake/formats/c3d/reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/c3d/segments.hpp"
#include "posebake/formats/joints/named_joints.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {
namespace {

constexpr char kSignature = 0x50;
/// A subject with fewer points is a prop.
constexpr std::size_t kFewestPoints = 8;
/// The header's counts are 16 bits wide, and stop here.
constexpr double kFullWord = 65535;

struct Header {
  int points;
  std::size_t analogue_values;  ///< In each frame.
  double frames;
  float scale;  ///< Negative where the numbers are floats.
  std::size_t first_block;
  double fps;
  bool may_go_on;  ///< Its count has stopped at the limit, so only the end of the file tells.
};

Header read_header(C3dNumbers in, C3dParameters& parameters) {
  in.skip(2);
  Header header{in.word(), in.word()};
  const int first = in.word();
  const int last = in.word();
  header.frames = last - first + 1;
  in.skip(2);
  header.scale = in.real();
  header.first_block = in.word();
  in.skip(2);
  header.fps = in.real();
  const auto two_words = [&](const char* key) {
    const std::vector<double>& words = parameters[key].numbers;
    return words.size() == 2 ? words[0] + (kFullWord + 1) * words[1] : 0;
  };
  // Each writer has its own place for a count that the header cannot hold.
  double long_count = two_words("trial:actual_end_field") - two_words("trial:actual_start_field") + 1;
  for (const char* key : {"point:long_frames", "point:frames"}) {
    for (const double count : parameters[key].numbers) long_count = std::max(long_count, count);
  }
  if (last == kFullWord || long_count > kFullWord) header.frames = std::max(header.frames, long_count);
  header.may_go_on = last == kFullWord && header.frames <= kFullWord;
  if (header.points > kMaxBones) fail("has {} points; the limit is {}", header.points, kMaxBones);
  if (header.frames > kMaxFrames) fail("has {:.0f} frames; the limit is {}", header.frames, kMaxFrames);
  return header;
}

std::vector<std::string> labels_of(C3dParameters& parameters, int count) {
  std::vector<std::string> labels = parameters["point:labels"].texts;
  for (int part = 2; parameters.contains(fmt::format("point:labels{}", part)); ++part) {
    const std::vector<std::string>& more = parameters[fmt::format("point:labels{}", part)].texts;
    labels.insert(labels.end(), more.begin(), more.end());
  }
  labels.resize(count);
  return labels;
}

/// For each subject, pairs of a point of the file and its column in the dump.
using Subjects = std::map<std::string, std::vector<std::pair<int, std::size_t>>>;

Subjects subjects_of(C3dParameters& parameters, int count, NamedJoints& named, Notes& notes) {
  const std::vector<std::string> labels = labels_of(parameters, count);
  std::vector<std::string> derived;
  for (const char* kind : {"angles", "forces", "moments", "powers", "reactions", "scalars"}) {
    const std::vector<std::string>& names = parameters[std::string("point:") + kind].texts;
    derived.insert(derived.end(), names.begin(), names.end());
  }
  std::vector<std::string> left_out;
  Subjects subjects;
  for (int point = 0; point < count; ++point) {
    const std::string& label = labels[point];
    const std::size_t colon = label.rfind(':');
    if (std::ranges::count(derived, label) > 0) {
      left_out.push_back(label);
    } else {
      subjects[colon == std::string::npos || colon == 0 ? "1" : label.substr(0, colon)].emplace_back(
          point, named.column_of(label.empty() ? std::to_string(point) : label.substr(colon + 1)));
    }
  }
  note_left_out("derived point", left_out, notes);
  left_out.clear();
  for (const auto& [name, points] : subjects) {
    if (points.size() < kFewestPoints) left_out.push_back(name);
  }
  for (const std::string& name : left_out) subjects.erase(name);
  note_left_out("prop", left_out, notes);
  if (subjects.size() > kMaxBodiesInFrame)
    fail("has {} subjects; the limit is {}", subjects.size(), kMaxBodiesInFrame);
  return subjects;
}

/// Up to the end of the file, without the zeros that fill its last block.
double frames_held(C3dNumbers in, std::size_t frame_bytes) {
  const std::string_view data = in.take(in.left());
  std::size_t frames = data.size() / frame_bytes;
  while (frames > 0 && data.size() - (frames - 1) * frame_bytes < kC3dBlockBytes &&
         data.find_first_not_of('\0', (frames - 1) * frame_bytes) == std::string_view::npos)
    --frames;
  return static_cast<double>(frames);
}

void read_points(C3dNumbers in, const Header& header, C3dParameters& parameters, Dump& dump, Notes& notes) {
  if (header.first_block == 0) fail("has a C3D header that does not say where the frames are");
  NamedJoints named(dump);
  const Subjects subjects = subjects_of(parameters, header.points, named, notes);
  if (subjects.empty()) fail("holds only {}, too few for a body", counted(header.points, "marker"));
  if (!parameters["rotation:labels"].texts.empty())
    note_left_out("segment", parameters["rotation:labels"].texts, notes);

  const bool has_floats = header.scale < 0;
  const std::size_t number_bytes = has_floats ? 4 : 2;
  const auto number = [&] {
    return has_floats ? in.real() : header.scale * static_cast<float>(static_cast<std::int16_t>(in.word()));
  };
  in.skip((header.first_block - 1) * kC3dBlockBytes);
  std::vector<Vec3> points(header.points);
  const std::size_t frame_bytes = (4 * points.size() + header.analogue_values) * number_bytes;
  const double frames =
      header.may_go_on ? std::max(header.frames, frames_held(in, frame_bytes)) : header.frames;
  for (int frame = 0; frame < frames; ++frame) {
    if (in.left() < frame_bytes) {
      notes.push_back(fewer_c3d_frames(frames, frame));
      break;
    }
    for (Vec3& point : points) {
      for (float& part : point) part = number();
      if (number() < 0) point.setZero();  // A negative residual marks a point that was not seen.
    }
    in.skip(header.analogue_values * number_bytes);
    dump.begin_frame();
    for (const auto& [name, columns] : subjects) {
      Sighting sighting;
      named.complete(sighting, columns.size());
      for (const auto& [point, column] : columns) {
        if (!is_present(sighting.position[column])) sighting.position[column] = points[point];
      }
      dump.add(name, sighting);
    }
  }
}

}  // namespace

bool is_c3d(std::string_view head) {
  if (head.size() < kC3dBlockBytes || head[1] != kSignature || head[0] == 0) return false;
  const std::size_t at = (static_cast<std::uint8_t>(head[0]) - 1U) * kC3dBlockBytes + 3;
  return is_binary(head) && at < head.size() && head[at] >= static_cast<char>(C3dProcessor::Intel) &&
         head[at] <= static_cast<char>(C3dProcessor::Mips);
}

Dump read_c3d(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  constexpr std::size_t kMostHeadBytes =
      512 * kC3dBlockBytes;  // One byte finds the parameters, and one counts them.
  while (input.window().size() < kMostHeadBytes && input.extend()) continue;
  const std::string_view bytes = input.window();
  if (!is_c3d(bytes)) fail("has no C3D header");
  const std::size_t start = (static_cast<std::uint8_t>(bytes[0]) - 1U) * kC3dBlockBytes;
  const auto processor = static_cast<C3dProcessor>(bytes[start + 3]);
  C3dNumbers records(bytes.substr(0, start + 256 * kC3dBlockBytes), processor);
  records.skip(start + 4);
  C3dParameters parameters = read_c3d_parameters(records);
  const Header header = read_header(C3dNumbers(bytes, processor), parameters);
  const C3dNumbers in(input.rest(), processor);

  Dump dump;
  dump.fps = header.fps;
  if (const auto& units = parameters["point:units"].texts; !units.empty())
    dump.space.metres_per_unit = unit_named(units[0]);
  dump.may_hold_markers = true;
  if (header.points > 0) {
    read_points(in, header, parameters, dump, notes);
  } else if (!parameters["rotation:labels"].texts.empty()) {
    read_c3d_segments(in, header.frames, parameters, dump, notes);
  } else {
    fail("holds no points{}", header.analogue_values > 0 ? ", only analogue channels" : " and no other data");
  }
  if (header.analogue_values > 0) notes.push_back({"read", "left_out", "analogue channels left out"});
  return dump;
}

}  // namespace posebake
