#include <condition_variable>
#include <mutex>

#include "posebake/core/built_in.hpp"
#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/read_log.hpp"
#include "posebake/formats/pos_txt/reader.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/pipeline/batch/batch.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/batch/state.hpp"
#include "posebake/pipeline/batch/take_views.hpp"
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

/// Reads every avatar of the settings, so that the files that they name get into the ReadLog too. Returns the
/// first.
std::optional<Rig> load_avatars(const Settings& settings) {
  for (const fs::path& file : files_of(settings)) log_read(file);
  load_avatar(settings.read.avatar, settings.read.bone_map);
  const std::vector<std::string> paths = avatar_paths(settings);
  for (std::size_t index = 1; index < paths.size(); ++index) load_avatar(paths[index], settings.bone_map);
  return avatar_of(settings);
}

/// The file of a take, or those of its frames.
std::vector<fs::path> own_files(const fs::path& take) {
  if (std::error_code unknown; !fs::is_directory(take, unknown)) return {take, start_frame_file(take)};
  FrameFiles files = frame_files(take);
  for (const FrameFile& frame : files.frames) files.rivals.push_back(frame.path);
  return std::move(files.rivals);
}

std::string content_of(const BatchTake& take, const std::vector<std::string>& companions) {
  std::vector<fs::path> files;
  std::string names = joined(companions);
  const auto add = [&](const fs::path& source) {
    std::error_code unknown;
    const bool is_folder = fs::is_directory(source, unknown);
    for (fs::path& file : own_files(source)) {
      if (is_folder) names += '/' + to_utf8(file.filename());  // A frame's name gives its time.
      files.push_back(std::move(file));
    }
  };
  add(take.input);
  std::ranges::for_each(take.views, add);
  for (const std::string& name : companions) files.push_back(take.input.parent_path() / to_path(name));
  return fingerprint(files, names);
}

class Worker {
 public:
  explicit Worker(const Batch& batch) : batch_(batch), state_(batch.out_dir) {
    const ReadLog log;
    avatar_ = load_avatars(batch.settings);
    shared_files_ = log.files();
    recipe_ = fingerprint({shared_files_.begin(), shared_files_.end()},
                          fmt::format("{} {}", version(), pipeline_json(batch.settings)));
    if (!batch.dry_run) make_folder(state_.folder());
  }

  /// The files that every take depends on.
  const ReadLog::Files& shared_files() const { return shared_files_; }

  void run(BatchTake& take) {
    const std::unique_ptr<ClaimedFile> turn = batch_.dry_run ? nullptr : state_.wait_for_turn(stem_of(take));
    const ReadLog log(shared_files_);
    TakeState state = state_.load(take.name).value_or(TakeState());
    bool is_current = false;
    try {
      std::string content = content_of(take, state.companions);
      is_current = !batch_.force && state.fingerprint == print_of(take, content) && outputs_are_whole(state);
      const bool wants_findings = !batch_.report.empty();
      if (!batch_.dry_run && (!is_current || (wants_findings && state.findings.empty()))) {
        Input input(take.input);
        const Admission admission(pool_, input.size());
        Baked baked = bake_take(batch_, take, input, wants_findings ? Detail::Quality : Detail::Motion);
        state.findings = wants_findings ? info_json(baked) : "";
        if (!is_current)
          write(take, std::move(baked), !state.content.empty() && state.content != content, state);
        if (std::vector<std::string> read = companions_of(take, log); read != state.companions)
          content = content_of(take, state.companions = std::move(read));
        state.fingerprint = print_of(take, state.content = content);
        state_.save(take.name, state);
      }
    } catch (...) {
      if (!batch_.dry_run && !is_current) set_all_aside(take, state);
      throw;
    }
    take.status = is_current ? Status::Unchanged : batch_.dry_run ? Status::Pending : Status::Converted;
    if (take.status == Status::Pending) return;
    take.outputs = current_outputs(take, state);
    take.warnings = std::move(state.warnings);
    if (!batch_.report.empty()) take.findings = std::move(state.findings);
  }

