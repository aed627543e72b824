// Uses the bundled ops with streams and lambdas of its own, and implements one of them.
#include <atomic>
#include <benchdock/plugin.hpp>
#include <benchdock/stream.hpp>
#include <numeric>

namespace {

namespace bd = benchdock;
using std::int64_t;
using Numbers = std::vector<int64_t>;

Numbers read(bd::Cursor& cursor, std::size_t max_count = SIZE_MAX) {
  Numbers numbers;
  for (std::optional<bd::Element> element;
       numbers.size() < max_count && (element = cursor.next());) {
    numbers.push_back(element->get<int64_t>(0));
  }
  return numbers;
}

void chooses(bd::State& state) {
  auto const now = std::make_shared<int64_t>(0);
  auto const costing = [now](int64_t cost) {
    return bd::Function([now, cost](bd::Stream const& input) {
      return input.map([now, cost](int64_t x) { return *now += cost, x + 1; });
    });
  };
  bd::OpCall call("choose_fastest.branch");
  call.set("input", bd::Stream::generate(100, [](int64_t i) { return i; }))
      .set("branches", {costing(30), costing(10), costing(20)})
      .set("policy", state.get<std::string>("policy"))
      .set("clock", bd::Function([now] { return *now; }));
  auto const output = call.run().result<bd::Stream>("output");
  state.measure([&] { output.for_each([](int64_t x) { bd::keep(x); }); });

  Numbers expected(100);
  std::iota(expected.begin(), expected.end(), 1);
  for (std::size_t saved_at = 0; saved_at <= 100; ++saved_at) {
    auto before = output.open();
    auto numbers = read(before, saved_at);
    auto after = output.open();
    after.restore(before.save());
    for (auto const number : read(after)) numbers.push_back(number);
    state.require(numbers == expected, "the elements are the same after a checkpoint");
    state.set_counter("chosen_branch", after.counter("chosen_branch").value_or(-1));
  }
}

int64_t first_result(bd::OpCall& call, char const* name) {
  return call.run().result<std::vector<bd::AnyTensor>>(name).at(0).as<int64_t const>()[0];
}

void loops(bd::State& state) {
  bd::OpCall loop("control_flow.while_loop");
  loop.set("cond", bd::Function([](int64_t, int64_t i) { return i < 10; }))
      .set("body", bd::Function([](int64_t sum, int64_t i) { return std::pair(sum + i, i + 1); }))
      .set("values", {0, 0});
  state.measure(loop);
  state.set_counter("sum", first_result(loop, "results"));
  state.set_counter("limited_sum", first_result(loop.set("maximum_iterations", 3), "results"));
}

void maps(bd::State& state) {
  bd::OpCall map("control_flow.map_fn");
  map.set("fn", bd::Function([](int64_t x) { return (x + 3) * 2; }))
      .set("elements", {1, 2, 3, 4, 5, 6});
  state.measure(map);
  auto const mapped =
      map.run().result<std::vector<bd::AnyTensor>>("mapped").at(0).as<int64_t const>();
  state.require(Numbers(mapped.begin(), mapped.end()) == Numbers{8, 10, 12, 14, 16, 18},
                "each is mapped");
  state.require(bd::Function::of_op("control_flow.multiply").call_as<int>(6, 7) == 42,
                "an op is a function");
}

void branches(bd::State& state) {
  std::atomic<int> runs = 0;
  auto const giving = [&](int64_t number) {
    return bd::Function([&runs, number] { return ++runs, number; });
  };
  bd::OpCall pick("control_flow.switch_case");
  pick.set("branches", {giving(10), giving(20), giving(30)});
  Numbers picked;
  for (int const index : {-1, 0, 2, 3})
    picked.push_back(first_result(pick.set("index", index), "results"));
  picked.push_back(first_result(pick.set("default", giving(40)), "results"));
  bd::OpCall cond("control_flow.cond");
  cond.set("predicate", false).set("if_true", giving(1)).set("if_false", giving(2));
  picked.push_back(first_result(cond, "results"));
  state.require(picked == Numbers{30, 10, 30, 30, 40, 2} && runs == 6,
                "only the chosen branch runs");
  state.measure(cond);
}

void fails(bd::State& state) {
  auto const body = [](int64_t i) {
    return i == 3 ? throw std::runtime_error("the third is bad") : i + 1;
  };
  state.measure(bd::OpCall("control_flow.while_loop")
                    .set("cond", bd::Function([](int64_t) { return true; }))
                    .set("body", bd::Function(body))
                    .set("values", 0));
}

std::vector<double> weights(bd::AnyTensor const& tensor) {
  std::vector<double> found;
  bd::visit_among<double, int64_t>(tensor.dtype(), [&](auto type) {
    for (auto const weight : tensor.as<decltype(type) const>())
      found.push_back(static_cast<double>(weight));
  });
  return found;
}

enum class Fault { none, keeps_all, wrong_class, drops_half };

/// Draws nothing: each class earns its chance with each element, and a whole one lets that pass.
void resample_by_credit(bd::Call& call, Fault fault) {
  if (!call.has("initial") || call.has("class_of") || call.get<std::string>("mode") != "single") {
    return call.skip("serves only the mode single, with initial and without class_of");
  }
  auto chances = weights(call.any_tensor("target"));
  auto const initial = weights(call.any_tensor("initial"));
  for (std::size_t c = 0; c < chances.size(); ++c)
    chances[c] = chances[c] > 0 ? chances[c] / initial[c] : 0;
  double const greatest =
      *std::max_element(chances.begin(), chances.end()) * (fault == Fault::drops_half ? 2 : 1);
  for (auto& chance : chances) chance = fault == Fault::keeps_all ? 1 : chance / greatest;

  auto const input = call.get<bd::Stream>("input");
  auto parts = input.parts();
  parts.insert(parts.begin(), bd::part<int64_t>({}, "classes"));
  auto const open = [input, chances, fault](bd::Opening opening) {
    return [&chances, fault, cursor = input.open(opening),
            credit = std::vector<double>(
                chances.size())]() mutable -> std::optional<std::pair<int64_t, bd::Element>> {
      while (auto const element = cursor.next()) {
        int64_t const label =
            (*element)[0].holds<int>() ? element->get<int>(0) : element->get<int64_t>(0);
        if (credit.at(label) += chances[label]; credit[label] < 1) continue;
        credit[label] -= 1;
        return {{fault == Fault::wrong_class ? 0 : label, *element}};
      }
      return std::nullopt;
    };
  };
  call.set_output("pairs", bd::Stream(parts, bd::unknown_length, open));
}

}  // namespace

BENCHDOCK_PLUGIN("stranger", "1.0.0", plugin) {
  plugin.add_case("chooses", "Its own stream and branches", chooses)
      .param("policy", {"adaptive", "once"});
  plugin.add_case("loops", "Its own cond and body", loops)
      .implementations("control_flow.while_loop");
  plugin.add_case("maps", "Its own fn", maps).implementations("control_flow.map_fn");
  plugin.add_case("branches", "Its own branches", branches);
  plugin.add_case("fails", "A body that throws", fails).implementations("control_flow.while_loop");
  for (auto const& named :
       {std::pair("credit", Fault::none), std::pair("keeps_all", Fault::keeps_all),
        std::pair("wrong_class", Fault::wrong_class), std::pair("drops_half", Fault::drops_half)}) {
    plugin.add_impl("resampling.rejection_resample", named.first,
                    [fault = named.second](bd::Call& call) { resample_by_credit(call, fault); });
  }
}
