#include <fcntl.h>
#include <io.h>
#include <windows.h>
// These need windows.h first.
#include <shellapi.h>
#include <timeapi.h>

#include <array>
#include <atomic>
#include <mutex>
#include <set>

#include "posebake/core/platform/claimed_file.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake {
namespace {

constexpr UINT kCp932 = 932;

std::atomic<bool> catching = false;
std::atomic<bool> interrupted = false;
/// Windows answers Ctrl-C on a thread of its own, which may lock.
std::mutex doomed_guard;
std::set<std::wstring> doomed_files;

BOOL WINAPI on_console_event(DWORD event) {
  if (catching && event <= CTRL_BREAK_EVENT && !interrupted.exchange(true)) return TRUE;
  if (catching && event == CTRL_CLOSE_EVENT) {
    // Windows ends the program when this returns, or after five seconds.
    constexpr DWORD kTimeToSaveMs = 4500;
    interrupted = true;
    Sleep(kTimeToSaveMs);
  }
  const std::lock_guard lock(doomed_guard);
  for (const std::wstring& file : doomed_files) DeleteFileW(file.c_str());
  return FALSE;
}

/// Nothing if `flags` ask for valid text, and it is not.
std::optional<std::wstring> widened(std::string_view text, UINT page, DWORD flags = MB_ERR_INVALID_CHARS) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(page, flags, std::to_address(text.begin()), size, wide.data(), size));
  if (wide.empty() && !text.empty()) return std::nullopt;
  return wide;
}

/// `lossy` is set where a character has no counterpart. It must be null for UTF-8.
std::string narrowed(const std::wstring& wide, UINT page = CP_UTF8, BOOL* lossy = nullptr) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(page, lossy != nullptr ? WC_NO_BEST_FIT_CHARS : 0, wide.data(),
                                  static_cast<int>(wide.size()), text.data(), static_cast<int>(text.size()),
                                  nullptr, lossy));
  return text;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as integers.
HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }
HANDLE handle_of(std::FILE* stream) { return as_handle(_get_osfhandle(_fileno(stream))); }

void set_errno_from(DWORD error) {
  errno = std::system_category().default_error_condition(static_cast<int>(error)).value();
}

/// Takes over `handle`, which is invalid where the call that made it has just failed.
FileHandle stream_of(HANDLE handle, const char* mode) {
  if (handle == INVALID_HANDLE_VALUE) {
    set_errno_from(GetLastError());
    return nullptr;
  }
  return FileHandle(_fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY), mode));
}

}  // namespace

FileHandle open_file(const std::filesystem::path& path, OpenMode mode) {
  const bool reads = mode == OpenMode::Read;
  if (path == "-") {
    _setmode(_fileno(reads ? stdin : stdout), _O_BINARY);
    return FileHandle(reads ? stdin : stdout);
  }
  const DWORD creation = reads ? OPEN_EXISTING : mode == OpenMode::Write ? CREATE_ALWAYS : CREATE_NEW;
  // Unlike _wfopen this lets another program replace a file that is being read.
  return stream_of(CreateFileW(path.c_str(), reads ? GENERIC_READ : GENERIC_WRITE,
                               FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                               FILE_ATTRIBUTE_NORMAL, nullptr),
                   reads ? "rb" : "wb");
}

// The claim is an open handle that lets nobody else write.
ClaimedFile::ClaimedFile(std::filesystem::path path) : path_(std::move(path)) {
  // Access is denied for the moment in which the last holder is removing the file.
  constexpr int kTries = 5;
  constexpr DWORD kPauseMs = 10;
  DWORD error = ERROR_ACCESS_DENIED;
  for (int tries = 0; tries < kTries && error == ERROR_ACCESS_DENIED; ++tries) {
    if (tries > 0) Sleep(kPauseMs);
    HANDLE handle = CreateFileW(path_.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                                CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle != INVALID_HANDLE_VALUE) {
      handle_ = reinterpret_cast<std::intptr_t>(handle);
      state_ = State::Held;
      const std::lock_guard lock(doomed_guard);
      doomed_files.insert(path_.native());
      return;
    }
    error = GetLastError();
  }
  if (error == ERROR_SHARING_VIOLATION) state_ = State::Busy;
  set_errno_from(error);
}

ClaimedFile::~ClaimedFile() {
  if (state_ != State::Held) return;
  const std::lock_guard lock(doomed_guard);
  if (!was_moved_) {
    doomed_files.erase(path_.native());
    DeleteFileW(path_.c_str());
  }
  CloseHandle(as_handle(handle_));
}

