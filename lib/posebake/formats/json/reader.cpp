#include "posebake/formats/json/reader.hpp"

#include <map>

#include "posebake/core/text.hpp"
#include "posebake/formats/frame_folder.hpp"
#include "posebake/formats/joints/named_joints.hpp"
#include "posebake/formats/json/body.hpp"
#include "posebake/formats/json/keys.hpp"
#include "posebake/formats/json/records.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

using enum JsonKey;

class Reader {
 public:
  void read_record(JsonValue record) {
    if (record.is_object()) return read_object(record);
    dump.begin_frame(file_number_);
    if (JsonValue first; record.is_array() && record.at(0).get(first) == simdjson::SUCCESS) {
      add_bodies(record, !is_joint(first) && !first.is_null());
    }
  }

  /// The one value of a folder's file. Its name gives the frame's number.
  void read_frame(JsonValue value, double number) {
    file_number_ = number;
    dump.times_are_frames = !has_clock_;
    has_known_key |= value.is_array() && simdjson::dom::array(value).size() == 0;  // Nobody was seen.
    // A frame that lists its bodies may be alone in a list.
    if (JsonValue only; value.is_array() && simdjson::dom::array(value).size() == 1 &&
                        value.at(0).get(only) == simdjson::SUCCESS && only.is_object())
      value = only;
    read_record(value);
  }

  /// Adds the frames that were given as bodies, each with the name of its picture.
  void add_pictures() {
    for (auto& [number, bodies] : pictures_) {
      dump.begin_frame(number);
      try {
        for (const auto& [id, sighting] : bodies) keep(id, sighting);
        finish_frame();
      } catch (const Error& error) {
        fail("picture {}: {}", number, error.what());
      }
      bodies.clear();
    }
  }

  void read_metadata(JsonValue object) {
    for (const auto [name, item] : simdjson::dom::object(object)) {
      if (json_key(name) == Fps) dump.fps = number_of(item);
      read_size(json_key(name), item);
      if (json_key(name) != JointNames || !item.is_array() || named_.size() > 0) continue;
      dump.joint_names.clear();
      for (const JsonValue joint : simdjson::dom::array(item)) {
        if (joint.is_string()) dump.joint_names.emplace_back(std::string_view(joint));
      }
    }
  }

  Dump dump;
  bool has_known_key = false;
  bool is_zed = false;

 private:
  void read_size(JsonKey key, JsonValue item) {
    if (key == Width || key == Height)
      (key == Width ? dump.picture_width : dump.picture_height) = static_cast<float>(number_of(item));
  }

  void read_object(JsonValue record) {
    double time = kNoTime;
    double number = kNoTime;
    std::optional<JsonValue> bodies;
    std::optional<double> picture;
    bool is_header = false;
    for (const auto [name, item] : simdjson::dom::object(record)) {
      const JsonKey key = json_key(name);
      is_zed |= key == ZedBodies;
      has_known_key |= is_zed || key == Bodies || key == Tracked || key == Joints || key == WorldJoints;
      is_header |= key == Fps || key == JointNames;
      read_size(key, item);
      if (key == Bodies || key == ZedBodies) bodies = item;
      if (key == FrameNumber) number = number_of(item);
      if (key == Picture)
        picture = item.is_string() ? number_in_name(std::string_view(item)) : number_of(item);
      if (key < Time || key > Microseconds) continue;
      time = item.is_string() ? parse_time(std::string_view(item)).value_or(kNoTime) : number_of(item);
      dump.seconds_per_time = key == Time ? 0 : key == Milliseconds ? 1e-3 : 1e-6;
      has_clock_ = true;
    }
    if (is_header) read_metadata(record);
    const bool is_file = !std::isnan(file_number_);
    if (!has_clock_) time = is_file ? file_number_ : number;
    dump.times_are_frames = !has_clock_;
    if (bodies) {
      dump.begin_frame(time);
      if (bodies->is_array()) add_bodies(*bodies, true);
      return;
    }
    // The record is one body. Kinectron stamps those of one frame up to a few milliseconds apart.
    body_.read(record);
    if (body_.sighting.position.empty() && is_header) return;
    if (picture && std::isfinite(*picture) && std::isnan(time) && body_.names.empty() && body_.people == 1)
      return keep_for_picture(*picture);
    if (body_.id.empty() || is_file) {
      dump.begin_frame(time);
    } else if (!body_.sighting.position.empty() || !std::isnan(time) || dump.times.empty()) {
      dump.continue_frame(body_.id, time, dump.seconds_per_time > 0 ? 0.005 / dump.seconds_per_time : 0);
    }
    keep_people(record);
    finish_frame();
  }

  /// AlphaPose lists bodies, and those of a folder of pictures in any order.
  void keep_for_picture(double number) {
    auto& bodies = pictures_[number];
    if (!body_.sighting.position.empty()) bodies.emplace_back(body_.id, body_.sighting);
    if (size_of(bodies) > kMaxBodiesInFrame)
      fail("a frame has more bodies than the limit of {}", kMaxBodiesInFrame);
    if (size_of(pictures_) > kMaxFrames) fail("there are more frames than the limit of {}", kMaxFrames);
  }

