#include "posebake/pipeline/diff/diff.hpp"

#include <map>
#include <set>

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/read_log.hpp"
#include "posebake/kinematics/retime.hpp"
#include "posebake/pipeline/adapt.hpp"
#include "posebake/pipeline/bake.hpp"
#include "posebake/pipeline/batch/paths.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> motions_in(const fs::path& folder) {
  std::set<fs::path> found;
  if (!fs::exists(folder)) return found;
  for (const fs::path& file : files_below(folder)) {
    if (output_format_of(file) != nullptr) found.insert(file.lexically_relative(folder));
  }
  return found;
}

/// By their paths. Where each side has one file left of a name, they are a pair in different formats.
std::vector<DiffCase> pair_up(const DiffRequest& request) {
  const std::set<fs::path> expected = motions_in(request.expected);
  const std::set<fs::path> actual = motions_in(request.actual);
  if (actual.empty() && (expected.empty() || request.update))
    fail_at({to_utf8(request.actual)}, "holds no motion files");
  std::vector<DiffCase> cases;
  const auto add = [&](const fs::path& left, const fs::path& right, DiffStatus status, const char* text) {
    cases.push_back({generic_name(left), request.expected / left, request.actual / right, status, text});
  };
  std::map<fs::path, std::array<std::vector<fs::path>, 2>> unpaired;
  for (const fs::path& file : expected) {
    if (actual.contains(file)) add(file, file, DiffStatus::Same, "");
    if (!actual.contains(file)) unpaired[fs::path(file).replace_extension()][0].push_back(file);
  }
  for (const fs::path& file : actual) {
    if (!expected.contains(file)) unpaired[fs::path(file).replace_extension()][1].push_back(file);
  }
  for (const auto& [stem, sides] : unpaired) {
    if (sides[0].size() == 1 && sides[1].size() == 1) {
      add(sides[0][0], sides[1][0], DiffStatus::Same, "");
      continue;
    }
    for (const fs::path& file : sides[0])
      add(file, file, DiffStatus::Missing, "it is missing from the actual folder");
    for (const fs::path& file : sides[1])
      add(file, file, DiffStatus::Unexpected, "it is not in the expected folder");
  }
  std::ranges::sort(cases, {}, &DiffCase::name);
  return cases;
}

/// By its content, since `--from` speaks of the side that holds joints.
bool holds_motion(Input& input, const Settings& settings) {
  const InputFormat* seen = recognised_format(input);
  return (seen != nullptr ? *seen : input_format(input, settings.read)).read_motion != nullptr;
}

Compared from_joints(Input& input, const Settings& settings) {
  Compared side{whole_motion(bake(input, settings).takes.front())};
  if (const std::optional<Rig> avatar = avatar_of(settings))
    side = {retarget(side.motion, *avatar, settings.retarget, settings.feet), lacking_bones(*avatar)};
  if (settings.t_pose_first) prepend_t_pose(side.motion);
  return side;
}

/// Throws unless the file can be read, so that --update accepts no broken one.
void check_readable(const fs::path& file, const Settings& settings) {
  Input input(file);
  bake(input, settings);
}

void run_case(const DiffRequest& request, DiffCase& item) {
  const auto [expected, actual] = load_sides(item, request.settings);
  const Difference& found = item.difference.emplace(compare(expected, actual, request.tolerance));
  item.status = found.reasons.empty() ? DiffStatus::Same : DiffStatus::Different;
  item.text = found.reasons.empty() ? fmt::format("within {:.2f} degrees and {:.2f} mm",
                                                  found.angle_deg.value, found.distance_mm.value)
                                    : joined(found.reasons, "; ");
  if (!found.same_skeleton)
    item.text += " (the rest skeletons differ, so only rotations and the leg-scaled hips are compared)";
}

}  // namespace

std::array<Compared, 2> load_sides(const DiffCase& item, const Settings& settings) {
  const ReadLog apart;  // An update may replace the expected file.
  Input expected(item.expected);
  Input actual(item.actual);
  const auto is_motion = [&](Input& input) { return holds_motion(input, settings); };
  // The options that make joints into a motion are already in a motion that was made with them.
  const bool is_mixed = is_motion(expected) != is_motion(actual);
  const auto load = [&](Input& input) {
    if (!is_motion(input)) return from_joints(input, settings);
    Settings own = settings;
    if (is_mixed) own = {.read = {.avatar = settings.read.avatar, .bone_map = settings.read.bone_map}};
    own.floor.enabled = false;  // A motion that has sunk differs.
    Baked baked = bake(input, own);
    return comparable(std::move(baked.takes.front().motion), baked.source);
  };
  return {load(expected), load(actual)};
}

std::vector<DiffCase> diff(const DiffRequest& request) {
  const bool is_new = request.update && !fs::exists(request.expected);
  if (!fs::is_directory(request.actual) && !fs::is_directory(request.expected)) {
    DiffCase item{to_utf8(request.actual), request.expected, request.actual, DiffStatus::Unexpected,
                  "there is no expected file yet"};
    if (is_new) check_readable(request.actual, request.settings);
    if (!is_new) run_case(request, item);
    return {item};
  }
  for (const fs::path& side : {request.expected, request.actual}) {
    if (fs::is_directory(side) || (is_new && side == request.expected)) continue;
    fail_at({to_utf8(side)}, "{}",
            fs::exists(side) ? "is a file, and the other side a folder; compare two of a kind"
                             : "no such folder");
  }
  std::vector<DiffCase> cases = pair_up(request);
  parallel_for(size_of(cases), [&](int index) {
    DiffCase& item = cases[index];
    try {
      if (item.status == DiffStatus::Same) run_case(request, item);
      if (item.status == DiffStatus::Unexpected && request.update)
        check_readable(item.actual, request.settings);
      if (!item.difference) return;
      // The curves of many cases could fill the memory.
      item.difference->angles_deg = std::vector<float>();
      item.difference->distances_mm = std::vector<float>();
    } catch (const Error& error) {
      item.status = DiffStatus::Error;
      item.text = error.what();
    }
  });
  return cases;
}

void accept(const DiffRequest& request, const std::vector<DiffCase>& cases) {
  for (const DiffCase& item : cases) {
    if (item.status == DiffStatus::Missing) fs::remove(item.expected);
    if (item.status != DiffStatus::Different && item.status != DiffStatus::Unexpected) continue;
    const OutputFormat* format = output_format_of(item.expected);
    if (format == nullptr)
      fail_at({to_utf8(item.expected)}, "is not a motion file, so --update does not replace it");
    make_folder(item.expected.parent_path());
    OutputFile out(item.expected);
    if (format == output_format_of(item.actual)) {
      for_each_block(item.actual, [&](std::string_view block) { out.write(block); });
    } else {
      Input input(item.actual);
      Baked baked = bake(input, request.settings);
      write_motion(whole_motion(baked.takes.front()), *format, request.settings, avatar_of(request.settings),
                   out, baked.notes);
    }
    out.commit();
  }
}

}  // namespace posebake
