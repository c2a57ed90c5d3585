#include "posebake/pipeline/settings.hpp"

#include <fmt/format.h>

#include "posebake/core/built_in.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/json.hpp"
#include "posebake/interpret/picture.hpp"
#include "posebake/pipeline/setting_table.hpp"

namespace posebake {
namespace {

constexpr int kPipelineVersion = 2;
/// Degrees. A smaller field of view was most likely given in radians.
constexpr double kLeastFov = 4;

[[noreturn]] void refuse_key(const std::vector<Setting>& table, std::string_view key) {
  const std::string_view stage = key.substr(0, key.find('.'));
  std::vector<std::string> names;
  std::vector<std::string> stages;
  for (const Setting& setting : table) {
    if (setting.stage() == stage) names.emplace_back(setting.name());
    if (stages.empty() || stages.back() != setting.stage()) stages.emplace_back(setting.stage());
  }
  if (names.empty()) fail("unknown setting {}; the stages are {}", quote(key), joined(stages));
  fail("unknown setting {}; {} has {}", quote(key), stage, joined(names));
}

std::vector<std::string> listed_views(std::string_view list) {
  std::vector<std::string> paths;
  for (const std::string_view path : split(list, '|')) {
    if (std::ranges::count(paths, path) > 0) fail("the view {} is named twice", quote(path));
    if (!path.empty()) paths.emplace_back(path);
    if (size_of(paths) >= kMostViews)
      fail("there are more views than the limit of {}, the input included", kMostViews);
  }
  return paths;
}

void assign(const Setting& setting, std::string_view text, bool& value) {
  const std::string word = lowercase(text);
  value = word == "true" || word == "on" || word == "1";
  if (!value && word != "false" && word != "off" && word != "0")
    fail("{} must be true or false, not {}", setting.key, quote(text));
}

void assign(const Setting& setting, std::string_view text, std::string& value) {
  value = setting.choices.empty() ? std::string(text) : lowercase(text);
  if (const auto axis = axis_named(value); axis && setting.key == "input.up") value = name_of(*axis);
  if (!setting.choices.empty() && std::ranges::find(setting.choices, value) == setting.choices.end()) {
    fail("{} must be one of {}, not {}", setting.key, joined(setting.choices), quote(text));
  }
  if (setting.key == "input.frames") parse_frame_range(value);
  if (setting.key == "views.files") listed_views(value);
  if (setting.key == "input.distrust") parse_distrust(value);
  if (setting.key == "input.size" && value != "auto") parse_picture_size(value);
}

template <class Number>
void assign(const Setting& setting, std::string_view text, Number& value) {
  const std::optional<double> number = parse_number(text);
  const bool too_slow = setting.name() == "fps" && number > 0 && number < kMinFps;
  if (setting.key == "input.fov_deg" && number > 0 && number < kLeastFov)
    fail("{} must be 0, or at least {} degrees, not {}", setting.key, kLeastFov, quote(text));
  const bool in_range = number >= setting.least && number <= setting.most;
  if (!in_range || too_slow) {
    fail("{} must be a number from {} to {}, not {}", setting.key, too_slow ? kMinFps : setting.least,
         setting.most, quote(text));
  }
  value = static_cast<Number>(*number);
}

std::string setting_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void apply(const std::vector<Setting>& table, std::string_view key, std::string_view text) {
  const auto setting = std::ranges::find(table, key, &Setting::key);
  if (setting == table.end()) refuse_key(table, key);
  std::visit([&](auto* value) { assign(*setting, text, *value); }, setting->value);
}

/// Version 1 had `limits.roll_deg_per_s`, which did the work of `roll.steadiness` a second time: the
/// steadiness was multiplied by the square of its default over its value.
void migrate_from_version_1(Json& document, const Settings& settings) {
  constexpr const char* kRollSpeed = "roll_deg_per_s";
  constexpr float kUsualRollSpeed = 1140;
  if (!document.contains("limits") || !document["limits"].contains(kRollSpeed)) return;
  const auto number = [](const Setting& setting, const Json& given) {
    float value = 0;
    assign(setting, setting_text(given), value);
    return value;
  };
  const float speed =
      number({.key = "limits.roll_deg_per_s", .least = 1, .most = 1e5}, document["limits"][kRollSpeed]);
  document["limits"].erase(kRollSpeed);
  if (speed == kUsualRollSpeed || (document.contains("roll") && !document["roll"].is_object())) return;
  Settings before = settings;
  const std::vector<Setting> table = setting_table(before);
  const Setting& steadiness = *std::ranges::find(table, "roll.steadiness", &Setting::key);
  Json& slot = document["roll"]["steadiness"];
  const float given = slot.is_null() ? settings.solve.roll.steadiness : number(steadiness, slot);
  slot = std::clamp<double>(given * square(kUsualRollSpeed / speed), steadiness.least, steadiness.most);
}

}  // namespace

void apply_pipeline_json(Settings& settings, std::string_view text, const std::string& file) {
  Json document = parse_json(text, file);
  check_version(document, kPipelineVersion, file);
  const std::vector<Setting> table = setting_table(settings);
  blaming(file, [&] {
    // A file that states no version may have been written for any.
    if (document.value("version", 1) == 1) migrate_from_version_1(document, settings);
    for (const auto& stage : document.items()) {
      if (stage.key() == "version") continue;
      if (std::ranges::find(table, stage.key(), &Setting::stage) == table.end())
        refuse_key(table, stage.key());
      if (!stage.value().is_object()) fail("{} must be an object of settings", quote(stage.key()));
      for (const auto& item : stage.value().items())
        apply(table, stage.key() + '.' + item.key(), setting_text(item.value()));
    }
  });
}

void apply_preset(Settings& settings, std::string_view name) {
  std::vector<std::string> names;
  for (const BuiltInFile& file : built_in_files("presets")) {
    names.emplace_back(file.stem());
    if (file.stem() != name) continue;
    apply_pipeline_json(settings, file.text, std::string(file.name));
    return;
  }
  fail("unknown preset {}; use {}", quote(name), joined(names));
}

Settings preset(std::string_view name) {
  Settings settings;
  apply_preset(settings, name);
  return settings;
}

void apply_pipeline_file(Settings& settings, const std::filesystem::path& path) {
  Input input(path);
  apply_pipeline_json(settings, input.rest(), input.name());
}

void apply_setting(Settings& settings, std::string_view key, std::string_view value) {
  apply(setting_table(settings), trimmed(key), trimmed(value));
}

std::string pipeline_json(const Settings& settings) {
  Settings copy = settings;
  Json document{{"version", kPipelineVersion}};
  for (const Setting& setting : setting_table(copy)) {
    Json& slot = document[std::string(setting.stage())][std::string(setting.name())];
    std::visit([&](const auto* value) { slot = *value; }, setting.value);
    // A float's shortest digits, not those of the double that it widens to.
    if (const auto* value = std::get_if<float*>(&setting.value))
      slot = *parse_number(fmt::to_string(**value));
  }
  return json_text(document);
}

std::vector<std::string> avatar_paths(const Settings& settings) {
  std::vector<std::string> paths{settings.avatar};
  for (const std::string_view path : split(settings.other_avatars, '|')) paths.emplace_back(path);
  std::erase(paths, "");
  return paths;
}

std::vector<std::string> view_paths(const Settings& settings) { return listed_views(settings.views.files); }

void set_views(Settings& settings, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path.empty() || path.find('|') != std::string::npos)
      fail("a view needs a name, and one without \"|\", not {}", quote(path));
  }
  listed_views(settings.views.files = joined(paths, "|"));
}

std::vector<std::filesystem::path> files_of(const Settings& settings) {
  std::vector<std::filesystem::path> files;
  for (const std::string& name :
       {settings.read.avatar, settings.read.bone_map, settings.avatar, settings.bone_map, settings.prior.file,
        settings.face.file, settings.face.map}) {
    if (!name.empty()) files.push_back(to_path(name));
  }
  for (const std::string_view name : split(settings.other_avatars, '|')) {
    if (!name.empty()) files.push_back(to_path(name));
  }
  for (const std::string& name : view_paths(settings)) files.push_back(to_path(name));
  if (std::error_code unknown; std::filesystem::is_regular_file(to_path(settings.read.layout), unknown))
    files.push_back(to_path(settings.read.layout));
  return files;
}

}  // namespace posebake
