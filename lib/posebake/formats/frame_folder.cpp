#include "posebake/formats/frame_folder.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/progress.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/motion_file.hpp"

namespace posebake {
namespace {

void check_one_take(const Input& folder) {
  const FrameFiles& files = folder.files();
  const auto name_of = [](const std::filesystem::path& file) { return quote(to_utf8(file.filename())); };
  if (!files.rivals.empty()) {
    fail_at(folder.at(),
            "holds the frames of several takes, such as {} and {}; give each a folder of its own",
            name_of(files.frames.front().path), name_of(files.rivals.front()));
  }
  if (const auto twin = std::ranges::adjacent_find(files.frames, {}, &FrameFile::number);
      twin != files.frames.end())
    fail_at(folder.at(), "{} and {} have the same number", name_of(twin[0].path), name_of(twin[1].path));
  if (files.frames.size() > kMaxFrames)
    fail_at(folder.at(), "has {} frames; the limit is {}", files.frames.size(), kMaxFrames);
}

}  // namespace

void for_each_frame_file(const Input& folder, Notes& notes, const std::function<bool(Input&, double)>& read) {
  check_one_take(folder);
  const std::vector<FrameFile>& frames = folder.files().frames;
  std::vector<std::string> broken;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    std::optional<Input> file = Input::of_frame(frames[index].path);
    if (file) file->limit_size(kMaxFrameFileBytes);
    if (!file || !blaming(file->name(), [&] { return read(*file, frames[index].number); }))
      broken.push_back(to_utf8(frames[index].path.filename()));
    report_progress("read", static_cast<double>(index + 1) / static_cast<double>(frames.size()));
  }
  if (!broken.empty()) {
    notes.push_back(
        warning("read", "cut_short",
                fmt::format("{} empty or cut short, and taken for a gap: the first is {}",
                            counted(size_of(broken), "file") + (broken.size() == 1 ? " is" : " are"),
                            quote(broken.front())),
                size_of(broken)));
  }
  std::vector<std::string> others;
  for (const std::filesystem::path& file : folder.files().others) others.push_back(to_utf8(file.filename()));
  note_left_out("other file", others, notes);
}

}  // namespace posebake
