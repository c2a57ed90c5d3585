// Work spread over threads. It is cut into the same pieces however many there are, so results never
// depend on their number.
#pragma once

#include <functional>

#include "posebake/core/spans.hpp"
#include "posebake/core/wide.hpp"

namespace posebake {

/// While it lives, parallel work started by this thread uses up to `threads`; 0 means every core.
/// Without one, and inside parallel work, everything runs on the calling thread.
class ThreadBudget {
 public:
  explicit ThreadBudget(int threads);
  ~ThreadBudget();
  ThreadBudget(const ThreadBudget&) = delete;
  ThreadBudget& operator=(const ThreadBudget&) = delete;

  static int current();

 private:
  int previous_;
};

/// Calls `work` with each index below `count`. Rethrows the exception of the lowest index that failed.
void parallel_for(int count, const std::function<void(int)>& work);

/// Calls `work` with consecutive blocks that cover the take.
void parallel_blocks(int frames, const std::function<void(Span)>& work);

/// Calls `work(index, found)` as parallel_for does, and returns what the calls added to `found`, in the order
/// of their indices.
template <class Item, class Work>
std::vector<Item> parallel_gather(int count, const Work& work) {
  std::vector<std::vector<Item>> parts(count);
  parallel_for(count, [&](int index) { work(index, parts[index]); });
  std::vector<Item> all;
  for (const std::vector<Item>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

template <class Work>
POSEBAKE_WIDE void each_frame(Span frames, const Work& work) {
  for (int frame = frames.begin; frame < frames.end; ++frame) work(frame);
}

template <class Work>
void parallel_frames(int frames, const Work& work) {
  parallel_blocks(frames, [&](Span block) { each_frame(block, work); });
}

}  // namespace posebake
