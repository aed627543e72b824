// Sends a backtrace from a signal handler. The worker sends only files and offsets, and the
// supervisor looks up the function names.
#include "worker/backtrace.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "protocol/messages.hpp"

namespace benchdock::host {
namespace {

int backtrace_socket = -1;
pid_t backtrace_process = 0;

void on_fatal_signal(int signal) {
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
  void* unused = nullptr;
  // The first call of backtrace() loads a library, which a signal handler must not do.
  ::backtrace(&unused, 1);

  // The handler gets a stack of its own, in case the plugin has overflowed the normal one.
  static std::array<char, std::size_t{256} << 10U> stack;
  stack_t const alternative{.ss_sp = stack.data(), .ss_size = stack.size()};
  ::sigaltstack(&alternative, nullptr);
  struct sigaction action{};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int const signal :
       {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS, backtrace_signal}) {
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace benchdock::host