FileHandle ClaimedFile::open() const {
  HANDLE copy = nullptr;
  const BOOL done = DuplicateHandle(GetCurrentProcess(), as_handle(handle_), GetCurrentProcess(), &copy, 0,
                                    FALSE, DUPLICATE_SAME_ACCESS);
  return stream_of(done != FALSE ? copy : INVALID_HANDLE_VALUE, "wb");
}

// MinGW's std::filesystem::rename would lose the cause of a failure, such as a program that has the file
// open.
std::error_code ClaimedFile::move_to(const std::filesystem::path& target) {
  const std::lock_guard lock(doomed_guard);
  was_moved_ = MoveFileExW(path_.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
  if (!was_moved_) return {static_cast<int>(GetLastError()), std::system_category()};
  doomed_files.erase(path_.native());
  return {};
}

std::string describe(const std::error_code& failure) {
  if (failure.category() != std::system_category()) return failure.message();
  std::array<wchar_t, 512> text{};
  std::wstring words(text.data(),
                     FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                                    failure.value(), 0, text.data(), text.size(), nullptr));
  words.erase(words.find_last_not_of(L". \r\n") + 1);
  return words.empty() ? "Windows error " + std::to_string(failure.value()) : narrowed(words);
}

std::wstring native_name(std::string_view utf8) {
  const std::optional<std::wstring> name = widened(utf8, CP_UTF8);
  return name ? *name : widened(utf8, CP_ACP, 0).value_or(std::wstring());
}

std::string comparable_name(const std::filesystem::path& path) {
  std::wstring name = path.generic_wstring();
  CharUpperBuffW(name.data(), static_cast<DWORD>(name.size()));
  return narrowed(name);
}

// MinGW's std::filesystem::canonical follows neither links nor junctions.
std::optional<std::filesystem::path> resolved(const std::filesystem::path& path) {
  HANDLE handle = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return std::nullopt;
  std::wstring name(GetFinalPathNameByHandleW(handle, nullptr, 0, 0), L'\0');
  name.resize(GetFinalPathNameByHandleW(handle, name.data(), static_cast<DWORD>(name.size()), 0));
  CloseHandle(handle);
  // The name comes in the form for long paths, which std::filesystem does not take apart.
  constexpr std::wstring_view kShare = LR"(\\?\UNC\)";
  constexpr std::wstring_view kDrive = LR"(\\?\)";
  if (name.starts_with(kShare)) return LR"(\\)" + name.substr(kShare.size());
  if (name.starts_with(kDrive)) return name.substr(kDrive.size());
  return std::nullopt;
}

bool is_standard_input(const std::filesystem::path& path) {
  const FileHandle file = open_file(path, OpenMode::Read);
  BY_HANDLE_FILE_INFORMATION named{};
  BY_HANDLE_FILE_INFORMATION input{};
  return file && GetFileInformationByHandle(handle_of(file.get()), &named) != 0 &&
         GetFileInformationByHandle(handle_of(stdin), &input) != 0 &&
         named.dwVolumeSerialNumber == input.dwVolumeSerialNumber &&
         named.nFileIndexHigh == input.nFileIndexHigh && named.nFileIndexLow == input.nFileIndexLow;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

void write_text(std::FILE* stream, std::string_view utf8) {
  if (is_terminal(stream)) {
    const std::wstring wide = widened(utf8, CP_UTF8, 0).value_or(std::wstring());
    DWORD written = 0;
    WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr);
  } else {
    std::fwrite(utf8.data(), 1, utf8.size(), stream);
    std::fflush(stream);
  }
}

long process_id() { return static_cast<long>(GetCurrentProcessId()); }

// main's own arguments are in the system's code page, which cannot hold every name.
std::vector<std::string> start_process(int /*count*/, char** /*words*/) {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) arguments.push_back(narrowed(words[index]));
  LocalFree(static_cast<HLOCAL>(words));
  return arguments;
}

void catch_interrupts() { catching = true; }

void sharpen_sleep() { timeBeginPeriod(1); }

bool was_interrupted() { return interrupted; }

std::optional<std::string> to_cp932(std::string_view utf8) {
  const std::optional<std::wstring> wide = widened(utf8, CP_UTF8);
  if (!wide) return std::nullopt;
  BOOL lossy = FALSE;
  const std::string bytes = narrowed(*wide, kCp932, &lossy);
  return lossy != FALSE ? std::nullopt : std::optional(bytes);
}

std::optional<std::string> from_cp932(std::string_view bytes) {
  const std::optional<std::wstring> wide = widened(bytes, kCp932);
  return wide ? std::optional(narrowed(*wide)) : std::nullopt;
}

}  // namespace posebake
