#include "posebake/formats/bvh/document.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/joints/dump.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

class BvhParser {
 public:
  BvhParser(Input& input, Notes& notes) : lines_(input), notes_(notes) {}

  BvhDocument parse() {
    while (lowercase(word()) != "hierarchy") {
      if (ended_) fail_at(lines_.at(), "has no HIERARCHY");
    }
    read_hierarchy();
    if (!ended_) read_motion();
    bridge_gaps();
    return std::move(result_);
  }

 private:
  /// The next word, from whichever line; empty at the end of the file.
  std::string_view word() {
    while ((rest_ = trimmed(rest_)).empty()) {
      const auto line = lines_.next();
      ended_ = !line;
      if (ended_) return {};
      rest_ = *line;
    }
    const auto ends_word = [](char c) { return is_space(c) || c == '{' || c == '}'; };
    const std::string_view found =
        rest_.substr(0, std::max<std::size_t>(1, std::ranges::find_if(rest_, ends_word) - rest_.begin()));
    rest_.remove_prefix(found.size());
    return found;
  }

  double number(std::string_view text) const {
    const std::optional<double> value = parse_cell(text);
    if (!value || !(std::abs(*value) < kMaxCoordinate))
      fail_at(lines_.at(), "expected a number, found {}", text.empty() ? "the end of the file" : quote(text));
    return *value;
  }

  /// A name may hold spaces: it runs to the end of the line, or to a brace.
  void add_joint(int parent) {
    const std::string_view name = rest_.substr(0, rest_.find('{'));
    rest_.remove_prefix(name.size());
    if (size_of(nodes()) == kMaxBones)
      fail_at(lines_.at(), "there are more joints than the limit of {}", kMaxBones);
    nodes().push_back({.name = blaming(lines_.at(), [&] { return checked_name(trimmed(name)); }),
                       .parent = parent,
                       .position = parent == kNoNode ? Vec3::Zero() : nodes()[parent].position});
  }

  void read_channels(RigNode& node) {
    const double count = number(word());
    if (count < 0 || count > 9 || &node != &nodes().back())
      fail_at(lines_.at(), "a joint has up to 9 CHANNELS, before its children");
    for (int channel = 0; channel < count; ++channel) {
      const std::string name = lowercase(word());
      constexpr std::array<std::string_view, 9> kNames{"xposition", "yposition", "zposition",
                                                       "xrotation", "yrotation", "zrotation",
                                                       "xscale",    "yscale",    "zscale"};
      const auto found = std::ranges::find(kNames, name);
      if (found == kNames.end()) fail_at(lines_.at(), "{} is not a channel", quote(name));
      node.channels.push_back(static_cast<std::uint8_t>(found - kNames.begin()));
      ++columns_;
    }
  }

  void read_hierarchy() {
    std::vector<int> open;
    bool in_end_site = false;
    for (std::string key = lowercase(word()); key != "motion" && !ended_; key = lowercase(word())) {
      if (key == "root" ? open.empty() : key == "joint" && !open.empty() && !in_end_site) {
        add_joint(open.empty() ? kNoNode : open.back());
        open.push_back(size_of(nodes()) - 1);
      } else if (key == "end" && !open.empty()) {
        word();
        in_end_site = true;
      } else if (key == "offset" && !open.empty()) {
        Vec3 offset;
        for (int axis = 0; axis < 3; ++axis) offset[axis] = static_cast<float>(number(word()));
        RigNode& node = nodes()[open.back()];
        (in_end_site ? node.tip.emplace(node.position) : node.position) += offset;
      } else if (key == "channels" && !open.empty()) {
        read_channels(nodes()[open.back()]);
      } else if (key == "}" && !open.empty()) {
        if (!std::exchange(in_end_site, false)) open.pop_back();
      } else if (key != "{") {
        fail_at(lines_.at(), "unexpected {} in the HIERARCHY", quote(key));
      }
    }
    if (!open.empty() || nodes().empty()) fail_at(lines_.at(), "is truncated: its HIERARCHY does not end");
  }

  /// The number after the colon of the next line.
  double labelled(std::string_view label) {
    const std::string_view line = trimmed(lines_.next().value_or(""));
    if (!lowercase(line).starts_with(lowercase(label))) fail_at(lines_.at(), "expected \"{}:\"", label);
    return number(trimmed(line.substr(line.find(':') + 1)));
  }

  void read_motion() {
    const double promised = labelled("Frames");
    const double frame_time = labelled("Frame Time");
    if (frame_time < 1 / kMaxFps || frame_time > 1 / kMinFps)
      fail_at(lines_.at(), "a Frame Time of {} is out of range", frame_time);
    // Writers round the time, so 0.0333333 is 30 fps and 0.0083 is 120.
    const double fps = 1 / frame_time;
    const double whole = std::round(fps);
    const bool television = std::abs(fps * 1.001 / whole - 1) < 2e-5;
    result_.fps = television                                             ? whole / 1.001
                  : whole > 0 && std::abs(1 / whole - frame_time) < 4e-5 ? whole
                                                                         : fps;

    result_.values = Grid<float>(columns_);
    Cells cells(' ');
    std::vector<float> row;
    while (const auto line = lines_.next()) {
      const auto& words = cells.split(*line);
      if (size_of(words) != columns_) {
        const Location at = lines_.at();
        const int found = size_of(words);
        if (found > columns_ || lines_.next()) fail_at(at, "expected {} numbers, found {}", columns_, found);
        notes_.push_back(cut_short(at.line));
        return;
      }
      if (result_.values.rows() == kMaxFrames)
        fail_at(lines_.at(), "there are more frames than the limit of {}", kMaxFrames);
      row.clear();
      for (const std::string_view text : words)
        row.push_back(std::isnan(parse_number(text).value_or(0)) ? kNoNumber
                                                                 : static_cast<float>(number(text)));
      result_.values.append(row);
    }
    if (result_.values.rows() != promised) {
      notes_.push_back(
          warning("read", "frame_count",
                  fmt::format("it says {} frames, and holds {}", promised, result_.values.rows())));
    }
  }

  /// A channel goes evenly from the number before a NaN to the one after, and an angle the short way round.
  void bridge_gaps() {
    Grid<float>& values = result_.values;
    if (std::ranges::none_of(values.cells(), [](float value) { return std::isnan(value); })) return;
    std::vector<Span> bridged;
    int column = 0;
    for (const RigNode& node : nodes()) {
      for (const int channel : node.channels) {
        for (const Span gap :
             spans_where(values.rows(), [&](int row) { return std::isnan(values(row, column)); })) {
          if (gap.length() == values.rows())
            fail("a channel of {} is not a number in any frame", quote(node.name));
          const float before = values(gap.begin > 0 ? gap.begin - 1 : gap.end, column);
          float change = (gap.end < values.rows() ? values(gap.end, column) : before) - before;
          if (channel >= 3 && channel < 6) change = std::remainder(change, 360.0F);
          for (int row = gap.begin; row < gap.end; ++row)
            values(row, column) = before + change * static_cast<float>(row - gap.begin + 1) /
                                               static_cast<float>(gap.length() + 1);
          bridged.push_back(gap);
        }
        ++column;
      }
    }
    notes_.push_back(bridged_frames(merged(std::move(bridged))));
  }

  std::vector<RigNode>& nodes() { return result_.rig.nodes; }

  Lines lines_;
  Notes& notes_;
  std::string_view rest_;
  bool ended_ = false;
  int columns_ = 0;
  BvhDocument result_;
};

}  // namespace

BvhDocument parse_bvh(Input& input, Notes& notes) { return BvhParser(input, notes).parse(); }

}  // namespace posebake
