#include "posebake/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

namespace posebake {
namespace {

thread_local int budget = 1;

}  // namespace

ThreadBudget::ThreadBudget(int threads) : previous_(budget) {
  budget = threads > 0 ? threads : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

ThreadBudget::~ThreadBudget() { budget = previous_; }

int ThreadBudget::current() { return budget; }

void parallel_for(int count, const std::function<void(int)>& work) {
  const int threads = std::min(budget, count);
  if (threads <= 1) {
    for (int index = 0; index < count; ++index) work(index);
    return;
  }

  std::atomic<int> next = 0;
  std::mutex guard;
  std::exception_ptr failure;
  int failed_at = count;
  const auto drain = [&] {
    const ThreadBudget alone(1);
    for (int index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        const std::lock_guard lock(guard);
        if (index < failed_at) {
          failed_at = index;
          failure = std::current_exception();
        }
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int helper = 1; helper < threads; ++helper) helpers.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(int frames, const std::function<void(Span)>& work) {
  constexpr int kBlock = 2048;
  parallel_for((frames + kBlock - 1) / kBlock, [&](int block) {
    work({block * kBlock, std::min(frames, (block + 1) * kBlock)});
  });
}

}  // namespace posebake
