#include <list>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/places.hpp"
#include "posebake/pipeline/batch/paths.hpp"
#include "posebake/pipeline/cast.hpp"
#include "posebake/pipeline/diff/diff.hpp"
#include "posebake/pipeline/diff/sides.hpp"

namespace posebake {
namespace {

namespace fs = std::filesystem;

/// Changes several files as one step. Until commit() is done, its end undoes whatever it did.
class Update {
 public:
  Update() = default;
  Update(const Update&) = delete;
  Update& operator=(const Update&) = delete;
  ~Update() {
    drafts_.clear();
    std::error_code ignored;
    for (const fs::path& file : added_) fs::remove(file, ignored);
    for (const auto& [file, copy] : old_files_) fs::rename(copy, file, ignored);
    std::ranges::reverse(new_folders_);
    for (const fs::path& folder : new_folders_) fs::remove(folder, ignored);
  }

  OutputFile& replace(const fs::path& file) {
    add_folder(file.parent_path());
    replaced_.push_back(real_path(file));
    return drafts_.emplace_back(file);
  }

  void remove(const fs::path& file) {
    if (was_read(file)) fail_at({to_utf8(file)}, "is an input, and is not deleted");
    removed_.push_back(file);
  }

  void commit() {
    for (OutputFile& draft : drafts_) draft.close();
    catch_interrupts();  // The rest takes a moment, and must not stop halfway.
    for (const fs::path& file : removed_) hide(file);
    auto file = replaced_.begin();
    for (OutputFile& draft : drafts_) {
      if (fs::is_regular_file(*file)) hide(*file);
      if (!fs::exists(*file)) added_.push_back(*file);
      draft.commit();
      ++file;
    }
    added_.clear();
    new_folders_.clear();
    std::error_code ignored;
    for (const auto& old : std::exchange(old_files_, {})) fs::remove(old.second, ignored);
  }

 private:
  void add_folder(const fs::path& folder) {
    if (folder.empty() || fs::exists(folder) || !folder.has_relative_path()) return;
    add_folder(folder.parent_path());
    make_folder(folder);
    new_folders_.push_back(folder);
  }

  void hide(const fs::path& file) {
    const fs::path copy = free_name(file.parent_path() / fmt::format(".posebake-{}.old", old_files_.size()));
    std::error_code failure;
    fs::rename(file, copy, failure);
    if (failure) fail_at({to_utf8(file)}, "cannot be changed: {}", describe(failure));
    old_files_.emplace_back(file, copy);
  }

  std::list<OutputFile> drafts_;
  std::vector<fs::path> replaced_;  ///< Where each draft goes, at the end of any link.
  std::vector<fs::path> removed_;
  std::vector<fs::path> added_;
  std::vector<fs::path> new_folders_;
  std::vector<std::pair<fs::path, fs::path>>
      old_files_;  ///< Each with the hidden name that it has meanwhile.
};

/// Writes the actual file in the expected one's format, with all that was compared of it.
void convert_actual(const DiffCase& item, const OutputFormat& format, Settings settings, Sink& out) {
  DiffFiles files(fs::exists(item.expected) ? item.expected : fs::path(), item.actual, settings);
  const DiffSide side = std::move(files.read()[1]);
  const bool is_motion = !files.actual_holds_joints();
  if (side.clips > 1 || (side.people.size() > 1 && format.write_scene == nullptr))
    fail_at({to_utf8(item.expected)}, "cannot hold all clips and people of {}; delete it, and update again",
            to_utf8(item.actual));
  settings.person = side.people.size() == 1 ? side.people.front().first : "all";
  Input input(item.actual);
  const Baked baked = bake(input, is_motion ? settings_for_finished(settings) : settings);
  if (is_motion) settings.t_pose_first = false;
  const std::optional<Rig> first = avatar_of(settings);
  const Casting casting(baked.takes, settings, first);
  const std::vector<Staging> stagings = casting.stagings(format);
  std::list<Motion> motions;
  std::vector<SceneMember> members;
  for (const Take& take : baked.takes) {
    const std::size_t index = members.size();
    members.push_back(
        {motions.emplace_back(whole_motion(take)), take.person, casting.avatar(index), stagings[index]});
  }
  write_scene(members, format, settings, out);
}

}  // namespace

void accept(const DiffRequest& request, const std::vector<DiffCase>& cases) {
  const ReadLog inputs;
  for (const fs::path& file : files_of(request.settings)) log_read(file);
  for (const DiffCase& item : cases) {
    log_read(item.actual);
    for (const fs::path& file : item.inputs) {
      if (file != fs::absolute(item.expected)) log_read(file);
    }
  }
  Update update;
  for (const DiffCase& item : cases) {
    if (item.status == DiffStatus::Missing && request.prune) update.remove(item.expected);
    if (item.status != DiffStatus::Different && item.status != DiffStatus::Unexpected) continue;
    const OutputFormat* format = motion_format_of(item.expected);
    if (format == nullptr)
      fail_at({to_utf8(item.expected)}, "is not a motion file, so --update does not replace it");
    OutputFile& out = update.replace(item.expected);
    if (format == motion_format_of(item.actual)) {
      for_each_block(item.actual, [&](std::string_view block) { out.write(block); });
    } else {
      const ReadLog apart;
      blaming(to_utf8(item.expected), [&] { convert_actual(item, *format, request.settings, out); });
    }
    out.close();
  }
  update.commit();
}

}  // namespace posebake
