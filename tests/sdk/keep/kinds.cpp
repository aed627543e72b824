// A program that keeps every kind of value, and prints each load or store that did not happen.
#include <sys/mman.h>
#include <unistd.h>

#include <benchdock/half.hpp>
#include <benchdock/keep.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

using benchdock::keep;

namespace {

constexpr std::size_t page_bytes = 65536;
void* page = nullptr;
std::sig_atomic_t volatile was_touched = 0;
int volatile stored_blocks = 0;
int failures = 0;

void on_touch(int /*signal*/) {
  was_touched = 1;
  mprotect(page, page_bytes,
           PROT_READ | PROT_WRITE);  // NOLINT(bugprone-signal-handler): it is a system call
}

void require(bool ok, char const* what) {
  if (!ok) failures += std::puts(what) >= 0 ? 1 : 2;
}

/// The page is protected, so that touching it raises a signal.
template <class T>
void check_load() {
  mprotect(page, page_bytes, PROT_NONE);
  was_touched = 0;
  keep(*static_cast<T*>(page));
  require(was_touched != 0, __PRETTY_FUNCTION__);
}

template <class T>
void check_loads() {
  check_load<T>();
  check_load<T const>();
  check_load<T volatile>();
}

template <class T>
void check(T sample) {
  check_loads<T>();
  keep(sample);
  keep(T(sample));

  // The compiler may remove an allocation whose stores it has removed.
  int const before = stored_blocks;
  auto* const many = new T[64];
  for (int i = 0; i < 64; i += 16) keep(many[i] = sample);
  delete[] many;
  auto* const few = new T[2];
  keep(few[0] = sample);
  delete[] few;
  require(stored_blocks == before + 2, __PRETTY_FUNCTION__);
}

enum class Colour : char { red };
struct Small {
  int bits : 3;
  float real;
  void method() {}
};
struct Large {
  double reals[100];
};
using Floats [[gnu::vector_size(16)]] = float;
__extension__ using Wide = __int128;

}  // namespace

[[gnu::noinline]] void* operator new[](std::size_t size) {
  stored_blocks = stored_blocks + 1;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete[](void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete[](void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}

int main() {
  alarm(60);
  page = mmap(nullptr, page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct sigaction action{};
  action.sa_handler = on_touch;
  sigaction(SIGSEGV, &action, nullptr);
  check(true);
  check('a');
  check(7);
  check(7UL);
  check(Wide{7});
  check(Colour::red);
  check(&failures);
  check(&on_touch);
  check(&Small::real);
  check(&Small::method);
  check(7.0F);
  check(7.0);
  check(7.0L);
  check(benchdock::Float16(7));
  check(Floats{7});
  check(Small{});
  check(Large{});
  check_loads<int[100]>();
  check_loads<std::string>();
  keep(+Small{}.bits);
  keep(on_touch);
  keep(nullptr);
  keep("text");
  keep([] {});
  keep(std::string("text"));
  Wide wide = -(Wide{3} << 70U) - 5;
  keep(wide);
  require(wide == -(Wide{3} << 70U) - 5, "a value has changed");
  return failures;
}
