#include <set>

#include "posebake/core/parallel.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/input_formats.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/pipeline/batch/batch.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/batch/recognise.hpp"
#include "posebake/pipeline/batch/state.hpp"
#include "posebake/pipeline/batch/take_views.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// The links of its folders are resolved, but not the file's own.
fs::path real_file(const fs::path& file) { return real_path(file.parent_path()) / file.filename(); }

struct Found {
  fs::path given;
  bool is_named = false;   ///< By the user, and not just come upon in a folder or by a pattern.
  bool is_folder = false;  ///< It has a file for each frame.
};

struct Search {
  void add_root(const fs::path& folder) {
    const fs::path real = real_path(folder);
    if (roots.empty()) base = real;
    while (!is_within(real, base) && base.has_relative_path()) base = base.parent_path();
    roots.push_back(real);
  }

  void add(const fs::path& path, bool is_named) {
    if (!fs::is_directory(path)) {
      Found& entry = files.try_emplace(real_file(path), Found{path}).first->second;
      entry.is_named |= is_named;
      return;
    }
    const fs::path real = real_path(path);
    for (const fs::path& file : files_below(path))
      files.try_emplace(real / file.lexically_relative(path), Found{file});
  }

  std::map<fs::path, Found> files;  ///< By real path.
  std::vector<fs::path> roots;
  fs::path base;
};

Search search(const Batch& batch) {
  Search result;
  for (const std::string& word : batch.inputs) {
    const fs::path path = to_path(word);
    std::error_code unknown;
    if (is_pattern(word) && !fs::exists(path, unknown)) {
      const Matches matches = expand_pattern(path);
      if (matches.paths.empty()) fail_at({word}, "matches nothing");
      result.add_root(matches.root);
      for (const fs::path& match : matches.paths) result.add(match, false);
    } else {
      result.add_root(fs::is_directory(path, unknown) ? path : path.parent_path());
      result.add(path, true);
    }
  }
  if (!batch.base.empty()) result.base = real_path(batch.base);
  return result;
}

/// Forgets the batch's own outputs and the files of its settings.
void forget_own_files(const Batch& batch, Search& found) {
  const fs::path out = real_path(batch.out_dir);
  std::set<fs::path> own;
  for (const auto& files : {batch.other_inputs, files_of(batch.settings), std::vector{batch.report}}) {
    for (const fs::path& file : files) own.insert(real_file(file));
  }
  // Where inputs lie in the output folder, only the state can tell the two apart.
  const bool is_shared =
      std::ranges::any_of(found.roots, [&](const fs::path& root) { return is_within(root, out); }) &&
      is_within(found.base, out);
  if (is_shared) {
    for (const std::string& output : BatchState(batch.out_dir).all_outputs())
      own.insert(out / to_path(output));
  }
  std::erase_if(found.files, [&](const auto& file) {
    const fs::path person = file.first.stem().extension();  // ".person-1", which a claim does not know yet.
    const bool is_of_a_person = to_utf8(person).starts_with(".person-") &&
                                own.contains(file.first.parent_path() / file.first.stem().stem().concat(
                                                                            file.first.extension().native()));
    const bool lies_among_outputs = !is_shared && !file.second.is_named && is_within(file.first, out);
    return own.contains(file.first) || is_of_a_person || lies_among_outputs;
  });
}

/// Puts each folder of frames in the place of its files, if all of them were come upon.
void gather_frames(const Batch& batch, Search& found) {
  std::map<fs::path, fs::path> folders;  // As they were given, by their real paths.
  for (const auto& [real, file] : found.files) {
    if (!file.is_named) folders.try_emplace(real.parent_path(), file.given.parent_path());
  }
  for (const auto& [real, given] : folders) {
    const fs::path folder = given.empty() ? "." : given;
    const FrameFiles files = frame_files(folder);
    const auto was_come_upon = [&, &parent = real](const FrameFile& frame) {
      const auto entry = found.files.find(parent / frame.path.filename());
      return entry != found.files.end() && !entry->second.is_named;
    };
    if (files.frames.empty() || !std::ranges::all_of(files.frames, was_come_upon) ||
        !is_folder_of_frames(folder))
      continue;
    for (const FrameFile& frame : files.frames) found.files.erase(real / frame.path.filename());
    for (const fs::path& rival : files.rivals) found.files.erase(real / rival.filename());
    found.files[real] = {.given = folder, .is_folder = true};
    if (found.base != real) continue;
    if (!batch.base.empty()) fail_at({to_utf8(folder)}, "is one take, so --base must be a folder above it");
    found.base = real.parent_path();
  }
}

