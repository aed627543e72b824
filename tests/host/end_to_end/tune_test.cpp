// Tunes sources whose speed and whose answers follow from their defines.
#include "common.hpp"

namespace {

/// `priced` is fastest where TILE is the size. With T at 3, it is faster still, but wrong.
constexpr char const* op_source = R"(#include <benchdock/plugin.hpp>
namespace bd = benchdock;
BENCHDOCK_PLUGIN("op", "1.0.0", plugin) {
  plugin.add_op("first", "").argument("x", bd::kind::tensor, "").output("y", bd::kind::tensor, "")
      .trial([](bd::Trial& t) { t.set("x", t.random().tensor<float>({3}, -1, 1)); }).tolerance(0);
  plugin.add_impl("first", "reference", [](bd::Call& c) {
    c.output<float>("y", {1})[0] = c.tensor<float const>("x")[0];
  });
  plugin.add_case("time", "", [](bd::State& s) {
    auto const x = bd::Random(s.seed()).tensor<float>({s.get<std::int64_t>("size")}, -1, 1);
    s.set_flops(1000);
    s.measure(bd::OpCall("op.first").set("x", x));
  }).param("size", {8, 32}).implementations("first");
})";

constexpr char const* kernel_source = R"(#include <benchdock/plugin.hpp>
static_assert(TILE != 16, "no such tile");
BENCHDOCK_PLUGIN("kernel", "1.0.0", plugin) {
  plugin.add_impl("op.first", "priced", [](benchdock::Call& c) {
    auto const x = c.tensor<float const>("x");
    long const steps = T == 3 ? 1 : x.size() == TILE ? BASE : 10 * BASE;
    for (long volatile i = 0; i < steps;) i = i + 1;
    c.output<float>("y", {1})[0] = x[T == 3 && x.size() == 3 ? 1 : 0];
  });
})";

class Tune : public ProductTest {
 protected:
  Json tuned(Words const& words, int code = 0) const { return measure(words, code, variables_); }

  Words variables_{"XDG_CACHE_HOME=" + (folder() / "cache").string()};
};

TEST_F(Tune, EachShapeGetsItsBestRightConfigurationAndAHeader) {
  write("op.cpp", op_source);
  write("kernel.cpp", kernel_source);
  write("m.yaml", R"(plugins:
  - op.cpp
  - {source: kernel.cpp, defines: {TILE: [8, 16, 32], T: [1, 3], BASE: 20000}, where: T == 1 || TILE == 8}
benchmarks: [{case: op/time, params: {impl: priced}}])");
  auto const results = tuned({"tune", "m.yaml", "--time", "200ms", "--export=best.hpp"}, 1);
  ASSERT_EQ(results["winners"].size(), 2) << results;
  for (auto const& winner : results["winners"])
    EXPECT_EQ(winner["params"], (Json{{"TILE", winner["shape"]["size"]}, {"T", 1}})) << winner;
  auto const of = [&](std::string const& defines) {
    return result_of(results, "op/time/size:8/impl:priced+" + defines);
  };
  EXPECT_EQ(of("TILE=8+T=3")["status"], "wrong");
  EXPECT_THAT(message_of(of("TILE=16+T=1")), HasSubstr("no such tile"));
  EXPECT_GT(of("TILE=8+T=1")["counters"]["peak_flops_per_second"],
            of("TILE=8+T=1")["flops_per_second"]);
  EXPECT_GT(results["single_choices"][0]["worst_loss"], 1);

  write("use.cpp", R"(#include "best.hpp"
namespace tuned = best::time;
template <int Tile> constexpr int tile_of() { return Tile; }
constexpr int for_size(std::int64_t size) {
  return tuned::dispatch({size}, [](auto index) { return tile_of<tuned::choices[index].TILE>(); });
}
static_assert(for_size(8) == 8 && for_size(15) == 8 && for_size(17) == 32 && for_size(9999) == 32);)");
  execute({"c++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", "use.cpp"});
  EXPECT_THAT(read("best.hpp"), AllOf(HasSubstr("// processor: "), HasSubstr("-DBASE=20000")));

  EXPECT_THAT(benchdock({"compare", "op.cpp", "op.cpp", "--manifest=m.yaml"}, 2, variables_).err,
              HasSubstr("needs one value for each"));
}