 private:
  std::string print_of(const BatchTake& take, const std::string& content) const {
    std::string seed = recipe_ + content;
    for (const fs::path& output : take.outputs) seed += to_utf8(output.extension());
    return fingerprint({}, seed);
  }

  /// What the take's conversion read beyond the files that every take has.
  std::vector<std::string> companions_of(const BatchTake& take, const ReadLog& log) const {
    const fs::path input = fs::absolute(take.input);
    const std::vector<fs::path> listed = own_files(input);
    const std::set<fs::path> own(listed.begin(), listed.end());
    std::vector<std::string> names;
    for (const fs::path& file : log.files()) {
      if (!own.contains(file) && !shared_files_.contains(file))
        names.push_back(generic_name(file.lexically_proximate(input.parent_path())));
    }
    return names;
  }

  std::string below_out_dir(const fs::path& output) const {
    return generic_name(output.lexically_relative(batch_.out_dir));
  }

  void set_aside(BatchTake& take, const std::string& name) const {
    const fs::path output = batch_.out_dir / to_path(name);
    if (std::error_code unknown; fs::is_regular_file(output, unknown) && !was_read(output))
      take.set_aside.push_back(state_.set_aside(to_path(name)));
  }

  /// The state is left as it is. It lists outputs that are now missing, so the take will be tried again.
  void set_all_aside(BatchTake& take, const TakeState& state) const {
    for (const fs::path& output : take.outputs) set_aside(take, below_out_dir(output));
    for (const auto& output : state.outputs) set_aside(take, output.first);
  }

  static bool has_format_of(const BatchTake& take, const fs::path& output) {
    return std::ranges::count(take.outputs, output.extension(), &fs::path::extension) > 0;
  }

  /// What the take's outputs have in common, whatever their formats and however the folder is spelt.
  std::string stem_of(const BatchTake& take) const {
    return comparable_name(take.outputs.front().lexically_relative(batch_.out_dir).replace_extension());
  }

  /// The state also lists what earlier runs wrote in other formats.
  std::vector<fs::path> current_outputs(const BatchTake& take, const TakeState& state) const {
    std::vector<fs::path> outputs;
    for (const auto& output : state.outputs) {
      if (has_format_of(take, to_path(output.first)))
        outputs.push_back(batch_.out_dir / to_path(output.first));
    }
    return outputs;
  }

  bool outputs_are_whole(const TakeState& state) const {
    return std::ranges::all_of(state.outputs, [&](const auto& output) {
      std::error_code missing;
      return fs::file_size(batch_.out_dir / to_path(output.first), missing) == output.second;
    });
  }

  /// `has_changed` says that the take's own files are not those that the earlier outputs were made from.
  void write(BatchTake& take, Baked baked, bool has_changed, TakeState& state) const {
    // Claimed first, so that after a kill they are neither believed nor taken for inputs.
    state.fingerprint.clear();
    for (const fs::path& output : take.outputs) state.outputs[below_out_dir(output)] = 0;
    state_.save(take.name, state);

    make_folder(take.outputs.front().parent_path());
    const Converted result =
        convert({.input = take.input, .outputs = take.outputs, .settings = settings_of(batch_, take)},
                avatar_, [&](Detail /*detail*/) { return std::move(baked); });
    std::set<std::string> written;
    for (const WrittenFile& file : result.files) written.insert(below_out_dir(to_path(file.name)));
    // An output in another format may be that of another batch, and is right while the take is the same.
    for (const auto& output : state.outputs) {
      if (!written.contains(output.first) && (has_changed || has_format_of(take, to_path(output.first))))
        set_aside(take, output.first);
    }
    for (const std::string& name : written) state.outputs[name] = 0;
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
  ReadLog::Files shared_files_;
  std::string recipe_;
  Admission::Pool pool_;
};

}  // namespace

void run_batch(const Batch& batch, BatchPlan& plan, const std::function<void(const BatchTake&)>& tell) {
  Worker worker(batch);
  const ReadLog inputs(worker.shared_files());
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
