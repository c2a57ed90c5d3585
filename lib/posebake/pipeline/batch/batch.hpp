// Many takes, converted into a folder that mirrors theirs.
#pragma once

#include "posebake/pipeline/convert.hpp"

namespace posebake {

struct Batch {
  std::vector<std::string> inputs;  ///< Files, folders and patterns.
  /// What the output folder mirrors; empty for the lowest folder above all inputs.
  std::filesystem::path base;
  std::filesystem::path out_dir;
  std::vector<std::string> formats;
  int shard = 1;  ///< From 1.
  int shards = 1;
  bool force = false;
  bool dry_run = false;
  std::filesystem::path report;  ///< A .json or an .html; empty for none.
  std::vector<std::filesystem::path> other_inputs;
  Settings settings;
};

struct BatchTake {
  /// Pending is what a dry run would convert, and what Ctrl-C left.
  enum class Status : std::uint8_t { Pending, Converted, Unchanged, Failed };

  std::string name;  ///< Its path below the base.
  std::filesystem::path input;
  std::vector<std::filesystem::path> outputs;
  std::vector<std::filesystem::path> views;
  Status status = Status::Pending;
  std::string error;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> set_aside;  ///< Where this run has moved its stale outputs.
  std::string findings;                          ///< Its `info` as JSON, where there is a report.
};

struct BatchPlan {
  std::vector<BatchTake> takes;          ///< This shard's, in the order of their names.
  std::vector<std::string> passed_over;  ///< Files in the folders that hold no motion.
};

/// Finds the takes and names their outputs, and writes nothing. Throws if two outputs clash, or one would
/// replace an input.
BatchPlan plan_batch(const Batch& batch);

/// Converts what has changed, on all of the ThreadBudget, and writes the report. A take that fails does not
/// stop the rest; Ctrl-C does. `tell` gets each take as it ends, one call at a time.
void run_batch(const Batch& batch, BatchPlan& plan, const std::function<void(const BatchTake&)>& tell);

std::string name_of(BatchTake::Status status);
/// "12 converted, 3 unchanged, 1 failed".
std::string batch_summary(const BatchPlan& plan);
/// Worst first, as JSON or as a page in which the worst few play.
std::string batch_report(const Batch& batch, const BatchPlan& plan);

}  // namespace posebake
