#include "posebake/formats/io/output.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/read_log.hpp"

namespace posebake {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path)
    : name_(path == "-" ? "standard output" : to_utf8(path)), target_(path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (path != "-" && is_directory(status)) give_up("it is a folder");
  if (path != "-" && (!exists(status) || is_regular_file(status))) {
    if (exists(status) && fs::is_symlink(path, failure)) target_ = fs::canonical(path);
    const fs::path folder = target_.parent_path();
    if (!folder.empty() && !fs::exists(folder, failure) && !failure) {
      give_up(fmt::format("the folder {} does not exist", to_utf8(folder)));
    }
    if (exists(status)) old_permissions_ = status.permissions() & fs::perms::all;
    protect_input();
    file_ = open_draft();
  } else {
    file_ = open_file(target_, OpenMode::Write);
  }
  if (!file_) give_up(last_system_error());
}

FileHandle OutputFile::open_draft() {
  std::error_code ignored;
  const std::size_t hash = std::hash<std::string>()(to_utf8(target_.filename()));
  // Where another program is writing the same file, or has left a draft that is not ours to remove, the next
  // name is tried.
  for (std::size_t name = hash;; ++name) {
    const ClaimedFile& draft =
        draft_.emplace(target_.parent_path() / fmt::format(".posebake-{:x}.part", name));
    if (draft.state() == ClaimedFile::State::Held) {
      // What replaces a private file is private from its first byte.
      if (old_permissions_)
        fs::permissions(draft.path(), *old_permissions_ | fs::perms::owner_write, ignored);
      return draft.open();
    }
    const std::string cause = last_system_error();
    if (draft.state() == ClaimedFile::State::Failed && !exists(fs::symlink_status(draft.path(), ignored)))
      give_up(cause);
  }
}

void OutputFile::protect_input() const {
  if (was_read(target_)) refuse_to_replace(name_);
}

void OutputFile::give_up(const std::string& cause) const { fail_at({name_}, "cannot be written: {}", cause); }

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) give_up(last_system_error());
}

void OutputFile::close() {
  if (draft_) protect_input();
  std::FILE* file = file_.release();
  if (file == nullptr) return;
  if ((file == stdout ? std::fflush(file) : std::fclose(file)) != 0) give_up(last_system_error());
}

void OutputFile::commit() {
  close();
  if (!draft_) return;
  if (const std::error_code failure = draft_->move_to(target_)) give_up(describe(failure));
  draft_.reset();
  std::error_code ignored;  // Some file systems have no permissions.
  if (old_permissions_) fs::permissions(target_, *old_permissions_, ignored);
}

void refuse_to_replace(const std::string& input) {
  fail_at({input}, "is an input, and is not replaced; choose another name for the output");
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace posebake
