// Intercepts some of libbenchmark's functions. benchdock_add_plugin reads the mangled names from
// this file and passes each to the linker's --wrap. A name that the installed release lacks is
// harmless.
#include "hooks.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses the names
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names

/// Wraps a registration function, and records the family that it returns. The function takes either
/// a pointer or a std::unique_ptr, which is passed by address, so `void*` fits both.
#define KEEP_FAMILY(symbol)                                                      \
  __attribute__((weak)) benchdock::gbench::Family* __real_##symbol(void* owner); \
  benchdock::gbench::Family* __wrap_##symbol(void* owner) {                      \
    return benchdock::gbench::families().emplace_back(__real_##symbol(owner));   \
  }

#define LEAVE_MAIN(symbol) \
  void __wrap_##symbol() { benchdock::gbench::leave_main(); }

// clang-format off
extern "C" {

// RegisterBenchmarkInternal. The first symbol is for releases up to 1.9.1; the others are for later
// releases, with each standard library and each namespace of Benchmark.
KEEP_FAMILY(_ZN9benchmark8internal25RegisterBenchmarkInternalEPNS0_9BenchmarkE)
KEEP_FAMILY(_ZN9benchmark8internal25RegisterBenchmarkInternalESt10unique_ptrINS0_9BenchmarkESt14default_deleteIS2_EE)
KEEP_FAMILY(_ZN9benchmark8internal25RegisterBenchmarkInternalESt10unique_ptrINS_9BenchmarkESt14default_deleteIS2_EE)
KEEP_FAMILY(_ZN9benchmark8internal25RegisterBenchmarkInternalENSt3__110unique_ptrINS0_9BenchmarkENS1_14default_deleteIS3_EEEE)
KEEP_FAMILY(_ZN9benchmark8internal25RegisterBenchmarkInternalENSt3__110unique_ptrINS_9BenchmarkENS1_14default_deleteIS3_EEEE)

// RunSpecifiedBenchmarks: the overloads with up to two reporters, and with a filter in each string
// ABI.
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEv)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_Ss)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterESs)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksESs)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksENSt3__112basic_stringIcNS0_11char_traitsIcEENS0_9allocatorIcEEEE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterENSt3__112basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEE)
LEAVE_MAIN(_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_NSt3__112basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEE)

// The bridge calls the overload that all the others end in. In a static libbenchmark, lld also
// wraps the calls that those others make.
size_t run_with_filter(benchmark::BenchmarkReporter*, benchmark::BenchmarkReporter*, std::string)
#if defined(_LIBCPP_VERSION)
    asm("__real__ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_NSt3__112basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEE");
#elif _GLIBCXX_USE_CXX11_ABI
    asm("__real__ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE");
#else
    asm("__real__ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_Ss");
#endif

void __real__ZN9benchmark5State16StartKeepRunningEv(benchmark::State* state);
void __wrap__ZN9benchmark5State16StartKeepRunningEv(benchmark::State* state) {
  ++benchdock::gbench::open_loops;
  if (benchdock::gbench::watch_loop) benchdock::gbench::watch_loop(true);
  __real__ZN9benchmark5State16StartKeepRunningEv(state);
}

void __real__ZN9benchmark5State17FinishKeepRunningEv(benchmark::State* state);
void __wrap__ZN9benchmark5State17FinishKeepRunningEv(benchmark::State* state) {
  __real__ZN9benchmark5State17FinishKeepRunningEv(state);
  if (benchdock::gbench::watch_loop) benchdock::gbench::watch_loop(false);
  --benchdock::gbench::open_loops;
}

// From 1.9.3, BENCHMARK_MAIN would re-execute the process to turn ASLR off. A worker must not do
// that.
void __wrap__ZN9benchmark23MaybeReenterWithoutASLREiPPc() {}

void __real__ZN9benchmark25ClearRegisteredBenchmarksEv();
void __wrap__ZN9benchmark25ClearRegisteredBenchmarksEv() {
  benchdock::gbench::families().clear();
  __real__ZN9benchmark25ClearRegisteredBenchmarksEv();
}

}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
// NOLINTEND(bugprone-reserved-identifier)

namespace benchdock::gbench {

std::vector<Family*>& families() {
  static std::vector<Family*> all;
  return all;
}

bool hooks_work() {
  auto const before = families().size();
  // libbenchmark never lists or runs a benchmark with this prefix.
  benchmark::RegisterBenchmark("DISABLED_benchdock_hooks", +[](benchmark::State& /*state*/) {});
  bool const was_seen = families().size() > before;
  families().resize(before);
  return was_seen;
}

void run_specified(benchmark::BenchmarkReporter& reporter) {
  run_with_filter(&reporter, nullptr, benchmark::GetBenchmarkFilter());
}

}  // namespace benchdock::gbench
