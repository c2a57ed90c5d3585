// Prints the batch figures of docs/speed.md: 1,000 generated takes of 10 s. Usage: posebake-batch NEW_FOLDER
#include "posebake/pipeline/batch/batch.hpp"

#include <chrono>

#include "generator/performance.hpp"
#include "generator/tracker.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/pipeline/batch/paths.hpp"

namespace posebake {
namespace {

constexpr int kTakes = 1000;

double seconds_for(const Batch& batch, int threads) {
  const ThreadBudget budget(threads);
  const auto start = std::chrono::steady_clock::now();
  BatchPlan plan = plan_batch(batch);
  run_batch(batch, plan, [](const BatchTake& /*take*/) {});
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  fmt::print("-j {}: {} in {:.3f} s\n", threads, batch_summary(plan), seconds);
  return seconds;
}

void measure(const std::filesystem::path& folder) {
  const PointTracks exact = generator::track(generator::dance(10));
  for (int take = 0; take < kTakes; ++take) {
    PointTracks tracked = exact;
    generator::add_video_faults(tracked, take);
    make_folder(folder / "in" / std::to_string(take));
    write_file(folder / "in" / std::to_string(take) / "pos.txt", generator::pos_txt(tracked, 12));
  }
  Batch batch;
  batch.inputs.push_back(to_utf8(folder / "in"));
  batch.formats.emplace_back("bvh");
  batch.out_dir = folder / "one";
  const double one = seconds_for(batch, 1);
  batch.out_dir = folder / "two";
  const double two = seconds_for(batch, 2);
  const double again = seconds_for(batch, 2);
  fmt::print("two threads are {:.2f} times as fast; the second run takes {:.1f}% of the first\n", one / two,
             100 * again / two);
}

}  // namespace
}  // namespace posebake

int main(int count, char** words) try {
  if (count != 2 || std::filesystem::exists(words[1])) posebake::fail("usage: posebake-batch NEW_FOLDER\n");
  posebake::measure(words[1]);
  std::filesystem::remove_all(words[1]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
