#include "posebake/formats/smpl/reader.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/frame_folder.hpp"
#include "posebake/formats/frame_rate.hpp"
#include "posebake/formats/json/body.hpp"
#include "posebake/formats/json/keys.hpp"
#include "posebake/formats/json/reader.hpp"
#include "posebake/formats/json/records.hpp"
#include "posebake/formats/motion_file.hpp"
#include "posebake/formats/numpy/archive.hpp"
#include "posebake/formats/numpy/reader.hpp"
#include "posebake/formats/smpl/body.hpp"

namespace posebake {
namespace {

struct SmplFile {
  std::vector<std::string> ids;
  std::vector<NamedArrays> people;
  double fps = 0;
  bool is_amass = false;

  void add_people(NamedArrays arrays) {
    people = split_people(std::move(arrays));
    while (ids.size() < people.size()) ids.push_back(std::to_string(people.size() == 1 ? 1 : ids.size()));
  }
};

bool names_joints(std::string_view key) {
  return json_key(key) == JsonKey::Joints || json_key(key) == JsonKey::WorldJoints;
}

bool holds_parameters(const std::vector<NpzMember>& members) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(members, test); };
  // A "poses" of 24 times 3 numbers could be joints too, but those come without a translation or a shape.
  const bool has_company =
      any([](const NpzMember& member) { return smpl_key(member.name) > SmplKey::FullPose; });
  return !any([](const NpzMember& member) {
    return names_joints(member.name) && member.shape.size() > 2 && member.shape.back() == 3;
  }) && any([&](const NpzMember& member) {
    return is_smpl_pose(smpl_key(member.name), member.shape) && (has_company || member.shape.back() > 100);
  });
}

SmplFile read_archive(std::string_view bytes) {
  const std::vector<NpzMember> members = npz_members(bytes);
  SmplFile file{.fps = stated_rate(members)};
  NamedArrays arrays;
  for (const NpzMember& member : members) {
    if (member.name.starts_with("mocap_frame")) file.is_amass = true;
    if (smpl_key(member.name) == SmplKey::Other ||
        (!member.holds_numbers && smpl_key(member.name) >= SmplKey::Shape))
      continue;
    arrays[member.name] = {member.shape, NumpyArray(member.bytes()).values()};
  }
  file.add_people(std::move(arrays));
  return file;
}

/// Gathers the arrays of each person, frame after frame, wherever they are nested.
class JsonGatherer {
 public:
  void add(JsonValue value, const std::string& path, std::string id) {
    if (value.is_array()) {
      for (const JsonValue item : simdjson::dom::array(value)) {
        if (item.is_number()) return;
        add(item, path, id);
      }
    }
    if (!value.is_object()) return;
    for (const auto [name, item] : simdjson::dom::object(value)) {
      if (json_key(name) == JsonKey::Id && number_of(item) >= 0) id = fmt::format("{}", number_of(item));
    }
    for (const auto [name, item] : simdjson::dom::object(value)) {
      if (names_a_rate(name)) fps_ = number_of(item);
      if (smpl_key(name) != SmplKey::Other && (smpl_key(name) != SmplKey::Frames || item.is_array()) &&
          !holds_objects(item)) {
        append(item, path + std::string(name), id);
      } else if (item.is_array() || item.is_object()) {
        add(item, name.find("global") != std::string_view::npos ? "params_global/" : path, id);
      }
    }
  }

  void begin_record() { ++record_; }

  /// Gives `number` to the poses that were added since the last call.
  void number_frames(float number) {
    for (auto& [id, arrays] : people_) {
      std::size_t frames = 0;
      for (const auto& [key, array] : arrays) frames = std::max(frames, pose_frames(smpl_key(key), array));
      std::vector<float>& numbers = numbers_[id];
      if (frames > numbers.size() + 1)
        fail("holds more than one pose of a person, but each file of a folder is one frame");
      numbers.resize(frames, number);
    }
  }

  SmplFile finish() {
    for (const auto& [id, numbers] : numbers_)
      people_[id].try_emplace("frame_ids", NumberArray{{numbers.size()}, numbers});
    // Where each record is a frame, a person who is missing from some has a gap there.
    for (auto& [id, arrays] : people_) {
      const std::vector<float>& records = records_[id];
      const auto has_key = [&](const auto& named) { return smpl_key(named.first) == SmplKey::Frames; };
      const auto has_a_row_each = [&](const auto& named) {
        return pose_frames(smpl_key(named.first), named.second) == records.size();
      };
      if (std::ranges::none_of(arrays, has_key) && std::ranges::any_of(arrays, has_a_row_each))
        arrays["frame_ids"] = {{records.size()}, records};
    }
    SmplFile file{.fps = fps_};
    if (people_.size() == 1) {
      file.add_people(std::move(people_.begin()->second));
      return file;
    }
    for (auto& [id, arrays] : people_) {
      file.ids.push_back(id);
      file.people.push_back(std::move(arrays));
    }
    return file;
  }

 private:
  static bool holds_objects(JsonValue value) {
    JsonValue first;
    return value.is_object() ||
           (value.is_array() && value.at(0).get(first) == simdjson::SUCCESS && holds_objects(first));
  }