void check_clashes(const Batch& batch, const Search& found, const std::vector<BatchTake>& takes) {
  const fs::path out = real_path(batch.out_dir);
  std::map<std::string, const BatchTake*> writers;
  std::vector<fs::path> others = files_of(batch.settings);
  others.insert(others.end(), batch.other_inputs.begin(), batch.other_inputs.end());
  for (const BatchTake& take : takes) {
    for (const fs::path& output : take.outputs) {
      const fs::path real = out / to_path(take.name).replace_filename(output.filename());
      const auto [writer, is_first] = writers.try_emplace(comparable_name(real), &take);
      if (!is_first)
        fail_at({to_utf8(output)}, "would be written for both {} and {}; rename one, or convert them apart",
                to_utf8(writer->second->input), to_utf8(take.input));
      if (found.files.contains(real)) protect_inputs(output, {found.files.at(real).given});
      protect_inputs(output, others);
    }
  }
  if (!batch.report.empty()) protect_inputs(batch.report, others);
}

}  // namespace

BatchPlan plan_batch(const Batch& batch) {
  std::set<std::string> extensions;
  for (const std::string& format : batch.formats) extensions.emplace(output_format(format).name);
  if (!batch.report.empty() && !has_extension(batch.report, ".json") &&
      !has_extension(batch.report, ".html")) {
    fail_at({to_utf8(batch.report)}, "a batch's report is a .json or an .html file");
  }
  Search found = search(batch);
  if (const auto report =
          batch.report.empty() ? found.files.end() : found.files.find(real_file(batch.report));
      report != found.files.end()) {
    if (report->second.is_named || is_take(batch.report, batch.settings.read))
      refuse_to_replace(to_utf8(batch.report));
  }
  forget_own_files(batch, found);
  gather_frames(batch, found);

  const std::vector<std::pair<fs::path, Found>> files(found.files.begin(), found.files.end());
  const BatchState state(batch.out_dir);
  std::vector<std::optional<BatchTake>> takes(files.size());
  parallel_for(size_of(files), [&](int index) {
    const auto& [real, file] = files[index];
    const fs::path below = real.lexically_relative(found.base);
    // What was a take once has to fail when it is one no more, or its output would stay.
    if (!file.is_named && !file.is_folder && !state.knows(generic_name(below)) &&
        !is_take(file.given, batch.settings.read))
      return;
    if (!is_within(real, found.base)) fail_at({to_utf8(file.given)}, "is not below {}", to_utf8(found.base));
    BatchTake& take = takes[index].emplace(BatchTake{generic_name(below), file.given});
    const fs::path stem = batch.out_dir / (file.is_folder ? below : fs::path(below).replace_extension());
    for (const std::string& extension : extensions)
      take.outputs.push_back(fs::path(stem).concat('.' + extension));
  });

  BatchPlan plan;
  for (std::size_t index = 0; index < takes.size(); ++index) {
    if (takes[index]) {
      plan.takes.push_back(std::move(*takes[index]));
    } else {
      plan.passed_over.push_back(to_utf8(files[index].second.given));
    }
  }
  name_views(batch, plan.takes);
  if (plan.takes.empty()) fail("found nothing to convert in {}", counted(size_of(files), "file"));
  check_clashes(batch, found, plan.takes);
  // By a hash of the name, so that a new take moves no other to another shard.
  std::erase_if(plan.takes, [&](const BatchTake& take) {
    return static_cast<int>((stable_hash(take.name) >> 20U) % batch.shards) != batch.shard - 1;
  });
  return plan;
}

}  // namespace posebake