TEST_F(Tune, AVariantThatFailsAtALaterShapeLeavesTheEarlierOnesToTheNextBest) {
  write("op.cpp", op_source);
  // T = 1 is far ahead. It reads past its input at the second shape, which only a final notices.
  write("kernel.cpp", R"(#include <benchdock/plugin.hpp>
BENCHDOCK_PLUGIN("kernel", "1.0.0", plugin) {
  plugin.add_impl("op.first", "priced", [](benchdock::Call& c) {
    auto const x = c.tensor<float const>("x");
    for (long volatile i = 0; i < 10000 * T * T;) i = i + 1;
    if (T == 1 && x.size() == 32) benchdock::keep(*static_cast<float const volatile*>(x.data() + 47) + 1);
    c.output<float>("y", {1})[0] = x[0];
  });
})");
  write("m.yaml", R"(plugins: [op.cpp, {source: kernel.cpp, defines: {T: [1, 4]}}]
benchmarks: [{case: op/time, params: {impl: priced}}])");
  auto const results = tuned({"tune", "m.yaml", "--time", "200ms"}, 1);
  ASSERT_EQ(results["winners"].size(), 2) << results;
  for (auto const& winner : results["winners"]) EXPECT_EQ(winner["variant"], "priced+T=4");
}

TEST_F(Tune, AnInfiniteShapeIsExportedAndABodyOfUnknownTypeHasNoArithmeticLimit) {
  write("own.cpp", R"(#include <benchdock/cases.hpp>
BENCHDOCK_PLUGIN("own", "1.0.0", plugin) {
  plugin.add_case("spin", "", [](benchdock::State& s) {
    s.set_flops(1000);
    s.measure([n = s.get<long>("steps")] { for (long volatile i = 0; i < n;) i = i + 1; });
  }).param("high", {1.0}).variants("steps", {1000, 9000});
})");
  auto const results = tuned({"tune", "--plugin=own.cpp", "--set=high=1,inf", "--export=best.hpp"});
  EXPECT_THAT(results.dump(), Not(HasSubstr("peak_flops_per_second")));
  write("use.cpp", R"(#include "best.hpp"
static_assert(best::spin::shapes[1].high > 1e308 && best::spin::choose({1}).steps == 1000);)");
  execute({"c++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", "use.cpp"});
}

TEST_F(Tune, ShardsAreMergedBeforeTheyAreExported) {
  auto const tuning = Words{"tune"} + selecting("sorting/sort") + Words{"--set=size=64,128"};
  for (std::string const shard : {"1", "2"})
    tuned(tuning + Words{"--shard", shard + "/2", "--out", shard + ".json"});
  EXPECT_THAT(benchdock({"report", "1.json", "--export=w.json"}, 2).err,
              HasSubstr("merge its shards"));
  benchdock({"merge", "1.json", "2.json", "--out=all.json"});
  EXPECT_THAT(benchdock({"report", "all.json", "--export=w.json"}).out,
              testing::StartsWith("winners of sorting/sort"));
  EXPECT_EQ(Json::parse(read("w.json"))["winners"].size(), 2);
  for (char const* const format : {"markdown", "comment", "csv", "html"})
    EXPECT_THAT(benchdock({"report", "all.json", "--format", format}).out,
                testing::ContainsRegex("[Ww]inner"));
}

TEST_F(Tune, WhatCannotBeExportedIsRefusedBeforeMeasuring) {
  auto const tuning = Words{"tune"} + selecting("sorting/sort");
  EXPECT_THAT(benchdock(tuning + Words{"--export=w.txt"}, 2).err, HasSubstr(".hpp or .json"));
  EXPECT_THAT(benchdock(tuning + Words{"--export=w.hpp", "--shard=1/2"}, 2).err,
              HasSubstr("merge the shards"));
}

}  // namespace
