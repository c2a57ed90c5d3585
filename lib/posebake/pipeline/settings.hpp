// Every setting of a conversion. The defaults are the preset "auto".
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "posebake/analyse/cuts.hpp"
#include "posebake/analyse/floor.hpp"
#include "posebake/analyse/gravity.hpp"
#include "posebake/analyse/outliers.hpp"
#include "posebake/analyse/sides.hpp"
#include "posebake/edit/join.hpp"
#include "posebake/face/options.hpp"
#include "posebake/fit/path.hpp"
#include "posebake/fit/plant.hpp"
#include "posebake/fit/points.hpp"
#include "posebake/formats/options.hpp"
#include "posebake/fuse/options.hpp"
#include "posebake/interpret/distrust.hpp"
#include "posebake/interpret/people.hpp"
#include "posebake/retarget/retarget.hpp"
#include "posebake/solve/options.hpp"

namespace posebake {

class Dump;

struct Switch {
  bool enabled;
};

struct TurnOptions {
  bool enabled = true;
  float angle_deg = 0;  ///< Anticlockwise from above.
};

struct InPlaceOptions {
  bool enabled = false;
  bool sway = false;  ///< Only the smooth path is taken out.
};

/// A further view that a program hands over. Pipeline files have no key for it.
struct GivenView {
  std::string name;
  std::function<Dump(Notes&)> read;
};

struct Settings {
  ReadOptions read;
  std::string frames = ":";     ///< "A:B", source frames from 0, both included.
  std::string person = "auto";  ///< An id, "all", or "auto" for whoever is seen longest.
  bool clean_motion = false;    ///< A motion file is smoothed, levelled and planted.
  std::string distrust;         ///< Parts to take as unseen: "legs,left-arm@120:150".
  PeopleOptions people;
  ViewOptions views;
  std::vector<GivenView> given_views;  ///< They follow those that `views` names.
  GapOptions gaps;
  CutOptions cuts;
  SideOptions sides;
  OutlierOptions outliers;
  SmoothOptions smooth;
  LengthOptions lengths;
  PriorOptions prior;
  LevelOptions level;
  FloorOptions floor;
  TravelOptions travel;
  FeetOptions feet;
  SolveOptions solve;
  ClassicOptions classic;
  FaceOptions face;
  Switch start_frame{true};
  Switch mirror{false};
  TurnOptions turn;
  Switch loop{false};
  InPlaceOptions in_place;
  JoinOptions join;
  RetargetOptions retarget;
  std::string avatar;         ///< A path; empty for none.
  std::string other_avatars;  ///< For the people after the first, with "|" between.
  std::string bone_map;
  WriteOptions write;
  double output_fps = 0;  ///< 0 keeps the source's.
  double delay_s = 0;     ///< A negative one drops the start.
  bool t_pose_first = false;
  bool one_file = false;  ///< Everyone goes into one GLB or FBX.

  bool writes_file_for_each() const { return person == "all" && !one_file; }
};

// Each of these throws an Error that names the key, if it is unknown or its value is out of range.

/// Starts afresh from a preset.
Settings preset(std::string_view name);
/// Changes what the preset mentions, and leaves the rest.
void apply_preset(Settings& settings, std::string_view name);
/// Changes what the JSON file mentions, and leaves the rest.
void apply_pipeline_file(Settings& settings, const std::filesystem::path& path);
/// The same for its text. Errors call it `file`.
void apply_pipeline_json(Settings& settings, std::string_view text, const std::string& file);
void apply_setting(Settings& settings, std::string_view key, std::string_view value);

/// JSON that apply_pipeline_file takes.
std::string pipeline_json(const Settings& settings);

/// One for everyone, one for each person, or none.
std::vector<std::string> avatar_paths(const Settings& settings);

/// The other cameras' files. Throws if there are too many, or if one is named twice.
std::vector<std::string> view_paths(const Settings& settings);
/// Throws too if a name cannot stand in that list.
void set_views(Settings& settings, const std::vector<std::string>& paths);

/// The files that the settings name.
std::vector<std::filesystem::path> files_of(const Settings& settings);

}  // namespace posebake
