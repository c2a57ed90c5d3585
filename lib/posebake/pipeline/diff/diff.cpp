#include "posebake/pipeline/diff/diff.hpp"

#include <map>
#include <set>

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/formats/output_formats.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/diff/sides.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> motions_in(const fs::path& folder) {
  std::set<fs::path> found;
  if (!fs::exists(folder)) return found;
  for (const fs::path& file : files_below(folder)) {
    if (motion_format_of(file) != nullptr) found.insert(file.lexically_relative(folder));
  }
  return found;
}

/// A character without an animation is no result, and may lie among them.
bool is_bare_model(const fs::path& file) {
  try {
    const ReadLog apart;
    Input input(file);
    return read_avatar(input).clips.empty();
  } catch (const Error&) {
    return false;
  }
}

/// By their paths. Where each side has one file left of a name, they are a pair in different formats.
std::vector<DiffCase> pair_up(const DiffRequest& request) {
  std::set<fs::path> expected = motions_in(request.expected);
  std::set<fs::path> actual = motions_in(request.actual);
  const std::vector<fs::path> named = files_of(request.settings);
  const ReadLog log({named.begin(), named.end()});
  std::erase_if(actual, [&](const fs::path& file) {
    return !expected.contains(file) && was_read(request.actual / file);
  });
  std::erase_if(expected, [&](const fs::path& file) {
    return !actual.contains(file) &&
           (was_read(request.expected / file) || is_bare_model(request.expected / file));
  });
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

/// Compares each person of each clip, and gathers what differs.
class FileComparison {
 public:
  FileComparison(const DiffRequest& request, DiffCase& item) : request_(request), item_(item) {}

  void run() {
    DiffFiles files(item_.expected, item_.actual, request_.settings);
    const std::array<DiffSide, 2> first = files.read();
    has_clips_ = first[0].clips > 1 || first[1].clips > 1;
    if (first[0].clips != first[1].clips)
      reasons_.push_back(fmt::format("it has {}, not {}", counted(first[1].clips, "clip"), first[0].clips));
    add_clip(0, first);
    for (int clip = 1; clip < std::min(first[0].clips, first[1].clips); ++clip)
      add_clip(clip, files.read(clip));
    if (item_.parts.empty() && reasons_.empty())
      fail_at({to_utf8(item_.actual)}, "its animation moves no bone of the body");
    std::ranges::stable_sort(item_.parts, std::greater(), [&](const DiffPart& part) {
      return std::pair(!part.difference.reasons.empty(), part.difference.size(request_.tolerance));
    });
    conclude();
  }

 private:
  std::string place_text(int clip, const std::string& person) const {
    std::vector<std::string> words;
    if (has_clips_) words.push_back(fmt::format("clip {}", clip));
    if (has_people_) words.push_back("person " + printable(person));
    return words.empty() ? "" : joined(words) + ": ";
  }

  void add_clip(int clip, const std::array<DiffSide, 2>& sides) {
    const std::vector<PersonPair> pairs = pair_people(sides);
    has_people_ |= pairs.size() > 1;
    for (const PersonPair& pair : pairs) {
      if (pair.expected == nullptr || pair.actual == nullptr) {
        reasons_.push_back(fmt::format("person {} is only in the {} {}", printable(pair.person),
                                       pair.expected != nullptr ? "expected" : "actual",
                                       has_clips_ ? fmt::format("clip {}", clip) : "file"));
        continue;
      }
      Difference found = compare(*pair.expected, *pair.actual, request_.tolerance);
      found.angles_deg = std::vector<float>();
      found.distances_mm = std::vector<float>();
      item_.parts.push_back({clip, pair.person, std::move(found)});
    }
  }

  void conclude() {
    constexpr std::size_t kMostReasons = 4;
    double angle_deg = 0;
    double distance_mm = 0;
    bool is_hips_only = false;
    for (const auto& [clip, person, found] : item_.parts) {
      if (!found.reasons.empty()) reasons_.push_back(place_text(clip, person) + joined(found.reasons, "; "));
      angle_deg = std::max(angle_deg, found.angle_deg.value);
      distance_mm = std::max(distance_mm, found.distance_mm.value);
      is_hips_only |= found.is_hips_only;
    }
    if (const std::size_t count = reasons_.size(); count > kMostReasons) {
      reasons_.resize(kMostReasons);
      reasons_.push_back(fmt::format("and {} more", count - kMostReasons));
    }
    item_.status = reasons_.empty() ? DiffStatus::Same : DiffStatus::Different;
    item_.text = reasons_.empty() ? fmt::format("within {:.2f} degrees and {:.2f} mm", angle_deg, distance_mm)
                                  : joined(reasons_, "; ");
    if (is_hips_only)
      item_.text += " (the rest skeletons differ, so only rotations and the leg-scaled hips are compared)";
  }

  const DiffRequest& request_;
  DiffCase& item_;
  std::vector<std::string> reasons_;
  bool has_clips_ = false;
  bool has_people_ = false;
};

/// Throws unless all of the file can be read, so that --update accepts no broken one.
void check_readable(const fs::path& file, const Settings& settings) {
  DiffFiles files({}, file, settings);
  bool moves = false;
  for (int clip = 0, clips = 1; clip < clips; ++clip) {
    const DiffSide side = std::move(files.read(clip)[1]);
    clips = std::max(clips, side.clips);
    moves |= !side.people.empty();
  }
  if (!moves) fail_at({to_utf8(file)}, "its animation moves no bone of the body");
}

void run_case(const DiffRequest& request, DiffCase& item) {
  const ReadLog log;
  if (item.status == DiffStatus::Same) FileComparison(request, item).run();
  if (request.update && (item.status == DiffStatus::Unexpected || item.status == DiffStatus::Different))
    check_readable(item.actual, request.settings);
  item.inputs = log.files();
}

void check_folders(const DiffRequest& request, bool is_new) {
  for (const fs::path& side : {request.expected, request.actual}) {
    if (fs::is_directory(side) || (is_new && side == request.expected)) continue;
    fail_at({to_utf8(side)}, "{}",
            fs::exists(side) ? "is a file, and the other side a folder; compare two of a kind"
                             : "no such folder");
  }
  const fs::path expected = to_path(comparable_name(real_path(request.expected)));
  const fs::path actual = to_path(comparable_name(real_path(request.actual)));
  if (is_within(expected, actual) || is_within(actual, expected)) {
    fail("of the folders {} and {}, one holds the other; give two that lie apart", to_utf8(request.expected),
         to_utf8(request.actual));
  }
}

}  // namespace

std::vector<DiffCase> diff(const DiffRequest& request) {
  if (request.prune && !request.update) fail("--prune needs --update");
  const bool is_new = request.update && !fs::exists(request.expected);
  const auto is_one_take = [](const fs::path& side) {
    return !fs::is_directory(side) || is_folder_of_frames(side);
  };
  if (is_one_take(request.actual) && is_one_take(request.expected)) {
    DiffCase item{to_utf8(request.actual), request.expected, request.actual,
                  is_new ? DiffStatus::Unexpected : DiffStatus::Same, "there is no expected file yet"};
    run_case(request, item);
    return {item};
  }
  check_folders(request, is_new);
  std::vector<DiffCase> cases = pair_up(request);
  parallel_for(size_of(cases), [&](int index) {
    DiffCase& item = cases[index];
    try {
      run_case(request, item);
    } catch (const Error& error) {
      item.status = DiffStatus::Error;
      item.text = error.what();
      item.parts.clear();
    }
  });
  return cases;
}

}  // namespace posebake
