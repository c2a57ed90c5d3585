// How far a conversion has got.
#pragma once

#include <functional>
#include <string_view>

namespace posebake {

/// While it lives, it hears what the thread that made it reports.
class ProgressWatcher {
 public:
  /// `share` is a rough guess at how much of the whole conversion is done, from 0 to 1.
  using Listener = std::function<void(std::string_view stage, double share)>;

  explicit ProgressWatcher(Listener listener);
  ~ProgressWatcher();
  ProgressWatcher(const ProgressWatcher&) = delete;
  ProgressWatcher& operator=(const ProgressWatcher&) = delete;

 private:
  Listener listener_;
  const Listener* previous_;
};

/// Says that `stage` is under way, and `done` of it finished. The stages are those of progress.cpp.
void report_progress(std::string_view stage, double done = 0);

}  // namespace posebake
