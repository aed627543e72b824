// The only file of this plugin that includes oneTBB. Tasks are handed over under our own mutex,
// because ThreadSanitizer cannot see the synchronisation inside an uninstrumented oneTBB.
#include "control_flow/executors/tasks.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <deque>
#include <map>
#include <mutex>

#include "common/pipeline/error.hpp"

namespace control_flow {
namespace {

/// The mutex is global, not a member: a thread must lock it before touching a group, so that the
/// lock orders the thread after the group's construction.
constinit std::mutex handover;

/// Arenas are slow to start, so they are kept for the life of the process.
tbb::task_arena& arena_for(int threads) {
  static auto& arenas = *new std::map<int, tbb::task_arena>();
  auto const allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  threads = std::min(threads, static_cast<int>(allowed));
  std::scoped_lock const lock(handover);
  return arenas.try_emplace(threads, threads).first->second;
}

}  // namespace

struct Tasks::State {
  explicit State(int threads) : arena(arena_for(threads)) {}

  void run_one() {
    std::unique_lock lock(handover);
    {
      auto const task = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      task();
    }
    lock.lock();
  }

  tbb::task_arena& arena;
  tbb::task_group group;
  std::deque<std::function<void()>> waiting;
};

Tasks::Tasks(int threads) : state_(std::make_unique<State>(threads)) {}

Tasks::~Tasks() = default;

void Tasks::spawn(std::function<void()> task) {
  auto* const state = state_.get();
  {
    std::scoped_lock const lock(handover);
    state->waiting.push_back(std::move(task));
  }
  state->arena.execute([state] { state->group.run([state] { state->run_one(); }); });
}

void Tasks::wait() {
  state_->arena.execute([this] { state_->group.wait(); });
  std::scoped_lock const lock(handover);
}

void run_lanes(std::int64_t lanes, int threads, std::function<void(std::int64_t)> const& work) {
  if (lanes <= 1) return work(0);
  std::vector<std::exception_ptr> errors(lanes);
  auto const run = [&](std::int64_t lane) {
    errors[lane] = pipeline::attempt([&] { work(lane); });
  };
  Tasks tasks(threads);
  for (std::int64_t lane = 1; lane < lanes; ++lane) tasks.spawn([&run, lane] { run(lane); });
  run(0);
  tasks.wait();
  for (auto const& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace control_flow
