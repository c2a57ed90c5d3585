#include "posebake/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace posebake {
namespace {

/// The threads that help one other thread. They wait between its loops.
class Pool {
 public:
  /// Calls `work` on this thread, and on those of up to `helpers` more that wake before it has returned.
  void run(int helpers, const std::function<void()>& work) {
    while (static_cast<int>(threads_.size()) < helpers)
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    std::unique_lock lock(guard_);
    work_ = &work;
    vacancies_ = helpers;
    lock.unlock();
    has_work_.notify_all();
    work();
    lock.lock();
    vacancies_ = 0;
    is_idle_.wait(lock, [&] { return busy_ == 0; });
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(guard_);
    while (has_work_.wait(lock, stop, [&] { return vacancies_ > 0; })) {
      --vacancies_;
      ++busy_;
      lock.unlock();
      (*work_)();
      lock.lock();
      if (--busy_ == 0) is_idle_.notify_one();
    }
  }

  std::mutex guard_;
  std::condition_variable_any has_work_;
  std::condition_variable is_idle_;
  const std::function<void()>* work_ = nullptr;
  int vacancies_ = 0;
  int busy_ = 0;
  std::vector<std::jthread> threads_;  ///< Last, so that they end before what they use.
};

thread_local int budget = 1;
/// It ends with the budget, so that no thread is left when a program forks or unloads the library. It is a
/// plain pointer, since MinGW's destructors of thread-local objects are unsound.
thread_local Pool* pool = nullptr;

}  // namespace

ThreadBudget::ThreadBudget(int threads) : previous_(budget) {
  budget = threads > 0 ? threads : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

ThreadBudget::~ThreadBudget() {
  if (budget > 1 && previous_ == 1) const std::unique_ptr<Pool> ended(std::exchange(pool, nullptr));
  budget = previous_;
}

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
  // Work that sets a budget of its own finds no pool here, and so starts another.
  std::unique_ptr<Pool> own(pool != nullptr ? std::exchange(pool, nullptr) : new Pool);
  own->run(threads - 1, [&] {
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
  });
  pool = own.release();
  if (failure) std::rethrow_exception(failure);
}

void parallel_blocks(int frames, const std::function<void(Span)>& work) {
  constexpr int kBlock = 2048;
  parallel_for((frames + kBlock - 1) / kBlock, [&](int block) {
    work({block * kBlock, std::min(frames, (block + 1) * kBlock)});
  });
}

}  // namespace posebake
