#include "posebake/formats/joints/tracker.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"

namespace posebake {
namespace {

struct TrackerKey {
  std::string_view name;
  float TrackerModel::*number = nullptr;
  float least = 0;
  float most = 0;
  float unit = 1;
  bool TrackerModel::*flag = nullptr;
};

constexpr std::array<TrackerKey, 14> kTrackerKeys{{
    {"shake_mm", &TrackerModel::least_shake, 0, 100, 0.001F},
    {"slow_error_mm", &TrackerModel::least_slow_error, 0, 100, 0.001F},
    {"noise_per_slow_error", &TrackerModel::noise_per_slow_error, 0, 10},
    {"pose_error_mm", &TrackerModel::most_pose_error, 0, 200, 0.001F},
    {"depth", &TrackerModel::depth_factor, 1, 10},
    {"turn_error_deg", &TrackerModel::turn_error, 0, 45, radians(1)},
    {"floor_drift_mm_per_s", &TrackerModel::floor_drift, 0, 1000, 0.001F},
    {"tilt_evidence", &TrackerModel::tilt_evidence, 0, 100},
    {"hands", &TrackerModel::hands, 0, 1},
    {"feet", &TrackerModel::feet, 0, 1},
    {"face_pitch_deg", &TrackerModel::face_pitch, -45, 45, radians(1)},
    {.name = "cuts", .flag = &TrackerModel::has_cuts},
    {.name = "exchanges_sides", .flag = &TrackerModel::exchanges_sides},
    {.name = "turns_round", .flag = &TrackerModel::turns_round},
}};

void change_tracker_key(TrackerModel& model, const std::string& name, const Json& value) {
  const auto key = std::ranges::find(kTrackerKeys, name, &TrackerKey::name);
  if (key == kTrackerKeys.end()) {
    std::vector<std::string> names(kTrackerKeys.size());
    std::ranges::transform(kTrackerKeys, names.begin(), &TrackerKey::name);
    fail("unknown key {} of the tracker; use {}", quote(name), joined(names));
  }
  if (key->flag != nullptr) {
    if (!value.is_boolean())
      fail("the tracker's {} must be true or false, not {}", quote(name), quote(value.dump()));
    model.*key->flag = value.get<bool>();
    return;
  }
  if (!value.is_number() || value < key->least || value > key->most)
    fail("the tracker's {} must be a number from {} to {}, not {}", quote(name), key->least, key->most,
         quote(value.dump()));
  model.*key->number = key->unit * value.get<float>();
}

}  // namespace

TrackerModel built_in_tracker(std::string_view name) {
  TrackerModel model;
  for (const BuiltInFile& file : built_in_files("trackers")) {
    if (file.stem() == name) change_tracker(model, file.text);
  }
  return model;
}

void change_tracker(TrackerModel& model, std::string_view text) {
  const Json object = Json::parse(text);
  if (!object.is_object()) fail("\"tracker\" must be an object, not {}", quote(text));
  for (const auto& item : object.items()) {
    if (item.key() != "description") change_tracker_key(model, item.key(), item.value());
  }
}

}  // namespace posebake
