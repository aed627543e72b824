// Each obstacle gets a warning, since whole workers pair less well than slices.
#include "engine/measure/admission.hpp"

#include <algorithm>
#include <utility>

#include "analysis/wanted_metrics.hpp"

namespace benchdock::host {
namespace {

void warn_of_whole_workers(Member const& member, std::string const& obstacle) {
  member.samples.warn_once("the workers of this comparison " + obstacle +
                           ", so whole workers take turns, and drift cancels less well");
}

bool is_gpu_driver(LoadedFile const& file) {
  return Path(file.path).filename().string().starts_with("libcuda.so");
}

std::int64_t memory_of(Member const& member) {
  return std::max(member.memory, member.samples.peak_memory_bytes);
}

}  // namespace

bool any_holds_gpu(ActiveWorkers const& workers) {
  return std::ranges::any_of(workers, &Session::holds_gpu, &ActiveWorker::session);
}

Precautions Precautions::for_metrics(Group const& group, Launcher const& launcher) {
  return {wants(group, "peak_memory") &&
          work_of(group.members.front(), launcher).abilities().runs_in_worker};
}

Precautions Precautions::taken_in(std::span<Samples const> measured) {
  auto const has_rotated = [](Samples const& of) { return of.worker_result.inputs.has_value(); };
  return {measured.front().had_fresh_workers, measured.front().kept_apart_for,
          std::ranges::any_of(measured, has_rotated) ? Rotating::yes : Rotating::no};
}

bool Admission::admits(Member const& member, ActiveWorkers const& workers) {
  constexpr std::size_t max_at_once = 128;
  if (workers.empty()) return true;
  if (keeps_apart_for_ != Collision::none) {
    warn_of_whole_workers(members_.front(),
                          keeps_apart_for_ == Collision::seen
                              ? "write the same file or use the same port"
                              : "may share a file or a port, from a child process or a static "
                                "program");
    return false;
  }
  // A member that has not run yet is assumed to need as much memory as the largest that has.
  auto const need = memory_of(member) > 0
                        ? memory_of(member)
                        : std::ranges::max_element(members_, {}, &Member::memory)->memory;
  auto room = memory_limit_;
  for (auto const& active : workers) room -= active.session.is_open() ? active.member.memory : 0;
  if (need + need / 8 > room) {
    warn_of_whole_workers(members_.front(), "do not fit in memory together");
    return false;
  }
  return workers.size() < max_at_once && !(gpu_is_full_ && any_holds_gpu(workers));
}

void Admission::note_full_gpu(Member& member) {
  gpu_is_full_ = true;
  warn_of_whole_workers(member, "cannot share the GPU");
}

bool Admission::may_overlap(std::size_t workers) const {
  std::int64_t most_memory = 0;
  for (auto const& member : members_) {
    auto const& result = member.samples.worker_result;
    // One that has failed or skipped may have found the GPU taken by another lane.
    if (member.pacer->needs_all_cpus() || result.collision != Collision::none || member.holds_gpu ||
        std::ranges::any_of(result.files, is_gpu_driver))
      return false;
    most_memory = std::max(most_memory, memory_of(member));
  }
  return std::cmp_less_equal(most_memory * workers, memory_limit_);
}

}  // namespace benchdock::host