  static void flatten(JsonValue value, std::vector<float>& values) {
    if (!value.is_array())
      return values.push_back(static_cast<float>(std::clamp(number_of(value), -1e30, 1e30)));
    for (const JsonValue item : simdjson::dom::array(value)) flatten(item, values);
  }

  void append(JsonValue value, const std::string& key, const std::string& id) {
    std::vector<std::size_t> shape;
    double size = 1;
    for (JsonValue inner = value; inner.is_array();) {
      size *= static_cast<double>(shape.emplace_back(simdjson::dom::array(inner).size()));
      if (inner.at(0).get(inner) != simdjson::SUCCESS) break;
    }
    if (size == 0) return;
    NumberArray& array = people_[id][key];
    if (std::vector<float>& records = records_[id];
        smpl_key(key) > SmplKey::Frames && (records.empty() || records.back() != record_))
      records.push_back(record_);
    if (size_of(people_) > kMaxBodies) fail("there are more body ids than the limit of {}", kMaxBodies);
    const std::size_t before = array.values.size();
    flatten(value, array.values);
    // A second value for a key is the next frame's, so the first gets an axis of frames in front.
    if (before > 0 && array.shape == shape) array.shape.insert(array.shape.begin(), 1);
    if (static_cast<double>(array.values.size() - before) != size ||
        (before > 0 &&
         (array.shape.empty() || !std::ranges::equal(std::span(array.shape).subspan(1), shape))))
      fail("the rows of {} differ in length", quote(key));
    if (before == 0) array.shape = shape;
    if (before > 0) ++array.shape[0];
  }

  std::map<std::string, NamedArrays> people_;
  std::map<std::string, std::vector<float>> records_;  ///< Those in which each person appears.
  float record_ = 0;
  std::map<std::string, std::vector<float>> numbers_;  ///< Of each person's frames, in a folder.
  double fps_ = 0;
};

SmplFile read_folder(const Input& folder, Notes& notes) {
  JsonParser parser;
  JsonGatherer gatherer;
  for_each_frame_file(folder, notes, [&](Input& file, double number) {
    std::optional<std::string> text = JsonRecords::only_value(file);
    if (text) gatherer.add(parser.parse(*text), "", "");
    gatherer.number_frames(static_cast<float>(number - folder.files().frames.front().number));
    return text.has_value();
  });
  return gatherer.finish();
}

SmplFile read_text(Input& input) {
  JsonRecords records(input);
  JsonParser parser;
  JsonGatherer gatherer;
  std::string text;
  for (; records.next(text); gatherer.begin_record())
    blaming(records.at(), [&] { gatherer.add(parser.parse(text), "", ""); });
  if (records.was_cut_short()) fail_at(records.at(), "is truncated: it ends within its parameters");
  if (records.had_frames()) gatherer.add(parser.parse(text = records.metadata()), "", "");
  return gatherer.finish();
}

}  // namespace

bool is_smpl(std::string_view head) {
  if (is_npz(head)) return holds_parameters(npz_members(head));
  if (!is_json(head)) return false;
  bool has_pose = false;
  bool has_company = false;
  const std::vector<std::string_view> parts = split(head, '"');
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
    if (names_joints(parts[at])) return false;
    const SmplKey key = smpl_key(parts[at]);
    const std::string_view value = parts[at + 1];
    if (key <= SmplKey::Frames || value.find('[') == std::string_view::npos ||
        value.find('{') < value.find_first_of("0123456789"))
      continue;
    const bool is_flat = std::ranges::count(value.substr(0, value.find(']')), ',') > 60;
    has_pose |= key == SmplKey::FullPose;
    has_company |= key != SmplKey::FullPose || is_flat;
    if (key == SmplKey::BodyPose || key == SmplKey::Root) return true;
  }
  return has_pose && has_company;
}

Dump read_smpl(Input& input, const ReadOptions& options, Notes& notes) {
  SmplFile file;
  if (input.is_folder()) {
    file = read_folder(input, notes);
  } else if (is_npy(input.window())) {
    const NumpyArray array(input.rest());
    file.add_people({{"poses", {array.shape, array.values()}}});
  } else {
    file = is_npz(input.window()) ? read_archive(input.rest()) : read_text(input);
  }
  if (file.people.empty()) file.add_people({});
  std::vector<std::string> clips;
  clips.reserve(file.ids.size());
  for (const std::string& id : file.ids) clips.push_back("person " + id);
  const int chosen = options.clip.empty() ? -1 : choose_clip(clips, options.clip, notes);
  std::vector<SmplPerson> people;
  for (int index = 0; index < size_of(file.people); ++index) {
    Notes repeated;
    if (chosen < 0 || index == chosen)
      people.push_back(
          {file.ids[index], smpl_parameters(file.people[index], people.empty() ? notes : repeated)});
  }
  Dump dump = smpl_dump(std::move(people), axis_named(options.up), file.is_amass, notes);
  dump.fps = file.fps;
  return dump;
}

}  // namespace posebake
