#include <condition_variable>
#include <mutex>

#include "posebake/core/built_in.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/pipeline/batch/batch.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/batch/state.hpp"
#include "posebake/pipeline/report.hpp"
#include "posebake/pipeline/summary.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;
using Status = BatchTake::Status;

/// Bounds memory, which follows the inputs' size: a take waits while it would bring those under way past
/// a limit, unless it would be the only one.
class Admission {
 public:
  struct Pool {
    std::mutex guard;
    std::condition_variable freed;
    std::uintmax_t bytes = 0;
  };

  Admission(Pool& pool, std::uintmax_t bytes) : pool_(pool), bytes_(bytes) {
    constexpr std::uintmax_t kMostBytes = std::uintmax_t{1} << 30U;
    std::unique_lock lock(pool.guard);
    pool.freed.wait(lock, [&] { return pool.bytes == 0 || pool.bytes + bytes <= kMostBytes; });
    pool.bytes += bytes;
  }
  ~Admission() {
    const std::lock_guard lock(pool_.guard);
    pool_.bytes -= bytes_;
    pool_.freed.notify_all();
  }
  Admission(const Admission&) = delete;
  Admission& operator=(const Admission&) = delete;

 private:
  Pool& pool_;
  std::uintmax_t bytes_;
};

class Worker {
 public:
  explicit Worker(const Batch& batch)
      : batch_(batch),
        state_(batch.out_dir),
        avatar_(avatar_of(batch.settings)),
        recipe_(fingerprint(files_of(batch.settings),
                            fmt::format("{} {}", version(), pipeline_json(batch.settings)))) {
    if (!batch.dry_run) make_folder(state_.folder());
  }

  void run(BatchTake& take) {
    std::string seed = recipe_;
    for (const fs::path& output : take.outputs) seed += to_utf8(output.extension());
    const std::string print = fingerprint({take.input, start_frame_file(take.input)}, seed);
    const std::unique_ptr<ClaimedFile> turn = batch_.dry_run ? nullptr : state_.wait_for_turn(stem_of(take));
    TakeState state = state_.load(take.name).value_or(TakeState());
    const bool is_current = !batch_.force && state.fingerprint == print && outputs_are_whole(state);
    const bool wants_findings = !batch_.report.empty();
    if (!batch_.dry_run && (!is_current || (wants_findings && state.findings.empty()))) {
      Input input(take.input);
      const Admission admission(pool_, input.size());
      Baked baked = bake(input, batch_.settings, wants_findings ? Detail::Quality : Detail::Motion);
      state.findings = wants_findings ? info_json(baked) : "";
      if (!is_current) write(take, std::move(baked), state);
      state.fingerprint = print;
      state_.save(take.name, state);
    }
    take.status = is_current ? Status::Unchanged : batch_.dry_run ? Status::Pending : Status::Converted;
    if (take.status == Status::Pending) return;
    take.outputs = current_outputs(take, state);
    take.warnings = std::move(state.warnings);
    if (wants_findings) take.findings = std::move(state.findings);
  }

 private:
  /// What the take's outputs have in common, whatever their formats and however the folder is spelt.
  std::string stem_of(const BatchTake& take) const {
    return comparable_name(take.outputs.front().lexically_relative(batch_.out_dir).replace_extension());
  }

  /// The state also lists what earlier runs wrote in other formats, or for other people.
  std::vector<fs::path> current_outputs(const BatchTake& take, const TakeState& state) const {
    std::vector<fs::path> outputs;
    for (const auto& output : state.outputs) {
      const fs::path path = batch_.out_dir / to_path(output.first);
      const auto is_from = [&](const fs::path& planned) {
        return planned.extension() == path.extension() &&
               (planned.filename() == path.filename()) != batch_.settings.writes_file_for_each();
      };
      if (std::ranges::any_of(take.outputs, is_from)) outputs.push_back(path);
    }
    return outputs;
  }

  bool outputs_are_whole(const TakeState& state) const {
    return std::ranges::all_of(state.outputs, [&](const auto& output) {
      std::error_code missing;
      return fs::file_size(batch_.out_dir / to_path(output.first), missing) == output.second;
    });
  }

  void write(const BatchTake& take, Baked baked, TakeState& state) const {
    const auto below = [&](const fs::path& output) {
      return generic_name(output.lexically_relative(batch_.out_dir));
    };
    // Claimed first, so that after a kill they are neither believed nor taken for inputs.
    state.fingerprint.clear();
    for (const fs::path& output : take.outputs) state.outputs[below(output)] = 0;
    state_.save(take.name, state);

    make_folder(take.outputs.front().parent_path());
    const Converted result =
        convert({.input = take.input, .outputs = take.outputs, .settings = batch_.settings}, avatar_,
                [&](Detail /*detail*/) { return std::move(baked); });
    // Outputs of earlier runs, in other formats, stay on the list while they exist: they are still not
    // inputs.
    for (const WrittenFile& file : result.files) state.outputs[below(to_path(file.name))] = 0;
    std::erase_if(state.outputs,
                  [&](const auto& output) { return !fs::exists(batch_.out_dir / to_path(output.first)); });
    for (auto& output : state.outputs) output.second = fs::file_size(batch_.out_dir / to_path(output.first));
    state.warnings.clear();
    for (const Note& note : all_notes(result.baked)) {
      if (note.warning) state.warnings.push_back(note.text);
    }
  }

  const Batch& batch_;
  BatchState state_;
  std::optional<Rig> avatar_;
  std::string recipe_;
  Admission::Pool pool_;
};

}  // namespace

void run_batch(const Batch& batch, BatchPlan& plan, const std::function<void(const BatchTake&)>& tell) {
  Worker worker(batch);
  std::optional<OutputFile> report;
  if (!batch.report.empty() && !batch.dry_run) report.emplace(batch.report);

  std::mutex telling;
  parallel_for(size_of(plan.takes), [&](int index) {
    if (was_interrupted()) return;
    BatchTake& take = plan.takes[index];
    try {
      blaming(to_utf8(take.input), [&] { worker.run(take); });
    } catch (const Error& error) {
      take.error = error.what();
    } catch (const std::exception& error) {
      take.error = fmt::format("{}: {}", to_utf8(take.input), error.what());
    }
    if (!take.error.empty()) take.status = Status::Failed;
    const std::lock_guard lock(telling);
    tell(take);
  });

  if (!report || was_interrupted()) return;
  report->write(batch_report(batch, plan));
  report->commit();
}

}  // namespace posebake
