// Threads for a game that has no job system. npc.hpp leaves this out, and the library itself starts no thread: a game
// that includes it links its platform's threads, which in CMake is `Threads::Threads`.
#pragma once

#include <npc/jobs.hpp>
#include <npc/limits.hpp>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace npc {

namespace detail {

class Workers {
 public:
  Workers() = default;
  ~Workers() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    has_tasks_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }
  Workers(const Workers&) = delete;
  Workers(Workers&&) = delete;
  Workers& operator=(const Workers&) = delete;
  Workers& operator=(Workers&&) = delete;

  void add_thread() {
    threads_.emplace_back([this] {
      std::unique_lock lock(mutex_);
      while (!closing_) {
        has_tasks_.wait(lock, [this] { return closing_ || next_ < count_; });
        run_tasks(lock);
      }
    });
  }

  void run(int count, const std::function<void(int)>& task) noexcept {
    std::unique_lock lock(mutex_);
    if (task_ != nullptr) {
      // Another world has the threads, and waiting for them would leave this one idle.
      lock.unlock();
      for (int index = 0; index < count; ++index) task(index);
      return;
    }
    task_ = &task;
    count_ = unfinished_ = count;
    next_ = 0;
    has_tasks_.notify_all();
    run_tasks(lock);
    all_done_.wait(lock, [this] { return unfinished_ <= 0; });
    task_ = nullptr;
  }

 private:
  void run_tasks(std::unique_lock<std::mutex>& lock) {
    while (next_ < count_) {
      const int index = next_++;
      lock.unlock();
      (*task_)(index);
      lock.lock();
      if (--unfinished_ == 0) all_done_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_tasks_;
  std::condition_variable all_done_;
  const std::function<void(int)>* task_ = nullptr;
  int count_ = 0;
  int next_ = 0;
  int unfinished_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace detail

/// Starts `threads - 1` threads, which work beside the one that steps a world and sleep in between. They end with the
/// last copy of the result. Several worlds may share them. `threads` is brought within 1 to `limits::threads`.
[[nodiscard]] inline Jobs thread_pool(int threads) {
  if (threads <= 1) return {};
  // NOLINTNEXTLINE(readability-use-std-min-max): `min` may be a macro here.
  if (threads > limits::threads) threads = limits::threads;
  const auto workers = std::make_shared<detail::Workers>();
  for (int started = 1; started < threads; ++started) workers->add_thread();
  return {[workers](int count, const std::function<void(int)>& task) { workers->run(count, task); }, threads};
}

}  // namespace npc
