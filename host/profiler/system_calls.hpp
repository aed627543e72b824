// Hides a sample's stop from the system call that it interrupted.
//
// The kernel restarts most calls by itself. But a few, such as epoll_wait, fail with EINTR, and a
// long transfer returns early with part of its bytes. Such a call is made again, for what is left.
#pragma once

#include "support/registers.hpp"

namespace benchdock::host {

/// A call that is being made again. Its thread must not be interrupted before the call has ended.
struct RepeatedCall {
  Registers original;
  bool has_begun = false;
};

/// Sets the thread up to repeat its call, if the stop has cut that short. This works only on
/// x86-64.
std::optional<RepeatedCall> repeat_if_cut_short(pid_t thread, Registers const& registers);

/// At the end of the repeated call: gives the thread the result of both parts together.
void finish_repeat(pid_t thread, RepeatedCall const& call);

}  // namespace benchdock::host
