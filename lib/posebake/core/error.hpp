// Throwing an Error with its place.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>

#include "posebake/error.hpp"

namespace posebake {

struct Location {
  std::string file;
  long line = 0;  ///< From 1; 0 where the fault has no line.
};

/// Reads as "walk.txt:42: expected 17 points, found 16".
class FileError : public Error {
 public:
  FileError(const Location& at, const std::string& cause)
      : Error(at.line > 0 ? fmt::format("{}:{}: {}", at.file, at.line, cause)
                          : fmt::format("{}: {}", at.file, cause)) {}
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) {
  throw Error(fmt::format(cause, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_at(const Location& at, fmt::format_string<Args...> cause, Args&&... args) {
  throw FileError(at, fmt::format(cause, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `at` in front of any Error that does not yet name a file.
template <class Work>
auto blaming(const Location& at, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(at, error.what());
  }
}

template <class Work>
auto blaming(const std::string& file, const Work& work) {
  return blaming(Location{file}, work);
}

}  // namespace posebake
