// A plugin written against the SDK of release f2e6aeb.
//
// Its cases check what the SDK gives them, or report it as counters, and most report made-up times.
// With CANDIDATE defined, the cases named verdict_* behave differently, so that a comparison of the
// two builds has each verdict. Its own messages all start with "the plugin says".
#include <unistd.h>

#include <atomic>
#include <benchdock/plugin.hpp>
#include <benchdock/stream.hpp>
#include <benchdock/threads.hpp>
#include <cstdlib>
#include <fstream>
#include <numeric>

namespace {

namespace bd = benchdock;
using std::int64_t;

#ifdef CANDIDATE
constexpr bool is_candidate = true;
#else
constexpr bool is_candidate = false;
#endif

void report_time(bd::State& state, double nanoseconds) {
  state.measure_manual([=] { return std::chrono::duration<double, std::nano>(nanoseconds); });
}

void hang() {
  for (;;) pause();
}

void variants(bd::State& state) {
  auto const size = state.get<int64_t>("size");
  auto const method = state.get<std::string>("method");
  state.set_items(size);
  state.set_bytes(8 * size);
  report_time(state, size * (method == "slow" ? 1000.0 : method == "fast" ? 100.0 : 10.0));
}

void parameters(bd::State& state) {
  state.set_counter("count", state.get<int>("count"));
  state.set_counter("share", state.get<double>("share"));
  state.set_counter("enabled", state.get<bool>("enabled"));
  state.set_counter("text_length", state.get<std::string>("text").size());
  report_time(state, 100);
}

void file(bd::State& state) {
  state.require(std::ifstream(state.get<std::string>("file")).good(), "the file opens");
  report_time(state, 100);
}

void settings(bd::State& state) {
  char const* const variable = std::getenv("ANSWER");
  state.set_counter("answer", variable != nullptr ? std::atoi(variable) : 0);
  state.set_counter("seed", state.seed());
  state.set_counter("threads", state.threads());
  state.set_fact("released.fact", "known");
  state.need_memory(1024);
  state.require(access(state.cache_dir().c_str(), W_OK) == 0, "the cache folder is writable");
  report_time(state, 100);
}

void timed(bd::State& state) {
  auto const how = state.get<std::string>("how");
  std::atomic<int64_t> calls = 0;
  if (how == "body") {
    state.measure([&] { return ++calls; });
  } else if (how == "inputs") {
    state.count_allocations();
    state.measure([] { return 0; },
                  [&](int& uses) {
                    state.require(++uses == 1, "each input is used once");
                    bd::keep(std::make_unique<char[]>(100));
                    ++calls;
                  });
  } else if (how == "batch") {
    state.cold_cache();
    state.measure_batch([&](int64_t count) { calls += count; });
  } else {
    state.set_items(10);
    bd::measure_threads(state, 2, [&](int /*thread*/) { ++calls; });
  }
  state.require(calls > 0 && !state.failed(), "the body ran");
}

void fails(bd::State& state) {
  auto const how = state.get<std::string>("how");
  if (how == "skip") state.skip("the plugin says that it cannot run here");
  state.require(how != "wrong", "the plugin says that the answer is right");
  if (how == "throw") throw std::runtime_error("the plugin says that something broke");
  state.measure([&] {
    std::fputs("last words\n", stderr);
    how == "crash" ? std::abort() : hang();
  });
}

void tensors(bd::State& state) {
  bd::Random random(7);
  state.set_counter("random_integer", random.integer(0, 1'000'000));
  state.set_counter("random_real", random.uniform());
  state.set_counter("float16_bits", bd::Float16(1.5F).bits);
  state.set_counter("bfloat16_bits", bd::BFloat16(1.5F).bits);

  bd::Array<float> const expected({2, 2}, {1, 2, 3, 4});
  bd::Array<float> const found({2, 2}, {1, 2, 3, 4.001F});
  state.require(expected.holds<float>() && expected.bytes() == 16 && expected.shape()[1] == 2,
                "an array knows its type and shape");
  state.require(bd::find_mismatch("x", expected, found, {0.01}).empty(), "the arrays are close");
  state.require(!bd::find_mismatch("x", expected, found).empty(), "the arrays are not equal");
  bd::poison(found);
  state.require(bd::is_close(std::nan(""), found[0], {}), "a poisoned real is NaN");
  report_time(state, 100);
}

int64_t sum_of(bd::Stream const& stream) {
  int64_t sum = 0;
  stream.for_each([&](int64_t x) { sum += x; });
  return sum;
}

void streams(bd::State& state) {
  auto const numbers = bd::Stream::generate(10, [](int64_t i) { return i; });
  auto const odd = numbers.filter([](int64_t x) { return x % 2 == 1; });
  state.set_counter("length", numbers.length());
  state.set_counter("odd_squares", sum_of(odd.map([](int64_t x) { return x * x; })));
  state.set_counter("slices", sum_of(bd::Stream::slice(bd::Array<int64_t>({3}, {5, 6, 7}))));

  bd::Function const add_one = [](bd::Stream const& input) {
    return input.map([](int64_t x) { return x + 1; });
  };
  bd::OpCall branch("choose_fastest.branch");
  branch.set("input", numbers).set("branches", {add_one, add_one});
  auto const output = branch.run().result<bd::Stream>("output");
  state.set_counter("branched", sum_of(output));

  auto before = output.open();
  before.next();
  auto after = output.open();
  after.restore(before.save());
  state.set_counter("after_checkpoint", after.next()->get<int64_t>(0));
  report_time(state, 100);
}

void bundled_ops(bd::State& state) {
  bd::Array<float> const x({2}, {1.5F, 2});
  bd::OpCall add("accumulate_n.add_n", "reference");
  add.set("inputs", std::vector<bd::AnyTensor>{x, x, x}).prepare().run();
  state.set_counter("add_n", add.result_tensor<float>("sum")[0]);

  bd::OpCall loop("control_flow.while_loop");
  loop.set("cond", bd::Function([](int64_t /*sum*/, int64_t i) { return i < 10; }))
      .set("body", bd::Function([](int64_t sum, int64_t i) { return std::pair(sum + i, i + 1); }))
      .set("values", {0, 0});
  auto const results = loop.run().result<std::vector<bd::AnyTensor>>("results");
  state.set_counter("while_loop", results.at(0).as<int64_t const>()[0]);
  state.set_counter("multiply", bd::Function::of_op("control_flow.multiply").call_as<int>(6, 7));
  report_time(state, 100);
}

void scale(bd::Call& call, double factor) {
  auto const x = call.tensor<double const>("x");
  auto const y = call.output<double>("y", x.shape());
  double const offset = call.has("offset") ? call.get<double>("offset") : 0;
  std::transform(x.begin(), x.end(), y.begin(), [=](double v) { return factor * v + offset; });
  call.set_output("total", std::accumulate(y.begin(), y.end(), 0.0));
}

/// An op that is judged by a tolerance, with a right, a wrong and a declining implementation.
void add_scale_op(bd::Plugin& plugin) {
  plugin.add_op("scale", "Multiplies each element by a factor, and adds an offset")
      .argument("x", bd::kind::tensor, "float64")
      .argument("factor", bd::kind::real, "what to multiply by", 2.0)
      .argument("offset", bd::kind::real.optional(), "what to add")
      .output("y", bd::kind::tensor, "the scaled elements")
      .output("total", bd::kind::real, "their sum")
      .validate([](bd::Arguments const& given) {
        if (given.any_tensor("x").shape().empty()) given.refuse("x needs an axis");
      })
      .trials(2,
              [](bd::Trial& trial) {
                trial.set("x", trial.random().tensor<double>({3 + trial.index()}, 1, 2));
                if (auto const like = trial.like())
                  trial.set("factor", like->get<double>("factor"));
              })
      .values("x", 1, 2)
      .magnitudes("x", 0.5, 4)
      .deterministic()
      .tolerance(1e-12, 1e-12)
      .default_impl("prepared");
  plugin.add_impl("scale", "reference",
                  [](bd::Call& call) { scale(call, call.get<double>("factor")); });
  plugin.add_impl(
      "scale", "prepared", [](bd::Call& call) { return call.get<double>("factor"); },
      [](bd::Call& call, double factor) { scale(call, factor); });
  plugin.add_impl("scale", "mistaken", [](bd::Call& call) { scale(call, -1); });
  plugin.add_impl("scale", "declining", [](bd::Call& call) { call.skip("it serves nothing"); });

  auto const measure_scale = [](bd::State& state) {
    bd::Array<double> const x({3}, {1, 2, 3});
    bd::OpCall call("released.scale");
    state.measure(call.set("x", x).set("factor", 10.0));
    state.set_counter("total", call.run().result<double>("total"));
  };
  plugin.add_case("scale", "Times the op", measure_scale).implementations("released.scale");
}

/// An op that gives a stream, and is judged by a rule of its own.
void add_count_op(bd::Plugin& plugin) {
  plugin.add_op("count", "Counts from 0")
      .argument("length", bd::kind::integer, "how many numbers")
      .output("numbers", bd::kind::stream, "the numbers")
      .trial([](bd::Trial& trial) { trial.set("length", 5); })
      .rule([](bd::Outcome const& outcome) {
        auto const length = outcome.get<int64_t>("length");
        outcome.require(sum_of(outcome.result<bd::Stream>("numbers")) == length * (length - 1) / 2,
                        "the numbers add up");
      });
  plugin.add_impl("count", "reference", [](bd::Call& call) {
    auto const length = call.get<int64_t>("length");
    auto const open = [length](bd::Opening /*opening*/) {
      return [length, next = int64_t{0}]() mutable {
        return next < length ? std::optional(next++) : std::nullopt;
      };
    };
    call.set_output("numbers", bd::Stream({bd::part<int64_t>()}, length, open));
  });
  plugin.add_case("count", "Times the op", [](bd::State& state) {
    state.measure(bd::OpCall("released.count").set("length", 4));
  });
}

void add_verdict_cases(bd::Plugin& plugin) {
  auto const add = [&](char const* name, double baseline_ns, double candidate_ns) {
    plugin.add_case(name, "", [=](bd::State& state) {
      report_time(state, is_candidate ? candidate_ns : baseline_ns);
    });
  };
  add("verdict_same", 100, 100);
  add("verdict_slower", 100, 1000);
  add("verdict_faster", 1000, 100);
  add(is_candidate ? "verdict_added" : "verdict_removed", 100, 100);
  plugin.add_case("verdict_failed", "",
                  [](bd::State& state) { is_candidate ? std::abort() : report_time(state, 100); });
}

/// While a file named "hang" exists, the second step hangs, so that the run can be killed there.
void steps(bd::State& state) {
  auto const step = state.get<int>("step");
  if (step == 2 && access("hang", F_OK) == 0) hang();
  report_time(state, 100 * step);
}

}  // namespace

