// Tells the guards when the worker may be frozen, and when a case runs.
#include "worker/guards.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "protocol/job.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "worker/programs/guards.h"

namespace benchdock::host {
namespace {

/// Every child that has ended has had a page fault.
long faults_of_ended_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_minflt;
}

bool has_live_child() {
  siginfo_t ignored{};
  return ::waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// A program that a case starts must not pay for loading the guards.
void hide_guards_from_children() {
  auto libraries = split(variable_or_empty("LD_PRELOAD"), ':');
  if (libraries.empty() || !libraries.back().ends_with(guards_library)) return;
  libraries.pop_back();
  ::setenv("LD_PRELOAD", join(libraries, ":").c_str(), 1);
}

}  // namespace

Guards::Guards(Descriptor common_file)
    : common_file_(std::move(common_file)),
      page_(static_cast<Page*>(::mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (page_ == MAP_FAILED) throw std::bad_alloc();
  if (benchdock_restart_calls != nullptr) benchdock_restart_calls(&page_->stop_count);
  hide_guards_from_children();
}

void Guards::begin_waiting() const { page_->stop_count = page_->stop_count | 1; }

void Guards::end_waiting(bool was_frozen) const {
  page_->stop_count = (page_->stop_count | 1) + (was_frozen ? 1 : -1);
}

void Guards::begin_case() {
  page_->has_collided = 0;
  faults_of_children_ = faults_of_ended_children();
  if (benchdock_watch_claims != nullptr)
    benchdock_watch_claims(common_file_.get(), &page_->has_collided);
}

Collision Guards::end_case() const {
  if (benchdock_watch_claims != nullptr) benchdock_watch_claims(-1, nullptr);
  if (page_->has_collided != 0) return Collision::seen;
  return has_live_child() || faults_of_ended_children() != faults_of_children_ ? Collision::possible
                                                                               : Collision::none;
}

}  // namespace benchdock::host
