// `make_fuzz_seeds FOLDER` writes one valid input for each of the npy and messages fuzzers.
#include "protocol/messages.hpp"
#include "worker/call/npy.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an abort fails the build, as it should.
int main(int argc, char** argv) {
  using namespace benchdock::host;
  if (argc != 2) return 2;
  Path const folder = argv[1];
  replace_file(folder / "npy/seed", write_npy(benchdock::Array<float>({2, 3})));
  JobResult const done{{.counters = {{"n", 1}}},
                       PluginInfo{.cases = {{"a/b", "", {{"p", "", {1.5}}}}}, .ops = {{}}}};
  replace_file(folder / "messages/seed", frame(MessageKind::phase, pack(Phase::checking)) +
                                             frame(MessageKind::ready, pack(Traits{})) +
                                             frame(MessageKind::slice, pack(Slice{})) +
                                             frame(MessageKind::done, pack(done)));
}
