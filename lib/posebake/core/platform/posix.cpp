#include <fcntl.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/claimed_file.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake {
namespace {

std::atomic<bool> interrupted = false;
/// A handler may not lock or allocate, so this is a fixed table. A file that finds it full is left
/// for the next program to take over.
std::array<std::atomic<const char*>, 256> doomed_files;

void end_by_signal(int which) {
  for (const auto& slot : doomed_files) {
    if (const char* file = slot) unlink(file);
  }
  std::signal(which, SIG_DFL);
  std::raise(which);
}

void remove_on_signal(const char* file) {
  for (auto& slot : doomed_files) {
    if (const char* free = nullptr; slot.compare_exchange_strong(free, file)) return;
  }
}

void keep_on_signal(const char* file) {
  for (auto& slot : doomed_files) {
    if (slot == file) slot = nullptr;
  }
}

bool is_open_as(int descriptor, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// Sets the handler, unless the signal is ignored, as nohup asks.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
}

std::optional<std::string> recoded(std::string_view text, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail("this system's iconv does not know CP932");
  std::string input(text);
  std::string output(3 * text.size(), '\0');  // A one-byte katakana takes three in UTF-8.
  char* read = input.data();
  char* written = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  const bool whole = iconv(converter, &read, &unread, &written, &room) == 0;
  iconv_close(converter);
  if (!whole) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

}  // namespace

FileHandle open_file(const std::filesystem::path& path, OpenMode mode) {
  if (path == "-") return FileHandle(mode == OpenMode::Read ? stdin : stdout);
  if (mode == OpenMode::CreatePrivate) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return FileHandle(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
  }
  return FileHandle(std::fopen(path.c_str(), mode == OpenMode::Read ? "rb" : "wb"));
}

ClaimedFile::ClaimedFile(std::filesystem::path path) : path_(std::move(path)) {
  // The last holder can remove the file between any two of these calls, so they are tried again.
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries; ++tries) {
    int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool is_new = descriptor >= 0;
    if (!is_new && errno != EEXIST) return;
    if (!is_new) descriptor = ::open(path_.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno != ENOENT) return;
    if (descriptor < 0) continue;
    // A file system without locks cannot tell of other holders, and is written all the same.
    const bool is_busy = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_busy && is_open_as(descriptor, path_)) {
      if (is_new) {
        handle_ = descriptor;
        state_ = State::Held;
        remove_on_signal(path_.c_str());
        return;
      }
      unlink(path_.c_str());  // A killed program left it, perhaps with another mode or owner.
    }
    close(descriptor);
    if (is_busy) {
      state_ = State::Busy;
      return;
    }
  }
  errno = EEXIST;
}

ClaimedFile::~ClaimedFile() {
  if (state_ != State::Held) return;
  keep_on_signal(path_.c_str());
  if (!was_moved_) unlink(path_.c_str());
  close(static_cast<int>(handle_));
}

FileHandle ClaimedFile::open() const {
  const int copy = fcntl(static_cast<int>(handle_), F_DUPFD_CLOEXEC, 0);
  return FileHandle(copy < 0 ? nullptr : fdopen(copy, "wb"));
}

std::error_code ClaimedFile::move_to(const std::filesystem::path& target) {
  keep_on_signal(path_.c_str());
  std::error_code failure;
  std::filesystem::rename(path_, target, failure);
  was_moved_ = !failure;
  return failure;
}

std::string describe(const std::error_code& failure) { return failure.message(); }

// Any bytes are a name here, valid UTF-8 or not.
std::string native_name(std::string_view utf8) { return std::string(utf8); }

std::string comparable_name(const std::filesystem::path& path) { return path.native(); }

std::optional<std::filesystem::path> resolved(const std::filesystem::path& path) {
  std::error_code missing;
  std::filesystem::path real = canonical(path, missing);
  return missing ? std::nullopt : std::optional(std::move(real));
}

bool is_standard_input(const std::filesystem::path& path) { return is_open_as(STDIN_FILENO, path); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void write_text(std::FILE* stream, std::string_view utf8) {
  std::fwrite(utf8.data(), 1, utf8.size(), stream);
  std::fflush(stream);
}

long process_id() { return getpid(); }

std::vector<std::string> start_process(int count, char** words) {
#ifdef __GLIBC__
  // Left to itself glibc comes to keep even a long take's arrays in its heap, where the holes that they leave
  // add a tenth to the peak. The arrays of a take of some minutes are below this size, and are quicker there.
  constexpr int kOwnMappingBytes = 4'000'000;
  mallopt(M_MMAP_THRESHOLD, kOwnMappingBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kOwnMappingBytes);
#endif
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle_unless_ignored(signal, end_by_signal);
  // Every output stays claimed until all are written, and --person all can have thousands.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  return {words + std::min(count, 1), words + count};
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int which) {
      interrupted = true;
      std::signal(which, end_by_signal);
    });
  }
  // A closing terminal can send this twice, once itself and once through the shell.
  handle_unless_ignored(SIGHUP, [](int /*which*/) { interrupted = true; });
}

void sharpen_sleep() {}

bool was_interrupted() { return interrupted; }

std::optional<std::string> to_cp932(std::string_view utf8) { return recoded(utf8, "UTF-8", "CP932"); }

std::optional<std::string> from_cp932(std::string_view bytes) { return recoded(bytes, "CP932", "UTF-8"); }

}  // namespace posebake
