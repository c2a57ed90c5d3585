// A progress bar on standard error.
#pragma once

#include <chrono>
#include <string>

namespace posebake::cli {

/// It shows only on a terminal, and not when quiet.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  bool is_shown() const { return shown_; }
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  /// `share` runs from 0 to 1. It is drawn at most ten times a second, and not in the first tenth.
  void show(double share, const std::string& text);
  /// Call it before printing a line.
  void clear();

 private:
  bool shown_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = 0;
  std::size_t width_ = 0;
};

}  // namespace posebake::cli
