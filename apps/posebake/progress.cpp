#include "progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "console.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake::cli {

ProgressBar::ProgressBar() : shown_(is_terminal(stderr) && verbosity() != Verbosity::Quiet) {}

void ProgressBar::show(double share, const std::string& text) {
  constexpr std::size_t kCells = 24;
  if (!shown_ || seconds() < drawn_at_ + 0.1) return;
  drawn_at_ = seconds();
  const std::string bar(static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * kCells), '#');
  const auto left = static_cast<long>(drawn_at_ * (1 - share) / std::max(share, 1e-4) + 0.999);
  const std::string line =
      fmt::format("[{:-<{}}] {}, {}:{:02} left", bar, kCells, text, left / 60, left % 60);
  width_ = std::max(width_, line.size());
  write_text(stderr, fmt::format("\r{:<{}}", line, width_));
}

// With spaces, since older Windows consoles know no escape codes.
void ProgressBar::clear() {
  if (width_ > 0) write_text(stderr, '\r' + std::string(width_, ' ') + '\r');
  width_ = 0;
}

}  // namespace posebake::cli
