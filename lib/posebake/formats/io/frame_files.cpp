#include "posebake/formats/io/frame_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "posebake/core/error.hpp"
#include "posebake/core/grid.hpp"
#include "posebake/core/platform/system.hpp"
#include "posebake/core/text.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// A run that is this many times shorter than the longest, such as a file for each camera, is no second take.
constexpr std::size_t kShorterRun = 10;

constexpr std::array kFrameExtensions{".json", ".txt", ".npy", ".npz", ".pkl"};

struct NumberedName {
  std::string pattern;  ///< The name with a slash for each number.
  std::vector<double> numbers;
  fs::path path;
};

NumberedName numbered_name(std::string_view name) {
  NumberedName result;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_digit(name[at])) {
      result.pattern += name[at];
      continue;
    }
    if (at == 0 || !is_digit(name[at - 1])) {
      result.pattern += '/';
      result.numbers.push_back(0);
    }
    result.numbers.back() = 10 * result.numbers.back() + (name[at] - '0');
  }
  return result;
}

/// The names of one pattern as runs. The frames are counted by the number that has the most values, and the
/// other numbers tell the runs apart, unless no two files have the same frame.
std::vector<std::vector<FrameFile>> runs_of(const std::vector<NumberedName>& names) {
  std::size_t counter = 0;
  std::size_t most = 0;
  for (std::size_t place = 0; place < names.front().numbers.size(); ++place) {
    std::set<double> values;
    for (const NumberedName& name : names) values.insert(name.numbers[place]);
    if (values.size() > most) std::tie(counter, most) = std::pair(place, values.size());
  }
  std::map<std::vector<double>, std::vector<FrameFile>> by_rest;
  for (const NumberedName& name : names) {
    std::vector<double> rest = name.numbers;
    rest[counter] = 0;
    if (most == names.size()) rest.clear();
    by_rest[rest].push_back({name.numbers[counter], name.path});
  }
  std::vector<std::vector<FrameFile>> runs;
  runs.reserve(by_rest.size());
  for (auto& run : by_rest) runs.push_back(std::move(run.second));
  return runs;
}

}  // namespace

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (entry->path().filename().native().front() != '.') entries.push_back(*entry);
  }
  if (failure) fail_at({to_utf8(folder)}, "cannot be listed: {}", describe(failure));
  std::ranges::sort(
      entries, {}, [](const fs::directory_entry& entry) -> const auto& { return entry.path().native(); });
  return entries;
}

FrameFiles frame_files(const fs::path& folder) {
  std::map<std::string, std::vector<NumberedName>> by_pattern;
  std::vector<std::vector<FrameFile>> runs;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    const fs::path& path = entry.path();
    if (std::error_code unknown;
        entry.is_directory(unknown) || std::ranges::none_of(kFrameExtensions, [&](const char* ending) {
          return has_extension(path, ending);
        }))
      continue;
    NumberedName name = numbered_name(to_utf8(path.filename()));
    name.path = path;
    if (name.numbers.empty()) {
      runs.push_back({{0, path}});
    } else {
      by_pattern[name.pattern].push_back(std::move(name));
    }
  }
  for (const auto& names : by_pattern) std::ranges::move(runs_of(names.second), std::back_inserter(runs));
  std::ranges::stable_sort(runs, std::greater(),
                           [](const std::vector<FrameFile>& run) { return run.size(); });
  if (runs.empty() || runs.front().size() < 2) return {};

  FrameFiles files{std::move(runs.front())};
  std::ranges::stable_sort(files.frames, {}, &FrameFile::number);
  for (const std::vector<FrameFile>& run : std::span(runs).subspan(1)) {
    if (run.front().path.extension() != files.frames.front().path.extension()) continue;
    const bool is_rival = run.size() > 1 && kShorterRun * run.size() > files.frames.size();
    for (const FrameFile& file : run) (is_rival ? files.rivals : files.others).push_back(file.path);
  }
  return files;
}

std::optional<double> number_in_name(std::string_view name) {
  const std::vector<double> numbers = numbered_name(name.substr(0, name.rfind('.'))).numbers;
  return numbers.empty() ? std::nullopt : std::optional(numbers.back());
}

}  // namespace posebake
