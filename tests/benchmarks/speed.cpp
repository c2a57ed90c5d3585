// Prints the figures of docs/speed.md, on generated takes. Usage: posebake-speed NEW_FOLDER
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <ctime>

#include "generator/performance.hpp"
#include "generator/studio.hpp"
#include "generator/tracker.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/convert.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Runs `work` in a process of its own, so that its peak memory is its own.
template <class Work>
void in_child(const Work& work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    work();
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) fail("a measurement failed\n");
}

void write_take(const fs::path& path, int seconds) {
  in_child([&] {
    PointTracks tracks = generator::track(generator::dance(std::min(seconds, 60)));
    generator::add_video_faults(tracks, 1);
    const std::string minute = generator::pos_txt(tracks, 13);  // As many digits as Python prints.
    OutputFile file(path);
    for (int done = 0; done < seconds; done += 60) file.write(minute);
    file.commit();
  });
}

/// The least that any converter must do: read the file, and parse each number once.
double baseline_seconds(const fs::path& path) {
  const double start = cpu_seconds();
  double sum = 0;
  for_each_block(path, [&](std::string_view block) {
    for (const char *at = block.data(), *end = at + block.size(); at < end;) {
      double value = 0;
      at = *at == '-' || is_digit(*at) ? std::max(at + 1, std::from_chars(at, end, value).ptr) : at + 1;
      sum += value;
    }
  });
  if (sum == 0) fail("the take holds no numbers\n");
  return cpu_seconds() - start;
}

/// "read 16, gaps 1, ...", from when each stage started. The last entry is the end.
std::string stage_shares(const std::vector<std::pair<std::string, double>>& starts, double total) {
  std::vector<std::string> stages;
  for (std::size_t at = 0; at + 1 < starts.size(); ++at) {
    const double percent = 100 * (starts[at + 1].second - starts[at].second) / total;
    if (percent >= 0.5) stages.push_back(fmt::format("{} {:.0f}", starts[at].first, percent));
  }
  return joined(stages);
}

struct Run {
  double seconds = 1e9;
  std::string cells;  ///< Peak memory and the stages.
};

Run run_once(const Conversion& conversion) {
  const fs::path result = conversion.input.parent_path() / "result";
  in_child([&] {
    std::vector<std::pair<std::string, double>> starts;
    const ProgressWatcher watcher([&](std::string_view stage, double /*share*/) {
      if (starts.empty() || starts.back().first != stage) starts.emplace_back(stage, cpu_seconds());
    });
    const double start = cpu_seconds();
    convert(conversion);
    const double total = starts.emplace_back("", cpu_seconds()).second - start;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    write_file(result,
               fmt::format("{}\n{} | {}", total, usage.ru_maxrss / 1024, stage_shares(starts, total)));
  });
  fs::remove(conversion.outputs.front());
  Input written(result);
  const auto lines = split(written.rest(), '\n');
  return {*parse_number(lines.front()), std::string(lines.back())};
}

/// The fastest of three runs, since whatever else the machine does only adds time.
void print_row(const char* label, const fs::path& take, const char* preset_name, const char* output) {
  Conversion conversion;
  conversion.input = take;
  conversion.outputs.push_back(take.parent_path() / output);
  conversion.settings = preset(preset_name);
  Run best;
  double baseline = 1e9;
  for (int round = 0; round < 3; ++round) {
    baseline = std::min(baseline, baseline_seconds(take));
    if (Run run = run_once(conversion); run.seconds < best.seconds) best = std::move(run);
  }
  fmt::print("| {} | `{}` to {} | {:.3f} | {:.1f} | {} |\n", label, preset_name,
             fs::path(output).extension().string(), best.seconds, best.seconds / baseline, best.cells);
}

/// The median over several runs of the program, from its start to its end.
double command_milliseconds(const std::string& program, const fs::path& take, const char* threads, int runs) {
  const std::string output = to_utf8(take.parent_path() / "out.bvh");
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    in_child([&] {
      execl(program.c_str(), "posebake", "convert", take.c_str(), "-q", "-j", threads, "-o", output.c_str(),
            nullptr);
      _exit(1);
    });
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Two phones' MediaPipe landmarks, fused and each by itself.
void measure_views(const fs::path& folder) {
  fmt::print("\n| two views of | both singly, s | fused, s | times | peak, MiB |\n|---|---|---|---|---|\n");
  for (const double minutes : {3, 12}) {
    Conversion conversion{.outputs = {folder / "out.bvh"}};
    double singly = 0;
    for (const auto& [name, angle_deg] : {std::pair{"right.json", 70.0F}, {"left.json", 0.0F}}) {
      conversion.input = folder / name;
      const generator::Phone phone{.angle_deg = angle_deg, .seconds = 60 * minutes};
      in_child([&] { write_file(conversion.input, generator::phone_json(phone)); });
      singly += run_once(conversion).seconds;
    }
    set_views(conversion.settings, {to_utf8(folder / "right.json")});
    const Run fused = run_once(conversion);
    fmt::print("| {} minutes | {:.2f} | {:.2f} | {:.1f} | {} |\n", minutes, singly, fused.seconds,
               fused.seconds / singly, split(fused.cells, ' ').front());
  }
}

void measure(const fs::path& folder, const std::string& program) {
  make_folder(folder);
  const fs::path take = folder / "pos.txt";
  fmt::print(
      "| take | conversion | CPU, s | baselines | peak, MiB | stages, % |\n|---|---|---|---|---|---|\n");
  std::array<double, 2> hour_ms{};
  for (const auto& [label, seconds] : {std::pair{"1 minute", 60}, {"1 hour", 3600}, {"10 hours", 36000}}) {
    write_take(take, seconds);
    print_row(label, take, "auto", "out.bvh");
    if (seconds != 3600) continue;
    print_row(label, take, "raw", "out.bvh");
    print_row(label, take, "auto", "out.vmd");
    hour_ms = {command_milliseconds(program, take, "1", 5), command_milliseconds(program, take, "2", 5)};
  }
  write_take(take, 10);
  fmt::print(
      "\nThe whole command takes {:.1f} ms for a take of 10 s. For an hour it takes {:.2f} s with `-j 1`, "
      "and {:.2f} s with `-j 2`, which is {:.2f} times as fast.\n",
      command_milliseconds(program, take, "1", 51), hour_ms[0] / 1000, hour_ms[1] / 1000,
      hour_ms[0] / hour_ms[1]);
  measure_views(folder);
}

}  // namespace
}  // namespace posebake

int main(int count, char** words) try {
  if (count != 2 || std::filesystem::exists(words[1])) posebake::fail("usage: posebake-speed NEW_FOLDER\n");
  posebake::measure(words[1], std::filesystem::path(words[0]).replace_filename("posebake"));
  std::filesystem::remove_all(words[1]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
