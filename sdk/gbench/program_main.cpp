// Runs a program's `main` on a separate stack that is never unwound, because the benchmarks that
// `main` registers may refer to its local variables. Running `main` on another thread would lose
// the per-thread state that it sets.
#include <sys/mman.h>
#include <ucontext.h>

#include <cfenv>
#include <cstdio>
#include <cstdlib>

#include "hooks.hpp"

/// The plugin's own `main`, or null if it has none. The symbol is hidden so that it cannot resolve
/// to the `main` of the benchdock executable.
extern "C" __attribute__((weak)) int program_main(int argc, char** argv) asm("main");
asm(".hidden main");

namespace benchdock::gbench {
namespace {

struct Visit {
  std::vector<std::string> arguments;
  std::vector<char*> argv;
  ucontext_t outside{};
  ucontext_t inside{};
  std::fenv_t floating_point{};  // saved, as a context switch would undo main's changes
  int exit_code = 0;
};

Visit* visit = nullptr;  // Never freed: libbenchmark keeps argv.

void enter_main() {
  visit->exit_code = program_main(static_cast<int>(visit->arguments.size()), visit->argv.data());
  leave_main();
}

}  // namespace

int run_main_until_benchmarks(std::vector<std::string> arguments) {
  if (program_main == nullptr) return 0;
  visit = new Visit;
  visit->arguments = std::move(arguments);
  for (auto& argument : visit->arguments) visit->argv.push_back(argument.data());
  visit->argv.push_back(nullptr);

  constexpr std::size_t stack_bytes = std::size_t{64} << 20U;
  constexpr std::size_t guard_bytes = std::size_t{64} << 10U;
  void* const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED || mprotect(stack, guard_bytes, PROT_NONE) != 0) {
    std::perror("no stack for main");
    return EXIT_FAILURE;
  }
  getcontext(&visit->inside);
  visit->inside.uc_stack = {stack, 0, stack_bytes};
  makecontext(&visit->inside, enter_main, 0);
  swapcontext(&visit->outside, &visit->inside);
  std::fesetenv(&visit->floating_point);
  return visit->exit_code;
}

void leave_main() {
  if (visit != nullptr) {
    std::fegetenv(&visit->floating_point);
    setcontext(&visit->outside);
  }
  std::fputs("RunSpecifiedBenchmarks was called outside main\n", stderr);
  std::abort();
}

}  // namespace benchdock::gbench
