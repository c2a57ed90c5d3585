#include <iconv.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/replace.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake {
namespace {

std::atomic<bool> interrupted = false;
/// A handler may not lock or allocate, so this is a fixed table. A file that finds it full is not removed.
std::array<std::atomic<const char*>, 256> doomed_files;

void end_by_signal(int which) {
  for (const auto& slot : doomed_files) {
    if (const char* file = slot) unlink(file);
  }
  std::signal(which, SIG_DFL);
  std::raise(which);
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
  return FileHandle(std::fopen(path.c_str(), mode == OpenMode::Read ? "rb" : "wb"));
}

std::error_code replace_file(const std::filesystem::path& draft, const std::filesystem::path& target) {
  std::error_code failure;
  std::filesystem::rename(draft, target, failure);
  return failure;
}

std::string describe(const std::error_code& failure) { return failure.message(); }

// Any bytes are a name here, valid UTF-8 or not.
std::string native_name(std::string_view utf8) { return std::string(utf8); }

std::string comparable_name(const std::filesystem::path& path) { return path.native(); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void write_text(std::FILE* stream, std::string_view utf8) {
  std::fwrite(utf8.data(), 1, utf8.size(), stream);
  std::fflush(stream);
}

long process_id() { return getpid(); }

RemoveOnSignal::RemoveOnSignal(std::filesystem::path file) : file_(std::move(file)) {
  for (auto& slot : doomed_files) {
    if (const char* free = nullptr; slot.compare_exchange_strong(free, file_.c_str())) return;
  }
}

RemoveOnSignal::~RemoveOnSignal() {
  for (auto& slot : doomed_files) {
    if (slot == file_.c_str()) slot = nullptr;
  }
}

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
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, end_by_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // As nohup asks.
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
}

bool was_interrupted() { return interrupted; }

std::optional<std::string> to_cp932(std::string_view utf8) { return recoded(utf8, "UTF-8", "CP932"); }

std::optional<std::string> from_cp932(std::string_view bytes) { return recoded(bytes, "CP932", "UTF-8"); }

}  // namespace posebake
