#include "settings_options.hpp"

#include "posebake/core/built_in.hpp"
#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/pipeline/setting_table.hpp"

namespace posebake::cli {
namespace {

template <class Items, class Name>
std::vector<std::string> names_of(const Items& items, const Name& name) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

std::vector<std::string> input_format_names() { return names_of(input_formats(), &InputFormat::name); }

std::vector<std::string> layout_names() { return names_of(built_in_files("layouts"), &BuiltInFile::stem); }

std::vector<std::string> setting_starts() {
  Settings settings;
  return names_of(setting_table(settings), [](const Setting& setting) { return setting.key + '='; });
}

/// A short way to give one setting. A flag without a value sets it to true.
struct NamedFlag {
  Option option;
  const char* key;
};

std::vector<NamedFlag> named_flags() {
  return {
      {{"--from", "FORMAT", "The input's format (default: recognised by content)", false, false,
        input_format_names},
       "input.format"},
      {{"--layout", "NAME|FILE", "The input's joints (default: recognised)", false, false, layout_names},
       "input.layout"},
      {{"--input-unit", "m|cm|mm|in", "The input's unit (default: from the body's size)"}, "input.unit"},
      {{"--input-up", "AXIS", "The input's up axis, such as z or -y (default: from the body)"}, "input.up"},
      {{"--input-handedness", "right|left", "The input's handedness (default: from the body)"},
       "input.handedness"},
      {{"--view", "FILE",
        "Another camera's file of the same performance; in a batch, FROM=TO in each take's path", false,
        true},
       "views.files"},
      {{"--face", "FILE", "Take the expressions and the gaze from this file, from the same first frame"},
       "face.file"},
      {{"--face-map", "FILE", "How expressions are shown under other names, as JSON"}, "face.map"},
      {{"--person", "ID|all", "Whom to convert (default: whoever is seen longest)"}, "input.person"},
      {{"--input-fps", "N", "The input's frame rate (default: the file's, or 30)"}, "input.fps"},
      {{"--input-size", "WxH", "The video's size, for image landmarks (default: the file's, or estimated)"},
       "input.size"},
      {{"--input-fov", "DEG", "The video's horizontal field of view (default: estimated, or a usual one)"},
       "input.fov_deg"},
      {{"--distrust", "[ID:]PART[@A:B]",
        "Take all, legs, arms, head, hands or one (left-arm) as unseen, throughout or in those frames", false,
        true},
       "input.distrust"},
      {{"--clip", "NAME|INDEX", "Which of the file's animations to read (default: the first)"}, "input.clip"},
      {{"--frames", "A:B", "Source frames from 0, both included; either may be left out"}, "input.frames"},
      {{"--avatar", "FILE",
        "The rig to put the motion on: PMX, PMD, bone CSV, VRM, glTF, FBX or BVH. Once, or once for each "
        "person",
        false, true},
       "output.avatar"},
      {{"--hands", "relaxed|flat|fist|rest", "A rig's fingers, where the source has none (default: relaxed)"},
       "hands.pose"},
      {{"--with-mesh", "", "Put the avatar's mesh into the GLB or FBX too"}, "output.with_mesh"},
      {{"--root-motion", "", "Put travel and heading on the root bone of the GLB or FBX"},
       "output.root_motion"},
      {{"--one-file", "", "With --person all, write everyone into one GLB or FBX"}, "output.one_file"},
      {{"--clip-name", "NAME", "The animation's name in a GLB, VRMA or FBX (default: posebake)"},
       "output.clip_name"},
      {{"--make-loop", "", "Cut the take at its best seam, and close that"}, "loop.enabled"},
      {{"--turn", "DEG", "Turn the take about the vertical, anticlockwise from above"}, "turn.angle_deg"},
      {{"--bone-map", "FILE", "The avatar's Humanoid map as JSON; without --avatar, the input's"},
       "output.bone_map"},
      {{"--input-avatar", "FILE", "The model that a VMD or a VMC stream was made for"}, "input.avatar"},
      {{"--input-bone-map", "FILE", "The Humanoid map of that model, or of a BVH or GLB that is read"},
       "input.bone_map"},
      {{"--fps", "N", "The output's frame rate (default: the input's; VMD is always 30)"}, "output.fps"},
      {{"--delay", "SECONDS", "Start later, or earlier if negative, to meet the music"}, "output.delay_s"},
      {{"--keys-per-second", "N", "Give each bone of a VMD at most so many keys, for editing by hand"},
       "keys.per_second"},
      {{"--mirror", "", "Write the mirror image"}, "mirror.enabled"},
      {{"--in-place,--no-travel", "", "Keep the figure on the spot"}, "in_place.enabled"},
      {{"--names", "humanoid|mixamo", "The joints' names in a BVH, GLB or FBX"}, "output.names"},
      {{"--output-unit", "cm|m|mm|in", "A BVH's unit"}, "output.unit"},
      {{"--t-pose-first", "", "Start with one frame of the T-pose"}, "output.t_pose_first"},
  };
}

}  // namespace

std::vector<std::string> output_format_names() { return names_of(output_formats(), &OutputFormat::name); }

std::vector<Option> with_settings_options(std::vector<Option> own) {
  own.push_back(
      {"--preset", "auto|raw|classic", "Full clean-up (default), none, or the classic Unity formula"});
  own.push_back({"--pipeline", "FILE", "Settings as JSON, as `posebake pipeline` prints them", false, true});
  own.push_back({"--set", "STAGE.KEY=VALUE", "Change one setting", false, true, setting_starts});
  for (NamedFlag& flag : named_flags()) own.push_back(std::move(flag.option));
  return own;
}

Settings settings_from(const Arguments& arguments) {
  Settings settings = preset(arguments.text("--preset", "auto"));
  for (const std::string& file : arguments.all("--pipeline")) apply_pipeline_file(settings, to_path(file));
  for (const std::string& change : arguments.all("--set")) {
    const std::size_t equals = change.find('=');
    if (equals == std::string::npos) fail("--set takes stage.key=value, not {}", quote(change));
    apply_setting(settings, change.substr(0, equals), change.substr(equals + 1));
  }
  for (const NamedFlag& flag : named_flags()) {
    const std::string name = flag.option.key();
    if (!arguments.has(name)) continue;
    if (name == "--view") {
      blaming(name, [&] { set_views(settings, arguments.all(name)); });
      continue;
    }
    if (name == "--avatar") {
      const std::vector<std::string> paths = arguments.all(name);
      settings.avatar = paths.front();
      settings.other_avatars = joined({paths.begin() + 1, paths.end()}, "|");
      continue;
    }
    const std::string value = flag.option.value.empty() ? "true"
                              : flag.option.repeats     ? joined(arguments.all(name), ",")
                                                        : arguments.text(name);
    if ((name.ends_with("fps") || name.ends_with("fov") || name.ends_with("second")) &&
        parse_number(value) == 0)
      fail("{} must be above 0", name);
    blaming(name, [&] { apply_setting(settings, flag.key, value); });
  }
  if (arguments.has("--bone-map") && settings.avatar.empty() && settings.read.bone_map.empty())
    settings.read.bone_map = std::exchange(settings.bone_map, "");
  return settings;
}

std::vector<std::filesystem::path> settings_files(const Arguments& arguments) {
  std::vector<std::filesystem::path> files;
  for (const std::string& file : arguments.all("--pipeline")) files.push_back(to_path(file));
  return files;
}

std::vector<Option> with_output_options(std::vector<Option> own) {
  own.push_back({"-o,--output", "FILE",
                 "A .bvh, .vmd, .vmc, .vrma, .glb, .fbx, .npz or .csv; - is standard output", true, true});
  own.push_back(
      {"--to", "FORMAT", "The outputs' format, whatever their extension", false, false, output_format_names});
  own.push_back({"--report", "FILE", "Write what was detected and repaired, with quality figures, as JSON"});
  return with_settings_options(std::move(own));
}

Conversion conversion_from(const Arguments& arguments) {
  Conversion conversion{.format = arguments.text("--to"),
                        .report = to_path(arguments.text("--report")),
                        .other_inputs = settings_files(arguments),
                        .settings = settings_from(arguments)};
  for (const std::string& output : arguments.all("--output")) conversion.outputs.push_back(to_path(output));
  return conversion;
}

}  // namespace posebake::cli
