#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/joints/named_joints.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/formats/table/header_rows.hpp"
#include "posebake/formats/table/joint_rows.hpp"
#include "posebake/formats/table/reader.hpp"

namespace posebake {
namespace {

/// Titles and a header may take this many lines, and no row of one joint is longer than the second number.
constexpr std::size_t kSampledLines = 12;
constexpr std::size_t kLongestRow = 800;

struct Start {
  std::size_t lines_above = 0;
  char separator = ',';
  std::optional<JointColumns> columns;  ///< Nothing for named rows without a header.
};

/// Whether the rows' second cells count up while their first stays.
bool counts_joints(std::span<const std::string_view> lines, char separator) {
  Cells cells(separator);
  std::optional<std::pair<double, double>> before;
  for (const std::string_view line : lines) {
    const auto& row = cells.split(line);
    if (row.size() < 5 || row.size() > 7) return false;
    const std::pair now(parse_cell(row[0]).value_or(kNoTime), parse_cell(row[1]).value_or(kNoTime));
    if (before && now != std::pair(before->first, before->second + 1)) return false;
    before = now;
  }
  return lines.size() >= kSampledLines / 2;
}

std::optional<Start> find_start(std::string_view head) {
  const std::vector<std::string_view> lines = first_lines(head, kSampledLines);
  for (std::size_t at = 0; at < lines.size() && lines[at].size() < kLongestRow; ++at) {
    const char separator = separator_of(lines[at]);
    Cells cells(separator);
    const auto& row = cells.split(lines[at]);
    if (const auto named = named_row(row); named && is_joint_key(name_key(named->name)))
      return Start{at, separator};
    if (counts_joints(std::span(lines).subspan(at), separator))
      return Start{at, separator, JointColumns::numbered(row.size())};
    // Rows that say "pos" or "rot" have more cells than any header names.
    const bool has_kinds =
        at + 1 < lines.size() &&
        (lowercase(lines[at + 1]).find(fmt::format("{0}pos", separator)) != std::string::npos) &&
        named_row(Cells(separator).split(lines[at + 1]));
    if (auto columns = JointColumns::from_header(row); columns && !has_kinds)
      return Start{at + 1, separator, std::move(columns)};
  }
  return std::nullopt;
}

/// Gathers rows into frames.
class Gatherer {
 public:
  void add(const JointRow& row) {
    if (!bodies_.empty() && row.frame != frame_) finish_frame();
    const std::size_t joint = named_.column_of(row.name);
    if (const auto known = bodies_.find(row.body); known != bodies_.end() && row.position) {
      const std::vector<Vec3>& seen = known->second.sighting.position;
      if (joint < seen.size() && !seen[joint].isZero()) finish_frame();
    }
    frame_ = row.frame;
    if (bodies_.empty()) time_ = row.time;
    auto& [sighting, given] = bodies_[row.body];
    if (size_of(bodies_) > kMaxBodiesInFrame)
      fail("a frame has more bodies than the limit of {}", kMaxBodiesInFrame);
    ++given;
    sighting.position.resize(named_.size(), Vec3::Zero());
    sighting.confidence.resize(named_.size(), kNoNumber);
    if (row.position)
      std::tie(sighting.position[joint], sighting.confidence[joint]) =
          std::pair(*row.position, row.confidence);
    if (row.picture) {
      sighting.picture.resize(named_.size(), Vec3::Zero());
      sighting.picture[joint] = *row.picture;
    }
    if (row.turn) {
      sighting.orientation.resize(named_.size(), Quat(0, 0, 0, 0));
      sighting.orientation[joint] = *row.turn;
    }
  }

  void finish_frame() {
    dump.begin_frame(time_);
    for (auto& [id, body] : bodies_) {
      named_.complete(body.sighting, body.given);
      dump.add(id, body.sighting);
    }
    bodies_.clear();
  }

  Dump dump;

 private:
  struct Pending {
    Sighting sighting;
    std::size_t given = 0;
  };

  NamedJoints named_{dump};
  std::map<std::string, Pending> bodies_;
  std::string frame_;
  double time_ = kNoTime;
};

/// Where every joint's name is a number, puts them in that order. The numbers start at 0 or at 1.
void order_by_number(Dump& dump) {
  std::vector<int> columns;
  for (int column = 0; column < size_of(dump.joint_names); ++column) {
    const double number = parse_cell(dump.joint_names[column]).value_or(-1);
    if (!(number >= 0) || number != std::floor(number)) return;
    if (number >=
        static_cast<double>(std::min<std::size_t>(kMaxBones, kMaxJointsPerGiven * dump.joint_names.size())))
      fail("the joint number {} is too large for a file of {}", number,
           counted(size_of(dump.joint_names), "joint"));
    columns.resize(std::max(columns.size(), static_cast<std::size_t>(number) + 1), -1);
    columns[static_cast<std::size_t>(number)] = column;
  }
  if (columns.empty()) return;
  const auto is_layout = [](std::size_t count) {
    return std::ranges::any_of(built_in_layouts(),
                               [&](const Layout& layout) { return layout.joints.size() == count; });
  };
  if (columns[0] < 0 && std::ranges::count(columns, -1) == 1 && is_layout(columns.size() - 1))
    columns.erase(columns.begin());
  dump.pick_joints(columns);
  dump.joint_names.clear();
}

}  // namespace

bool is_joint_list(std::string_view head) { return !is_binary(head) && find_start(head).has_value(); }

Dump read_joint_list(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  const std::optional<Start> start = find_start(input.window());
  if (!start) fail("has no row with a joint's name or number and its position near its start");
  const std::optional<JointColumns>& columns = start->columns;
  Cells cells(start->separator);
  Gatherer gatherer;
  gatherer.dump.quaternion_order_known = columns && columns->names_quaternions();
  if (columns) {
    gatherer.dump.times_are_frames = columns->counts_frames();
    gatherer.dump.seconds_per_time = columns->seconds_per_time;
    note_left_out("column", columns->left_out, notes);
  }
  Lines lines(input);
  for (std::size_t skipped = 0; skipped < start->lines_above; ++skipped) lines.next();
  while (const auto line = lines.next()) {
    const auto& split_line = cells.split(*line);
    if (line->starts_with('#') || (gatherer.dump.joint_names.empty() && is_row_of_units(split_line)))
      continue;
    if (const auto row = blaming(
            lines.at(), [&] { return columns ? columns->read(split_line) : named_row(split_line); })) {
      if (!row->name.empty()) blaming(lines.at(), [&] { gatherer.add(*row); });
    } else if (!lines.was_ended()) {
      notes.push_back(warning("read", "cut_short",
                              fmt::format("line {} is cut short, and is left out", lines.at().line)));
    } else {
      fail_at(lines.at(), "expected a joint's name and its numbers, found {}", quote(*line));
    }
  }
  blaming(lines.at(), [&] { gatherer.finish_frame(); });
  order_by_number(gatherer.dump);
  return std::move(gatherer.dump);
}

}  // namespace posebake
