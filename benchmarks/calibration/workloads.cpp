// The kinds of work.
#include "workloads.hpp"

#include <algorithm>
#include <array>
#include <barrier>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>

#include "ordinary.hpp"

namespace calibration {
namespace {

std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27U) * 0x94D049BB133111EBU;
  return (x ^ x >> 31U) + 1;
}

[[gnu::noinline]] std::uint64_t chain(std::uint64_t x, std::int64_t steps) {
  for (; steps > 0; --steps) x = mix(x);
  return x;
}

Units arithmetic() {
  return [x = std::uint64_t{1}](std::int64_t units) mutable { return x = chain(x, units); };
}

/// One cycle through 256 KiB, which fits the second level of the cache.
Units chasing() {
  std::vector<std::uint32_t> next(std::size_t{1} << 16U);
  std::iota(next.begin(), next.end(), 0);
  std::mt19937 random(std::random_device{}());
  for (auto i = next.size() - 1; i > 0; --i) std::swap(next[i], next[random() % i]);
  return [next, at = 0U](std::int64_t units) mutable {
    for (; units > 0; --units) at = next[at];
    return at;
  };
}

/// Pages of 4 KiB from 64 MiB.
Units streaming() {
  constexpr std::size_t page = 512;
  return [words = std::vector<std::uint64_t>(page << 14U, 1),
          at = std::size_t{0}](std::int64_t units) mutable {
    std::uint64_t sum = 0;
    for (; units > 0; --units, at = (at + page) % words.size())
      sum = std::accumulate(&words[at], &words[at] + page, sum);
    return sum;
  };
}

Units allocating() {
  return [live = std::vector<std::vector<char>>(256),
          x = std::uint64_t{1}](std::int64_t units) mutable {
    for (; units > 0; --units) {
      x = mix(x);
      live[x % live.size()] = std::vector<char>(16 + (x >> 32U) % 400);
    }
    return x;
  };
}

/// Sorts 32 fresh keys, others in each process, so that no branch can be learnt.
Units branching() {
  return [x = std::uint64_t{std::random_device()()}](std::int64_t units) mutable {
    std::array<std::uint64_t, 32> keys{};
    for (; units > 0; --units) {
      for (auto& key : keys) key = x = mix(x);
      std::ranges::sort(keys);
      x += keys[7];
    }
    return x;
  };
}

Units sleeping() {
  return [](std::int64_t units) {
    for (; units > 0; --units) std::this_thread::sleep_for(std::chrono::microseconds(50));
    return 0U;
  };
}

constexpr std::int64_t steps_for_each_thread = 40'000;

/// Two threads that meet before and after each unit.
class Pair {
 public:
  Pair() = default;
  Pair(Pair const&) = delete;
  Pair& operator=(Pair const&) = delete;
  ~Pair() {
    is_over_ = true;
    meeting_.arrive_and_wait();
  }

  std::uint64_t run(std::int64_t units) {
    for (; units > 0; --units) {
      meeting_.arrive_and_wait();
      own_ = chain(own_, steps_for_each_thread);
      meeting_.arrive_and_wait();
    }
    return own_ + others_;
  }

 private:
  void help() {
    for (meeting_.arrive_and_wait(); !is_over_; meeting_.arrive_and_wait()) {
      others_ = chain(others_, steps_for_each_thread);
      meeting_.arrive_and_wait();
    }
  }

  std::barrier<> meeting_{2};
  bool is_over_ = false;
  std::uint64_t own_ = 1;
  std::uint64_t others_ = 2;
  std::jthread helper_{[this] { help(); }};
};

Units threaded() {
  return [pair = std::make_shared<Pair>()](std::int64_t units) { return pair->run(units); };
}

constexpr Kind kind_table[] = {
    {"arithmetic_5ns", arithmetic, 2, 1},
    {"allocating_1us", allocating, 32, 1},
    {"cache_10us", chasing, 3000, 1},
    {"branching_50us", branching, 80, 1},
    {"memory_200us", streaming, 600, 1},
    {"sleeping_400us", sleeping, 4, 1},
    {"threaded_500us", threaded, 4, 1},
    {"branching_1ms", branching, 1500, 1},
    {"arithmetic_50ms", arithmetic, 1.8e7, 1},
    {"rare_cost_15us", arithmetic, 5500, 1000},
    {"unthreaded", arithmetic, 8 * steps_for_each_thread, 1}};  // the work of threaded_500us

std::vector<Kind> const& all_kinds() {
  static auto const all = [] {
    std::vector<Kind> joined(std::begin(kind_table), std::end(kind_table));
    std::ranges::copy(ordinary_kinds(), std::back_inserter(joined));
    std::ranges::copy(loop_kinds(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

}  // namespace

std::vector<std::string> kinds() {
  std::vector<std::string> names;
  for (auto const& kind : all_kinds()) names.emplace_back(kind.name);
  return names;
}

Work make_work(std::string const& kind, double slowdown) {
  auto const found = std::ranges::find(all_kinds(), kind, &Kind::name);
  if (found == all_kinds().end()) throw std::invalid_argument("no such kind of work: " + kind);
  return [run = found->make(), found, slowdown, done = std::int64_t{0},
          units_done = std::int64_t{0}](std::int64_t iterations) mutable {
    done += iterations;
    auto const due =
        static_cast<std::int64_t>(found->units * (done + slowdown * (done - done % found->every)));
    return run(due - std::exchange(units_done, due));
  };
}

}  // namespace calibration