  /// Keeps the body that was read from `value`, and any others that it lists.
  void keep_people(JsonValue value) {
    keep_body();
    if (body_.people > kMaxBodiesInFrame)
      fail("a frame has more bodies than the limit of {}", kMaxBodiesInFrame);
    for (int person = 1; person < body_.people; ++person) {
      body_.read(value, person);
      body_.id.clear();
      keep_body();
    }
  }

  void add_bodies(JsonValue value, bool is_list) {
    if (!is_list) {
      body_.read(value);
      keep_body();
    } else {
      for (const JsonValue item : simdjson::dom::array(value)) {
        body_.read(item);
        keep_people(item);
      }
    }
    finish_frame();
  }

  void keep_body() {
    if (body_.sighting.position.empty()) return;
    if (!body_.names.empty()) order_by_name();
    keep(body_.id, body_.sighting);
  }

  void keep(const std::string& id, const Sighting& sighting) {
    if (id.empty()) {
      anonymous_.push_back(sighting);
    } else {
      dump.add(id, sighting);
    }
  }

  void order_by_name() {
    if (named_.size() > 0 && std::ranges::equal(dump.joint_names, body_.names)) return;
    std::vector<std::size_t> columns;
    columns.reserve(body_.names.size());
    for (const std::string_view name : body_.names) columns.push_back(named_.column_of(name));
    const Sighting given = body_.sighting;
    Sighting& ordered = body_.sighting;
    std::ranges::fill(ordered.position, Vec3::Zero());
    std::ranges::fill(ordered.orientation, Quat(0, 0, 0, 0));
    std::ranges::fill(ordered.picture, Vec3::Zero());
    named_.complete(ordered, columns.size());
    for (std::size_t joint = 0; joint < columns.size(); ++joint) {
      ordered.position[columns[joint]] = given.position[joint];
      if (!given.confidence.empty()) ordered.confidence[columns[joint]] = given.confidence[joint];
      if (!given.picture.empty()) ordered.picture[columns[joint]] = given.picture[joint];
      if (!given.orientation.empty()) ordered.orientation[columns[joint]] = given.orientation[joint];
    }
  }

  void finish_frame() {
    for (Sighting& sighting : anonymous_) {
      // A later body of this frame may have named more joints.
      if (sighting.position.size() < named_.size()) named_.complete(sighting, sighting.position.size());
    }
    if (!anonymous_.empty()) dump.add_anonymous(anonymous_);
    anonymous_.clear();
  }

  NamedJoints named_{dump};
  JsonBody body_;
  std::vector<Sighting> anonymous_;
  std::map<double, std::vector<std::pair<std::string, Sighting>>> pictures_;
  double file_number_ = kNoTime;  ///< Of the folder's file that is being read.
  bool has_clock_ = false;
};

void read_json_file(Input& input, Reader& reader, Notes& notes) {
  JsonRecords records(input);
  JsonParser parser;
  std::string text;
  while (records.next(text)) blaming(records.at(), [&] { reader.read_record(parser.parse(text)); });
  reader.add_pictures();
  if (records.was_cut_short()) {
    if (reader.dump.times.empty()) fail_at(records.at(), "is truncated: it ends within its first frame");
    notes.push_back(warning("read", "cut_short",
                            fmt::format("the JSON is cut short; its {} kept",
                                        counted(size_of(reader.dump.times), "whole frame") +
                                            (reader.dump.times.size() == 1 ? " is" : " are"))));
  }
  text = records.metadata();
  reader.read_metadata(parser.parse(text));
}

void read_json_folder(const Input& folder, Reader& reader, Notes& notes) {
  JsonParser parser;
  for_each_frame_file(folder, notes, [&](Input& file, double number) {
    std::optional<std::string> text = JsonRecords::only_value(file);
    if (text) reader.read_frame(parser.parse(*text), number);
    return text.has_value();
  });
}

}  // namespace

bool is_json(std::string_view head) {
  head = trimmed(head);
  if (head.starts_with("\"\"\n") || head.starts_with("\"\"\r") || head.starts_with("null"))
    return true;  // Nobody yet.
  if (!head.starts_with('{') && !head.starts_with('[')) return false;
  // A table's first cell may be "[x y z]".
  const std::string_view inner = trimmed(head.substr(1));
  return inner.empty() || std::string_view("{}[]\"n").find(inner.front()) != std::string_view::npos;
}

bool json_is_cut_short(Input& input) try {
  JsonRecords records(input);
  for (std::string record; records.next(record);) continue;
  return records.was_cut_short();
} catch (const Error&) {
  return false;  // Any text may start with a bracket.
}

Dump read_json(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Reader reader;
  reader.dump.quaternion_order_known = false;
  input.is_folder() ? read_json_folder(input, reader, notes) : read_json_file(input, reader, notes);
  if (reader.dump.bodies.empty() && !reader.has_known_key) fail("is JSON, but holds no body with joints");
  const std::string zed = fmt::format("zed-{}", reader.dump.joint_count);
  if (reader.is_zed && std::ranges::count(built_in_layouts(), zed, &Layout::name) > 0)
    reader.dump.layout = zed;
  return std::move(reader.dump);
}

}  // namespace posebake
