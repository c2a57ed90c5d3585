#include "posebake/formats/json/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/json/body.hpp"
#include "posebake/formats/json/keys.hpp"
#include "posebake/formats/json/records.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

using enum JsonKey;

class Reader {
 public:
  /// Valid until the next call.
  JsonValue parse(std::string& text) {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    JsonValue value;
    simdjson::error_code failure = parser_.parse(text.data(), text.size(), false).get(value);
    if (failure == simdjson::UTF8_ERROR) failure = parser_.parse(decoded(text)).get(value);
    if (failure != simdjson::SUCCESS) fail("is not valid JSON: {}", simdjson::error_message(failure));
    return value;
  }

  void read_record(JsonValue record) {
    if (record.is_object()) return read_object(record);
    dump.begin_frame();
    if (JsonValue first; record.is_array() && record.at(0).get(first) == simdjson::SUCCESS) {
      add_bodies(record, !is_joint(first) && !first.is_null());
    }
  }

  void read_metadata(JsonValue object) {
    for (const auto [name, item] : simdjson::dom::object(object)) {
      if (json_key(name) == Fps) dump.fps = number_of(item);
      if (json_key(name) != JointNames || !item.is_array()) continue;
      dump.joint_names.clear();
      for (const JsonValue joint : simdjson::dom::array(item)) {
        if (joint.is_string()) dump.joint_names.emplace_back(std::string_view(joint));
      }
    }
  }

  Dump dump;
  bool has_known_key = false;

 private:
  void read_object(JsonValue record) {
    double time = kNoTime;
    double number = kNoTime;
    std::optional<JsonValue> bodies;
    bool is_header = false;
    for (const auto [name, item] : simdjson::dom::object(record)) {
      const JsonKey key = json_key(name);
      has_known_key |= key == Bodies || key == Tracked || key == Joints || key == WorldJoints;
      is_header |= key == Fps || key == JointNames;
      if (key == Bodies) bodies = item;
      if (key == FrameNumber) number = number_of(item);
      if (key < Time || key > Microseconds) continue;
      time = item.is_string() ? parse_time(std::string_view(item)).value_or(kNoTime) : number_of(item);
      dump.seconds_per_time = key == Time ? 0 : key == Milliseconds ? 1e-3 : 1e-6;
      has_clock_ = true;
    }
    if (is_header) read_metadata(record);
    if (!has_clock_) time = number;
    if (bodies) {
      dump.begin_frame(time);
      if (bodies->is_array()) add_bodies(*bodies, true);
      return;
    }
    // The record is one body. Kinectron stamps those of one frame up to a few milliseconds apart.
    body_.read(record);
    if (body_.sighting.position.empty() && is_header) return;
    if (body_.id.empty()) {
      dump.begin_frame(time);
    } else if (!body_.sighting.position.empty() || !std::isnan(time) || dump.times.empty()) {
      dump.continue_frame(body_.id, time, dump.seconds_per_time > 0 ? 0.005 / dump.seconds_per_time : 0);
    }
    keep_body();
    finish_frame();
  }

  void add_bodies(JsonValue value, bool is_list) {
    if (!is_list) {
      body_.read(value);
      keep_body();
    } else {
      for (const JsonValue item : simdjson::dom::array(value)) {
        body_.read(item);
        keep_body();
      }
    }
    finish_frame();
  }

  void keep_body() {
    if (body_.sighting.position.empty()) return;
    if (!body_.names.empty()) order_by_name();
    if (body_.id.empty()) {
      anonymous_.push_back(body_.sighting);
    } else {
      dump.add(body_.id, body_.sighting);
    }
  }

  /// Named joints may come in any order, and some may be left out. The first body decides which there are.
  void order_by_name() {
    std::vector<std::string>& known = dump.joint_names;
    if (dump.bodies.empty() && anonymous_.empty()) known.assign(body_.names.begin(), body_.names.end());
    if (std::ranges::equal(known, body_.names)) return;
    if (size_of(body_.names) > kMaxBones)
      fail("this body has {} joints; the limit is {}", body_.names.size(), kMaxBones);
    const Sighting given = body_.sighting;
    Sighting& ordered = body_.sighting;
    ordered.clear();
    for (const std::string& name : known) {
      const auto joint = static_cast<std::size_t>(std::ranges::find(body_.names, name) - body_.names.begin());
      const bool found = joint < given.position.size();
      ordered.position.push_back(found ? given.position[joint] : Vec3::Zero());
      if (!given.confidence.empty()) ordered.confidence.push_back(found ? given.confidence[joint] : 0);
      if (!given.orientation.empty())
        ordered.orientation.push_back(found ? given.orientation[joint] : Quat(0, 0, 0, 0));
    }
  }

  void finish_frame() {
    if (!anonymous_.empty()) dump.add_anonymous(anonymous_);
    anonymous_.clear();
  }

  simdjson::dom::parser parser_;
  JsonBody body_;
  std::vector<Sighting> anonymous_;
  bool has_clock_ = false;
};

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

Dump read_json(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  JsonRecords records(input);
  Reader reader;
  reader.dump.quaternion_order_known = false;
  std::string text;
  while (records.next(text)) blaming(records.at(), [&] { reader.read_record(reader.parse(text)); });
  if (records.was_cut_short()) {
    if (reader.dump.times.empty()) fail_at(records.at(), "is truncated: it ends within its first frame");
    notes.push_back(warning("read", "cut_short",
                            fmt::format("the JSON is cut short; its {} kept",
                                        counted(size_of(reader.dump.times), "whole frame") +
                                            (reader.dump.times.size() == 1 ? " is" : " are"))));
  }
  text = records.metadata();
  reader.read_metadata(reader.parse(text));
  if (reader.dump.bodies.empty() && !reader.has_known_key) fail("is JSON, but holds no body with joints");
  return std::move(reader.dump);
}

}  // namespace posebake
