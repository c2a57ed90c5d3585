#include "posebake/pipeline/batch/batch.hpp"

#include "console.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "progress.hpp"
#include "settings_options.hpp"

namespace posebake::cli {
namespace {

using Status = BatchTake::Status;

std::vector<std::string> inputs_from(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.all("INPUT");
  if (std::erase(inputs, "-") == 0) return inputs;
  Input list("-");
  Lines lines(list);
  while (const auto line = lines.next()) inputs.emplace_back(*line);
  return inputs;
}

Batch batch_from(const Arguments& arguments) {
  Batch batch{.inputs = inputs_from(arguments),
              .base = to_path(arguments.text("--base")),
              .out_dir = to_path(arguments.text("--out-dir")),
              .force = arguments.has("--force"),
              .dry_run = arguments.has("--dry-run"),
              .report = to_path(arguments.text("--report")),
              .other_inputs = settings_files(arguments),
              .settings = settings_from(arguments)};
  for (const std::string& list :
       arguments.has("--to") ? arguments.all("--to") : std::vector<std::string>{"bvh"}) {
    for (const std::string_view format : split(list, ',')) batch.formats.emplace_back(trimmed(format));
  }
  const std::string shard = arguments.text("--shard", "1/1");
  const auto parts = split(shard, '/');
  const double index = parse_number(parts.front()).value_or(0);
  const double count = parse_number(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > 1e6 || index != std::floor(index) ||
      count != std::floor(count)) {
    fail("--shard takes I/N, with I from 1 to N, not {}", quote(shard));
  }
  batch.shard = static_cast<int>(index);
  batch.shards = static_cast<int>(count);
  return batch;
}

ExitStatus run_batch(const Arguments& arguments) {
  ProgressBar bar;
  const Batch batch = batch_from(arguments);
  BatchPlan plan = plan_batch(batch);
  for (const std::string& file : plan.passed_over) {
    if (verbosity() == Verbosity::Verbose) tell(file + ": passed over");
  }
  const int total = size_of(plan.takes);
  int done = 0;
  catch_interrupts();
  run_batch(batch, plan, [&](const BatchTake& take) {
    const bool is_news = take.status == Status::Converted;
    if (take.status == Status::Failed || (is_news && !take.warnings.empty()) || !take.set_aside.empty() ||
        verbosity() == Verbosity::Verbose)
      bar.clear();
    if (take.status == Status::Failed) tell_error(take.error);
    for (const std::string& text : is_news ? take.warnings : std::vector<std::string>())
      tell_warning(to_utf8(take.input), text);
    for (const auto& place : take.set_aside)
      tell_warning(to_utf8(take.input), "a stale output is moved to " + to_utf8(place));
    ++done;
    if ((is_news && !bar.is_shown()) || verbosity() == Verbosity::Verbose)
      tell(fmt::format("[{}/{}] {}: {}", done, total, take.name, name_of(take.status)));
    bar.show(static_cast<double>(done) / total,
             fmt::format("{}/{}, {:.1f} takes/s", done, total, done / bar.seconds()));
  });
  bar.clear();

  for (const BatchTake& take : plan.takes) {
    if (!batch.dry_run || take.status != Status::Pending) continue;
    for (const auto& output : take.outputs)
      print_result(printable(fmt::format("{} -> {}", to_utf8(take.input), to_utf8(output))) + '\n');
  }
  tell(fmt::format("{} in {:.1f} s", batch_summary(plan), bar.seconds()));
  if (was_interrupted()) fail("interrupted; the same command finishes the job");
  return std::ranges::count(plan.takes, Status::Failed, &BatchTake::status) > 0 ? kDifferent : kDone;
}

}  // namespace

Command batch_command() {
  return {"batch",
          "Convert many takes, and again only those that change",
          with_settings_options({
              {"INPUT", "", "Files, folders and patterns; - reads a list from standard input", true, true},
              {"--out-dir", "DIR", "Where the outputs go, in the inputs' own tree", true},
              {"--to", "FORMATS", "Separated by commas (default: bvh)", false, true, output_format_names},
              {"--base", "DIR", "The top of that tree (default: the lowest folder above all inputs)"},
              {"--shard", "I/N", "Convert only the Ith of N parts, from 1"},
              {"--force", "", "Convert unchanged takes too"},
              {"--dry-run", "", "List what would be converted, and write nothing"},
              {"--report", "FILE", "List every take, worst first, as .json or .html"},
          }),
          {"batch dances --out-dir out --to bvh,vmd --report out/report.html",
           "batch \"dances/**/pos.txt\" --out-dir out --shard 2/8"},
          run_batch};
}

}  // namespace posebake::cli