BENCHDOCK_PLUGIN("released", "1.0.0", plugin) {
  plugin.set_doc("Uses a broad part of the SDK");
  if (std::getenv("REUSE_WORKERS") != nullptr) plugin.reuse_workers();

  plugin.add_case("variants", "Each method is ten times as fast as the one before", variants)
      .param("size", {1}, "the number of items")
      .bounds(1, 1'000'000)
      .variants("method", {"slow", "fast"}, "how to do it")
      .also({"fastest"});
  plugin.add_case("parameters", "Reports its parameters as counters", parameters)
      .param("count", {1, 2})
      .param("share", {0.25, 0.5})
      .param("enabled", {true})
      .param("text", {"plain"})
      .open()
      .point({1, 0.5}, "BM_first")
      .point({2, 0.25}, "BM_second");
  plugin
      .add_case("types", "", bd::Types<std::int8_t, std::array<char, 10>>{"byte", "ten_bytes"},
                [](bd::State& state, auto type) {
                  report_time(state, 100.0 * sizeof(typename decltype(type)::type));
                })
      .as_variants();
  plugin.add_case("numbers", "", bd::Types<float, int64_t>{}, [](bd::State& state, auto type) {
    report_time(state, 100.0 * sizeof(typename decltype(type)::type));
  });
  plugin.add_case(bd::as_name("my file@2"), "", file).param("file", {"plugin.cpp"}).path();
  plugin.add_case("settings", "", settings);
  plugin.add_case("timed", "", timed).param("how", {"body", "inputs", "batch", "threads"});
  plugin.add_case("fails", "", fails).param("how", {"skip", "wrong", "throw", "crash", "hang"});
  plugin.add_case("tensors", "", tensors);
  plugin.add_case("streams", "", streams);
  plugin.add_case("bundled_ops", "", bundled_ops);
  plugin.add_case("steps", "", steps).param("step", {1, 2, 3});
  add_scale_op(plugin);
  add_count_op(plugin);
  add_verdict_cases(plugin);
}
