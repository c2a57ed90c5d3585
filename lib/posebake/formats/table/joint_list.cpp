#include <map>

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/names.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/formats/table/reader.hpp"

namespace posebake {
namespace {

/// One row: what stands before the joint's name, the name, and the numbers after it.
struct Entry {
  std::string frame;  ///< The cells that say which frame and body it is, joined.
  double time = kNoTime;
  std::string name;
  bool is_turn = false;
  std::vector<float> numbers;
};

std::optional<Entry> entry_of(const std::vector<std::string_view>& row) {
  Entry entry;
  for (const std::string_view cell : row) {
    const std::string word = lowercase(cell);
    const std::optional<double> number = entry.name.empty() ? parse_time(cell) : parse_cell(cell);
    if (word == "pos" || word == "position" || word == "rot" || word == "orientation") {
      entry.is_turn = word[0] != 'p';
    } else if (!number) {
      if (!entry.name.empty()) return std::nullopt;
      entry.name = cell;
    } else if (!entry.name.empty()) {
      entry.numbers.push_back(static_cast<float>(*number));
    } else {
      if (entry.frame.empty()) entry.time = *number;
      entry.frame.append(cell).append(" ");
    }
  }
  if (row.back().empty() && entry.numbers.size() > 3 && !entry.is_turn)
    entry.numbers.pop_back();  // A trailing separator.
  return entry.numbers.size() < (entry.is_turn ? 4U : 3U) ? std::nullopt : std::optional(entry);
}

/// The first line that is a known joint's row.
std::optional<std::string_view> first_entry(std::string_view head) {
  for (const std::string_view line : first_lines(head, 12)) {
    const auto entry = line.size() < 400 ? entry_of(Cells(separator_of(line)).split(line)) : std::nullopt;
    if (entry && is_joint_key(name_key(entry->name))) return line;
  }
  return std::nullopt;
}

/// Gathers entries into frames. The first frame decides which joints there are.
class Gatherer {
 public:
  void add(const Entry& entry) {
    const auto known = joints_.find(entry.name);
    const bool repeats =
        known != joints_.end() && !entry.is_turn && !sighting_.position[known->second].isZero();
    if (!joints_.empty() && (entry.frame != frame_ || repeats)) finish_frame();
    frame_ = entry.frame;
    time_ = entry.time;
    if (known == joints_.end()) {
      if (!dump.times.empty()) fail("the joint {} is not in the first frame", quote(entry.name));
      if (size_of(joints_) == kMaxBones) fail("there are more joints than the limit of {}", kMaxBones);
      joints_.emplace(entry.name, joints_.size());
      dump.joint_names.push_back(entry.name);
      resize();
    }
    const std::size_t joint = joints_.at(entry.name);
    const std::vector<float>& n = entry.numbers;
    if (!entry.is_turn) sighting_.position[joint] = {n[0], n[1], n[2]};
    if (!entry.is_turn && n.size() % 4 == 0) sighting_.confidence[joint] = n.back();
    if (const std::size_t at = entry.is_turn ? 0 : 3; n.size() >= at + 4) {
      sighting_.orientation.resize(joints_.size(), Quat(0, 0, 0, 0));
      sighting_.orientation[joint] = {n[at], n[at + 1], n[at + 2], n[at + 3]};
    }
  }

  void finish_frame() {
    dump.begin_frame(time_);
    dump.add("1", sighting_);
    sighting_.clear();
    resize();
  }

  Dump dump;

 private:
  void resize() {
    sighting_.position.resize(joints_.size(), Vec3::Zero());
    sighting_.confidence.resize(joints_.size(), kNoNumber);
  }

  std::map<std::string, std::size_t> joints_;
  Sighting sighting_;
  std::string frame_;
  double time_ = kNoTime;
};

}  // namespace

bool is_joint_list(std::string_view head) { return !is_binary(head) && first_entry(head).has_value(); }

Dump read_joint_list(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  const auto first = first_entry(input.window());
  if (!first) fail("has no row with a joint's name and its position near its start");
  Cells cells(separator_of(*first));
  Gatherer gatherer;
  gatherer.dump.quaternion_order_known = false;
  Lines lines(input);
  while (const auto line = lines.next()) {
    if (const auto entry = entry_of(cells.split(*line))) {
      blaming(lines.at(), [&] { gatherer.add(*entry); });
    } else if (!lines.was_ended()) {
      notes.push_back(warning("read", "cut_short",
                              fmt::format("line {} is cut short, and is left out", lines.at().line)));
    } else if (!gatherer.dump.joint_names.empty()) {
      fail_at(lines.at(), "expected a joint's name and its numbers, found {}", quote(*line));
    }
  }
  gatherer.finish_frame();
  return std::move(gatherer.dump);
}

}  // namespace posebake
