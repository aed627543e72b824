// Sends a backtrace from a signal handler. The worker sends only files and offsets, and the
// supervisor looks up the function names.
#include "worker/backtrace.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "protocol/messages.hpp"

namespace benchdock::host {
namespace {

int backtrace_socket = -1;
pid_t backtrace_process = 0;
std::uintptr_t main_stack_top = 0;

/// Returns whether the main thread has run out of stack. Such a fault lies far down the stack, and
/// above or just below the stack pointer, where memory is otherwise always valid.
bool is_stack_overflow(siginfo_t const& info, ucontext_t const& context) {
  constexpr std::uintptr_t max_probe_bytes = 64 << 10;
#ifdef __aarch64__
  std::uintptr_t const pointer = context.uc_mcontext.sp;
#else
  auto const pointer = static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
#endif
  auto const address = reinterpret_cast<std::uintptr_t>(info.si_addr);
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  return info.si_signo == SIGSEGV && info.si_code > 0 &&
         ::syscall(SYS_gettid) == backtrace_process && address + max_probe_bytes >= pointer &&
         address < main_stack_top && main_stack_top - address > limit.rlim_cur / 2;
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (is_stack_overflow(*info, *static_cast<ucontext_t const*>(context))) {
    MessageHeader const notice{.kind = MessageKind::stack_overflow};
    write_all(backtrace_socket, {reinterpret_cast<char const*>(&notice), sizeof notice});
  }
  static std::array<char, 16384> message;
  std::array<void*, 26> addresses{};
  int const count = ::backtrace(addresses.data(), addresses.size());
  Dl_info own{};
  ::dladdr(message.data(), &own);

  // Skip the first two frames, which are this handler and the kernel's signal trampoline.
  auto size = sizeof(MessageHeader);
  int shown = 0;
  for (int i = 2; i < count && size + 4200 < message.size(); ++i) {
    Dl_info frame{};
    // A return address points after its call, perhaps into the next function, so step back a byte.
    auto const* const address = static_cast<char const*>(addresses[i]) - (i > 2 ? 1 : 0);
    if (::dladdr(address, &frame) == 0) continue;
    if (frame.dli_fbase == own.dli_fbase && shown > 0) break;
    size += std::snprintf(&message[size], message.size() - size, "%tx %.4096s\n",
                          address - static_cast<char const*>(frame.dli_fbase), frame.dli_fname);
    shown +=
        frame.dli_fbase != own.dli_fbase && std::strstr(frame.dli_fname, "/libc.so") == nullptr;
  }
  MessageHeader const header{.kind = MessageKind::backtrace, .size = size - sizeof header};
  std::memcpy(message.data(), &header, sizeof header);
  if (::getpid() == backtrace_process) write_all(backtrace_socket, {message.data(), size});
  std::raise(signal == backtrace_signal ? SIGKILL : signal);
}

}  // namespace

void send_backtraces_to(int socket) {
  backtrace_socket = socket;
  backtrace_process = ::getpid();
  main_stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  void* unused = nullptr;
  // The first call of backtrace() loads a library, which a signal handler must not do.
  ::backtrace(&unused, 1);

  // The handler gets a stack of its own, in case the plugin has overflowed the normal one.
  static std::array<char, std::size_t{256} << 10U> stack;
  stack_t const alternative{.ss_sp = stack.data(), .ss_size = stack.size()};
  ::sigaltstack(&alternative, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int const signal :
       {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS, backtrace_signal}) {
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace benchdock::host
