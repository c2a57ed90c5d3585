#include "posebake/preview/page.hpp"

#include <nlohmann/json.hpp>

#include "posebake/core/built_in.hpp"
#include "posebake/kinematics/forward.hpp"
#include "posebake/kinematics/point_tree.hpp"

namespace posebake {
namespace {

using nlohmann::json;

constexpr int kMostFrames = 20'000;
constexpr std::int16_t kUnseen = -32768;

/// "<" is escaped, so that no text can end the script element that holds it.
std::string script_text(const json& value) {
  std::string text;
  for (const char c : value.dump(-1, ' ', false, json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

template <class Number>
std::string base64(const std::vector<Number>& numbers) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()),
                               numbers.size() * sizeof(Number));
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte)
      bits = bits << 8U | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit <= group.size() ? kDigits[(bits >> (18 - 6 * digit)) & 63U] : '=';
  }
  return text;
}

int side_number(std::optional<Side> side) { return side ? index_of(*side) : 2; }

/// A stick figure: each frame's points in millimetres from `origin`, which keeps them within 16 bits.
struct Figure {
  void add(const Vec3& point, const Vec3& origin) {
    for (int axis = 0; axis < 3; ++axis)
      points.push_back(
          static_cast<std::int16_t>(nearest_int(std::clamp(1000 * (point - origin)[axis], -32e3F, 32e3F))));
  }
  void add_unseen() { points.insert(points.end(), 3, kUnseen); }
  json data() const { return {{"links", links}, {"points", base64(points)}}; }

  std::vector<std::array<int, 3>> links;  ///< From, to and side.
  std::vector<std::int16_t> points;
};

/// The joints, and then the tips, at the times of every `step`th frame of `main`.
Figure figure_of(const Motion& motion, const Motion& main, int step) {
  Figure figure;
  std::vector<Bone> tipped;
  for (const Bone bone : motion.skeleton.bones()) {
    if (bone != Bone::Hips)
      figure.links.push_back({index_of(parent_of(bone)), index_of(bone), side_number(side_of(bone))});
    if (next_of(bone) || (motion.skeleton.has_fingers && on(Side::Left, bone) == Bone::LeftHand)) continue;
    figure.links.push_back(
        {index_of(bone), motion.skeleton.bone_count() + size_of(tipped), side_number(side_of(bone))});
    tipped.push_back(bone);
  }
  for (int frame = 0; frame < main.frames(); frame += step) {
    const WorldPose pose =
        world_pose(motion, std::min(motion.frames() - 1, nearest_int(frame * motion.fps / main.fps)));
    for (const Bone bone : motion.skeleton.bones()) figure.add(pose.position[bone], main.hips[frame]);
    for (const Bone bone : tipped) figure.add(pose.end_of(motion.skeleton, bone), main.hips[frame]);
  }
  return figure;
}

Figure figure_of(const PointTracks& input, const Motion& main, int step) {
  Figure figure;
  for (const Link link : point_tree(input))
    figure.links.push_back(
        {input.column(link.parent), input.column(link.child), side_number(side_of(link.child))});
  for (int frame = 0; frame < main.frames(); frame += step) {
    const int row = frame - input.first_frame;
    for (const Point point : input.list()) {
      if (row >= 0 && row < input.frames() && input.confidence_at(row, point) > 0) {
        figure.add(input.at(row, point), main.hips[frame]);
      } else {
        figure.add_unseen();
      }
    }
  }
  return figure;
}

/// The largest value within each of the clip's frames, so that thinning hides no peak.
json plot_data(const Plot& plot, const Motion& motion, int step) {
  std::vector<float> values((motion.frames() + step - 1) / step, 0);
  for (int at = 0; at < size_of(plot.values); ++at) {
    float& value = values[std::min(size_of(values) - 1, nearest_int(at * motion.fps / plot.fps) / step)];
    value = std::max(value, plot.values[at]);
  }
  return {{"label", plot.label}, {"limit", plot.limit}, {"values", base64(values)}};
}

}  // namespace

std::string clip_data(const PageClip& clip) {
  const Motion& motion = *clip.motion;
  const int step = (motion.frames() + kMostFrames - 1) / kMostFrames;
  std::vector<float> hips;
  std::vector<std::uint8_t> contacts;
  const std::vector<bool> left = resting_frames(motion.contacts, Bone::LeftFoot, motion.frames());
  const std::vector<bool> right = resting_frames(motion.contacts, Bone::RightFoot, motion.frames());
  for (int frame = 0; frame < motion.frames(); frame += step) {
    hips.insert(hips.end(), motion.hips[frame].begin(), motion.hips[frame].end());
    contacts.insert(contacts.end(), {left[frame], right[frame]});
  }
  json data{{"fps", motion.fps},
            {"step", step},
            {"start", clip.start_frame / step},
            {"leg", motion.skeleton.leg_length()},
            {"hips", base64(hips)},
            {"contacts", base64(contacts)},
            {"ankles", {index_of(Bone::LeftFoot), index_of(Bone::RightFoot)}},
            {"figure", figure_of(motion, motion, step).data()},
            {"marks", json::array()},
            {"plots", json::array()}};
  if (clip.input != nullptr) data["overlay"] = figure_of(*clip.input, motion, step).data();
  if (clip.other != nullptr) data["overlay"] = figure_of(*clip.other, motion, step).data();
  data["overlayLabel"] = clip.other != nullptr ? "expected" : "input";
  for (const Note& note : clip.marks) {
    if (note.frames.empty() || total_length(note.frames) >= motion.frames()) continue;
    json spans = json::array();
    for (const Span span : note.frames)
      spans.push_back(
          {(span.begin + clip.mark_shift) / step, (span.end + clip.mark_shift + step - 1) / step});
    data["marks"].push_back({{"label", note.text}, {"spans", spans}});
  }
  for (const Plot& plot : clip.plots) data["plots"].push_back(plot_data(plot, motion, step));
  return data.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string page_html(const Page& page) {
  json rows = json::array();
  for (const PageRow& row : page.rows) {
    rows.push_back({{"cells", row.cells},
                    {"bad", row.is_bad},
                    {"remarks", row.remarks},
                    {"clip", row.clip.empty() ? json() : json::parse(row.clip)}});
  }
  std::string html;
  std::string script;
  for (const BuiltInFile& file : built_in_files("page"))
    (file.name.ends_with(".js") ? script : html) += file.text;
  // The data goes in last, so that nothing in it can be taken for a place to fill.
  const auto fill = [&](std::string_view place, const std::string& text) {
    html.replace(html.find(place), place.size(), text);
  };
  fill("/*SCRIPT*/", script);
  fill("/*DATA*/",
       script_text(
           {{"title", page.title}, {"summary", page.summary}, {"columns", page.columns}, {"rows", rows}}));
  return html;
}

}  // namespace posebake
