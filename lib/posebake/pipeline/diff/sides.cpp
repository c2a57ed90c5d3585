#include "posebake/pipeline/diff/sides.hpp"

#include "posebake/formats/io/read_log.hpp"
#include "posebake/pipeline/cast.hpp"

namespace posebake {
namespace {

DiffSide side_of_motion(const ClipReader& read_clip, const InputFormat& format, Settings settings) {
  Notes notes;
  std::vector<MotionFile> people = read_clip(settings.read.clip, notes);
  DiffSide side{clip_count(notes)};
  if (people.empty()) return side;
  std::map<std::string, std::vector<Bone>> lacking;
  for (const MotionFile& person : people) lacking[person.person] = person.lacking;
  // Someone alone is whoever was chosen when their file was written.
  if (people.size() == 1 || settings.person == "auto") settings.person = "all";
  settings.floor.enabled = false;  // A motion that has sunk differs.
  for (Take& take : bake(std::move(people), settings).takes) {
    side.people.emplace_back(take.person, Compared{std::move(take.motion), lacking[take.person],
                                                   format.has_fixed_bones, std::string(format.name)});
  }
  return side;
}

/// `other` is the format of the file that it is compared with, if that holds a motion.
DiffSide side_of_joints(Input& input, const Settings& settings, const OutputFormat* other) {
  const Baked baked = bake(input, settings);
  const std::optional<Rig> first = avatar_of(settings);
  const Casting casting(baked.takes, settings, first);
  OutputFormat format = output_format("bvh");  // It takes any rig and any rate.
  format.face = other != nullptr ? other->face : FaceKind::Vrma;
  const std::vector<Staging> stagings = casting.stagings(format);
  DiffSide side{clip_count(baked.notes)};
  for (std::size_t index = 0; index < baked.takes.size(); ++index) {
    const Motion whole = whole_motion(baked.takes[index]);
    Notes ignored;
    const Adapted adapted(whole, format, settings, casting.avatar(index), ignored, stagings[index]);
    side.people.emplace_back(
        baked.takes[index].person,
        Compared{.motion = adapted.motion(),
                 .lacking = adapted.rig() != nullptr ? lacking_bones(*adapted.rig()) : std::vector<Bone>(),
                 .format = baked.source.format});
  }
  return side;
}

const OutputFormat* format_written(const InputFormat* read) {
  if (read == nullptr) return nullptr;
  const auto found = std::ranges::find(output_formats(), read->name, &OutputFormat::name);
  return found == output_formats().end() ? nullptr : &*found;
}

/// By its content, since `--from` speaks of the side that holds joints.
bool holds_motion(Input& input, const Settings& settings) {
  const InputFormat* seen = recognised_format(input);
  return (seen != nullptr ? *seen : input_format(input, settings.read)).read_motion != nullptr;
}

}  // namespace

Settings settings_for_finished(const Settings& settings) {
  Settings own{.read = {.clip = settings.read.clip,
                        .avatar = settings.read.avatar,
                        .bone_map = settings.read.bone_map},
               .person = settings.person};
  own.floor.enabled = false;
  return own;
}

DiffFiles::DiffFiles(const std::filesystem::path& expected, const std::filesystem::path& actual,
                     const Settings& settings) {
  if (!expected.empty()) files_[0].input = std::make_unique<Input>(expected);
  files_[1].input = std::make_unique<Input>(actual);
  for (File& file : files_) file.holds_joints = file.input && !holds_motion(*file.input, settings);
  const bool has_joints = files_[0].holds_joints || files_[1].holds_joints;
  for (File& file : files_) {
    // The options that make joints into a motion are already in a motion that was made with them.
    file.settings = has_joints && !file.holds_joints ? settings_for_finished(settings) : settings;
    if (!file.input || file.holds_joints) continue;
    file.format = &input_format(*file.input, file.settings.read);
    file.read_clip = blaming(file.input->name(),
                             [&] { return file.format->read_motion(*file.input, file.settings.read); });
  }
}

std::array<DiffSide, 2> DiffFiles::read(int clip) {
  const auto settings_of = [&](const File& file) {
    Settings own = file.settings;
    if (clip > 0) own.read.clip = fmt::format("#{}", clip);
    return own;
  };
  std::array<DiffSide, 2> sides;
  for (const int index : {0, 1}) {
    if (const File& file = files_[index]; file.read_clip) {
      sides[index] = blaming(file.input->name(),
                             [&] { return side_of_motion(file.read_clip, *file.format, settings_of(file)); });
    }
  }
  // A motion of one person is of the one whom `convert` takes by default.
  const bool wants_everyone = sides[0].people.size() + sides[1].people.size() != 1;
  for (const int index : {0, 1}) {
    File& file = files_[index];
    if (!file.holds_joints) continue;
    Settings own = settings_of(file);
    if (own.person == "auto" && wants_everyone) own.person = "all";
    if (clip > 0) *file.input = Input(file.input->path());
    sides[index] = side_of_joints(*file.input, own, format_written(files_[1 - index].format));
  }
  return sides;
}

std::vector<PersonPair> pair_people(const std::array<DiffSide, 2>& sides) {
  std::vector<PersonPair> pairs;
  for (const auto& [id, person] : sides[0].people) pairs.push_back({id, &person});
  const std::size_t expected = pairs.size();
  const auto place_of = [&](const std::string& id) {
    return static_cast<std::size_t>(std::ranges::find(pairs, id, &PersonPair::person) - pairs.begin());
  };
  const auto& actual = sides[1].people;
  const auto shared =
      std::ranges::count_if(actual, [&](const auto& other) { return place_of(other.first) < expected; });
  const bool by_id = static_cast<std::size_t>(shared) == std::min(expected, actual.size());
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const auto& [id, person] = actual[index];
    const std::size_t place = by_id ? place_of(id) : index;
    (place < expected ? pairs[place] : pairs.emplace_back(PersonPair{id})).actual = &person;
  }
  return pairs;
}

const OutputFormat* motion_format_of(const std::filesystem::path& file) {
  const OutputFormat* format = output_format_of(file);
  if (format == nullptr || (format->name != "csv" && format->name != "npz") || !exists(file)) return format;
  try {
    const ReadLog apart;
    Input input(file);
    const InputFormat* read = recognised_format(input);
    return read != nullptr && read->read_motion != nullptr ? format : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace posebake
