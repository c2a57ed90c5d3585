#include "posebake/formats/poses/csv.hpp"

#include <charconv>
#include <map>

#include "posebake/core/limits.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/decimal.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/poses/arrays.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/kinematics/forward.hpp"

namespace posebake {
namespace {

/// An expression's name comes from an input. After this word, no spreadsheet takes it for a formula or a
/// date.
constexpr std::string_view kFaceColumn = "face_";
constexpr std::string_view kRestHipsColumn = "rest_hips";
/// A title may stand above the header.
constexpr std::size_t kMostPoseTitleLines = 3;

std::vector<std::string> place_columns(std::string_view name) {
  return {fmt::format("{}_x", name), fmt::format("{}_y", name), fmt::format("{}_z", name)};
}

std::vector<std::string> turn_columns(std::string_view name) {
  return {fmt::format("{}_qx", name), fmt::format("{}_qy", name), fmt::format("{}_qz", name),
          fmt::format("{}_qw", name)};
}

std::vector<std::string> end_columns(Bone bone) { return place_columns(name_of(bone) + "_End"); }

/// Quotes would not do: a spreadsheet that splits at semicolons ignores those in the middle of a line.
std::string face_column(std::string_view name) {
  std::string column(kFaceColumn);
  for (const char c : is_utf8(name) ? std::string(name) : printable(name)) {
    const bool could_end_cell = static_cast<unsigned char>(c) <= ' ' || c == '\x7F' ||
                                std::string_view("%,;|\"'").find(c) != std::string_view::npos;
    column += could_end_cell ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return column;
}

std::string expression_of_column(std::string_view column) {
  std::string name;
  for (std::size_t at = kFaceColumn.size(); at < column.size(); ++at) {
    const char* digits = column.data() + at + 1;
    unsigned code = 0;
    const bool is_escape = column[at] == '%' && at + 2 < column.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += is_escape ? static_cast<char>(code) : column[at];
    at += is_escape ? 2 : 0;
  }
  return checked_name(name);
}

std::string pose_header(const Motion& motion) {
  std::string line = "frame,time,fps";
  const auto add = [&](const std::vector<std::string>& names) {
    line.append(",").append(joined(names, ","));
  };
  for (const Bone bone : motion.skeleton.bones()) {
    add(place_columns(name_of(bone)));
    add(turn_columns(name_of(bone)));
    if (!next_of(bone)) add(end_columns(bone));
  }
  for (const std::string& name : motion.expression_names) add({face_column(name)});
  if (!motion.gaze.empty()) add(turn_columns("gaze"));
  add(place_columns(kRestHipsColumn));
  // Without the mark, Excel reads a CSV in the system's code page.
  const bool is_ascii = std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; });
  return (is_ascii ? "" : "\xEF\xBB\xBF") + line + '\n';
}

void append_pose_cells(std::string& line, const float* numbers, std::size_t count) {
  std::array<char, kDecimalBytes + 1> cell{','};
  for (const float number : std::span(numbers, count))
    line.append(cell.data(), put_decimal<6>(cell.data() + 1, number));
}

bool is_pose_header(std::string_view line) {
  return line.find("Hips_qw") != std::string_view::npos &&
         line.find(kRestHipsColumn) != std::string_view::npos;
}

/// Reads the rows below one header.
class PoseRows {
 public:
  PoseRows(const std::vector<std::string_view>& header, Notes& notes) {
    std::vector<std::string> bone_names;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const std::string_view name = header[column];
      if (name.empty()) continue;
      width_ = column + 1;
      if (name.starts_with(kFaceColumn)) {
        if (size_of(face_) == kMaxBones) fail("has more expressions than the limit of {}", kMaxBones);
        header_.expression_names.push_back(expression_of_column(name));
        face_.push_back(column);
        continue;
      }
      if (!unused_.emplace(name, column).second) fail("has the column {} twice", quote(name));
      if (name.ends_with("_qw") && bone_named(name.substr(0, name.size() - 3)))
        bone_names.emplace_back(name.substr(0, name.size() - 3));
    }
    arrays_.bones = bones_of_poses(bone_names);
    header_.skeleton.has_fingers = size_of(arrays_.bones) == kBoneCount;
    find_columns();
    std::vector<std::string> others;
    others.reserve(unused_.size());
    for (const auto& [name, column] : unused_) others.push_back(name);
    note_left_out("column", others, notes);
  }

  std::size_t width() const { return width_; }

