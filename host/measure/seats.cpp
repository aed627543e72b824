// Whose turn it is, on which CPU, and what becomes of the slice.
#include "measure/seats.hpp"

#include <sched.h>

#include <algorithm>

#include "worker/pages.hpp"

namespace benchdock::host {
namespace {

/// Keeps the host on the workers' CPU, which then never goes idle between two turns.
class HostPin {
 public:
  explicit HostPin(int cpu) { set_affinity({cpu}); }
  HostPin(HostPin const&) = delete;
  HostPin& operator=(HostPin const&) = delete;
  ~HostPin() { set_affinity(before_); }

 private:
  Cpus before_ = allowed_cpus();
};

/// Pages move once in this many turns; 0 for never. A move takes about half a millisecond for each
/// MiB. It is the same for all seats, or its after-effects would pass for a difference.
std::size_t turns_between_moves(Seats const& seats) {
  std::int64_t largest = 0;
  for (auto const& seat : seats) {
    if (!seat.session.is_open()) continue;
    auto const bytes = movable_bytes(seat.session.worker().id());
    if (!bytes || !seat.member.pace.rewarms()) return 0;
    largest = std::max(largest, *bytes);
  }
  return 2 + (largest >> 20U);
}

void take_turn(Seat& seat, std::size_t round, int cpu, bool moves_pages, std::mt19937_64& random) {
  auto& member = seat.member;
  bool const is_timed = member.pace.is_warm();
  auto grant = member.pace.next(random);
  grant.cpu = member.is_threaded ? -1 : cpu;
  grant.moves_pages = moves_pages && grant.rewarm > 0;
  auto slice = seat.session.run_slice(grant);
  if (!slice) return;
  bool const was_held_back = is_threaded(*slice) && grant.cpu >= 0;
  member.is_threaded = member.is_threaded || is_threaded(*slice);
  if (seat.session.worker().was_suspended()) {
    slice->elapsed_ns = slice->time_ns = std::min(slice->elapsed_ns, slice->thread_cpu_ns);
    slice->rewarm_elapsed_ns = 0;
  } else if (is_timed && !was_held_back) {
    member.samples.add_slice(round, grant, *slice);
  }
  member.pace.record(grant, *slice);
}

}  // namespace

int choose_cpu(Cpus const& cpus, std::mt19937_64& random) {
  // The scheduler has put the host on a free one.
  auto const here = ::sched_getcpu();
  return cpus.contains(here) ? here
                             : *std::next(cpus.begin(), static_cast<int>(random() % cpus.size()));
}

void warm_up(Seat& seat, TurnRules const& rules, std::mt19937_64& random) {
  while (seat.session.is_open() && !seat.member.pace.is_warm())
    take_turn(seat, rules.round, -1, false, random);
}

void take_turns(Seats& seats, TurnRules const& rules, std::mt19937_64& random) {
  auto const cpu = rules.cpus.empty() ? -1 : choose_cpu(rules.cpus, random);
  std::optional<HostPin> pin;
  if (cpu >= 0 &&
      std::ranges::none_of(seats, [](Seat const& seat) { return seat.member.is_threaded; })) {
    pin.emplace(cpu);
  }
  auto const move_every = rules.moves_pages ? turns_between_moves(seats) : 0;

  // The seat that is furthest behind goes next, give or take a slice. So all span the same time.
  auto const draw = [&](Seat& seat) {
    auto const& pace = seat.member.pace;
    seat.next_turn = !seat.session.is_open() || pace.is_done()
                         ? std::numeric_limits<double>::infinity()
                         : pace.progress() + pace.step() * std::uniform_real_distribution()(random);
  };
  std::ranges::for_each(seats, draw);
  while (true) {
    auto& seat = *std::ranges::min_element(seats, {}, &Seat::next_turn);
    if (std::isinf(seat.next_turn)) return;
    take_turn(seat, rules.round, cpu, move_every > 0 && ++seat.turns % move_every == 0, random);
    if (seat.session.is_open() && seats.size() > 1) seat.session.worker().freeze();
    draw(seat);
  }
}

}  // namespace benchdock::host