  void add(const std::vector<std::string_view>& cells) {
    const bool fits = cells.size() >= width_ &&
                      std::ranges::all_of(std::span(cells).subspan(width_), &std::string_view::empty);
    if (!fits) fail("has {} cells, and the header has {}", cells.size(), width_);
    if (frames_ == kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
    const double frame = cell_number(cells[clock_[0]]);
    const double fps = cell_number(cells[clock_[1]]);
    if (!is_rate(fps)) fail("fps must be from {} to {}, not {}", kMinFps, kMaxFps, quote(cells[clock_[1]]));
    if (frames_ > 0 && frame != last_frame_ + 1) fail("frame {} follows frame {}", frame, last_frame_);
    if (frames_ > 0 && fps != header_.fps) fail("fps changes from {} to {}", header_.fps, fps);
    last_frame_ = frame;
    header_.fps = fps;
    append(cells, places_, arrays_.positions);
    append(cells, turns_, arrays_.rotations);
    append(cells, face_, arrays_.expressions);
    append(cells, gaze_, arrays_.gaze);
    if (frames_++ == 0) measure_skeleton(cells);
  }

  MotionFile finish(Notes& notes) const { return motion_of_poses(header_, arrays_, notes); }

 private:
  using Indices = std::vector<std::size_t>;

  void find(const std::vector<std::string>& names, Indices& columns) {
    for (const std::string& name : names) {
      const auto found = unused_.extract(name);
      if (found.empty()) fail("lacks the column {}", name);
      columns.push_back(found.mapped());
    }
  }

  void find_columns() {
    find({"frame", "fps"}, clock_);
    unused_.erase("time");
    find(place_columns(kRestHipsColumn), rest_);
    for (const Bone bone : arrays_.bones) {
      find(place_columns(name_of(bone)), places_);
      find(turn_columns(name_of(bone)), turns_);
    }
    for (const Bone bone : header_.skeleton.bones()) {
      if (!next_of(bone)) find(end_columns(bone), rest_);
    }
    if (unused_.contains("gaze_qw")) find(turn_columns("gaze"), gaze_);
  }

  static void append(const std::vector<std::string_view>& cells, const Indices& columns,
                     std::vector<float>& numbers) {
    for (const std::size_t column : columns) {
      const std::optional<double> number = parse_cell(cells[column]);
      const bool is_usable = number && std::abs(*number) <= kMaxCoordinate;
      if (!is_usable) fail("column {}: {} is not a usable number", column + 1, quote(cells[column]));
      numbers.push_back(static_cast<float>(*number));
    }
  }

  /// The bones keep their lengths, so the first row gives them.
  void measure_skeleton(const std::vector<std::string_view>& cells) {
    std::vector<float> rest;
    append(cells, rest_, rest);
    WorldPose pose;
    for (std::size_t column = 0; column < arrays_.bones.size(); ++column) {
      pose.position[arrays_.bones[column]] = Vec3(&arrays_.positions[3 * column]);
      pose.rotation[arrays_.bones[column]] = Quat(&arrays_.rotations[4 * column]).normalized();
    }
    Skeleton& skeleton = header_.skeleton;
    skeleton.offset[Bone::Hips] = Vec3(rest.data());
    std::size_t ends = 0;
    for (const Bone bone : skeleton.bones().subspan(1)) {
      const Bone parent = parent_of(bone);
      skeleton.offset[bone] =
          pose.rotation[parent].conjugate() * (pose.position[bone] - pose.position[parent]);
      pose.rotation[bone] = pose.rotation[parent] * pose.rotation[bone];
      if (!next_of(bone))
        skeleton.tip[bone] =
            pose.rotation[bone].conjugate() * (Vec3(&rest[3 * ++ends]) - pose.position[bone]);
    }
  }

  std::map<std::string, std::size_t> unused_;
  std::size_t width_ = 0;
  Indices clock_;  ///< The frame and the rate.
  Indices rest_;   ///< The hips at rest, and then the bones' ends.
  Indices places_;
  Indices turns_;
  Indices face_;
  Indices gaze_;
  MotionHeader header_;
  PoseArrays arrays_;
  int frames_ = 0;
  double last_frame_ = 0;
};

}  // namespace

void write_pose_csv(const WriteJob& job) {
  const Motion& motion = job.motion;
  const Skeleton& skeleton = motion.skeleton;
  job.out.write(pose_header(motion));
  const std::vector<float> rotations = flat_rotations(motion);
  const std::vector<float> gaze = flat_gaze(motion);
  const float* turn = rotations.data();
  for (int frame = 0; frame < motion.frames(); ++frame) {
    report_progress("write", static_cast<double>(frame) / motion.frames());
    std::string line = fmt::format("{},{:.6f},{}", frame, frame / motion.fps, motion.fps);
    const WorldPose pose = world_pose(motion, frame);
    for (const Bone bone : skeleton.bones()) {
      append_pose_cells(line, pose.position[bone].data(), 3);
      append_pose_cells(line, std::exchange(turn, turn + 4), 4);
      if (!next_of(bone)) append_pose_cells(line, pose.end_of(skeleton, bone).data(), 3);
    }
    for (const std::vector<float>& channel : motion.expression) append_pose_cells(line, &channel[frame], 1);
    if (!gaze.empty()) append_pose_cells(line, &gaze[std::size_t{4} * frame], 4);
    append_pose_cells(line, skeleton.offset[Bone::Hips].data(), 3);
    job.out.write(line += '\n');
  }
}

bool is_pose_csv(std::string_view head) {
  return !is_binary(head) && std::ranges::any_of(first_lines(head, kMostPoseTitleLines + 1), is_pose_header);
}

MotionFile read_pose_csv(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Lines lines(input);
  std::optional<std::string_view> line = lines.next();
  while (line && !is_pose_header(*line)) line = lines.next();
  if (!line) fail("has no header with the columns Hips_qw and {}_y", kRestHipsColumn);
  Cells cells(separator_of(*line));
  PoseRows rows = blaming(lines.at(), [&] { return PoseRows(cells.split(*line), notes); });
  while ((line = lines.next())) {
    const std::vector<std::string_view>& row = cells.split(*line);
    if (!lines.was_ended() && (row.size() < rows.width() || row[rows.width() - 1].empty())) {
      notes.push_back(warning("read", "cut_short", "the last row is cut short, and is left out"));
    } else {
      blaming(lines.at(), [&] { rows.add(row); });
    }
  }
  return rows.finish(notes);
}

}  // namespace posebake
