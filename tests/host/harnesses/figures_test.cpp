// The reading of figures, from a declaration and an output alone.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "figures/lines.hpp"
#include "figures/reader.hpp"
#include "figures/units.hpp"

namespace figures {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::vector<benchdock::harness::Figure> figures_in(std::string const& output, json rules,
                                                   std::string const& errors = "") {
  if (rules.is_object()) rules = json::array({rules});
  for (auto& rule : rules) rule["place"] = "m.yaml:1:1";
  std::istringstream out(output);
  std::istringstream err(errors);
  return read_figures(read_rules(rules.dump()), out, err, true);
}

json any_row() { return {{"match", R"(^(?P<case>\S+): (?P<value>\S+) (?P<unit>.+))"}}; }

auto values_in(std::string const& output, json const& rules = any_row(),
               std::string const& errors = "") {
  std::vector<std::pair<std::string, double>> values;
  for (auto const& figure : figures_in(output, rules, errors)) {
    EXPECT_EQ(figure.failure, "");
    values.emplace_back(figure.name, figure.value);
  }
  return values;
}

std::string failure_in(std::string const& output, json const& rules = any_row()) {
  try {
    return figures_in(output, rules).at(0).failure;
  } catch (std::runtime_error const& error) {
    return error.what();
  }
}

TEST(Figures, NumbersAreReadInEachConvention) {
  for (auto const& [text, value] :
       std::vector<std::pair<char const*, double>>{{"12", 12},
                                                   {" +12. ", 12},
                                                   {".5", 0.5},
                                                   {"-1.5e3", -1500},
                                                   {"1.234", 1.234},
                                                   {"1,234.5", 1234.5},
                                                   {"1,234,567", 1234567},
                                                   {"1.234.567", 1234567},
                                                   {"1.234,5", 1234.5},
                                                   {"1,5", 1.5},
                                                   {"0,125", 0.125},
                                                   {"1234,567", 1234.567},
                                                   {"1'234", 1234},
                                                   {"1_234.5", 1234.5},
                                                   {"1 234,5", 1234.5},
                                                   {"1\u202F234", 1234},
                                                   {"12,34,567.5", 1234567.5}})
    EXPECT_DOUBLE_EQ(read_number(text).value, value) << text;
  for (char const* const text :
       {"", "-", "nan", "inf", "1e999", "1.2.3", "1,23,4", "0x10", "12ms", "e5"})
    EXPECT_THROW(read_number(text), std::runtime_error) << text;
  EXPECT_DOUBLE_EQ(read_number("1.250e2").step, 0.1);
}

TEST(Figures, OneCommaBeforeThreeDigitsNeedsADeclarationOrAnExample) {
  EXPECT_THAT(failure_in("a: 1,234 ns"), AllOf(HasSubstr("ambiguous"), HasSubstr("a: 1,234 ns")));
  EXPECT_EQ(values_in("a: 1,234 ns\nb: 1,234,567 ns")[0].second, 1234);
  EXPECT_EQ(values_in("a: 1,234 ns\nb: 12,5 ns")[0].second, 1.234);
  EXPECT_EQ(values_in("a: 1.234 ns\nb: 12,5 ns")[0].second, 1234);
  EXPECT_THAT(failure_in("a: 1,234 ns\nb: 12,5 ns\nc: 12.5 ns"), HasSubstr("ambiguous"));
  auto rule = any_row();
  rule["decimal"] = "point";
  EXPECT_EQ(values_in("a: 1,234 ns", rule)[0].second, 1234);
  EXPECT_THAT(failure_in("a: 1,5 ns", rule), HasSubstr("not a number"));
  rule["decimal"] = "comma";
  EXPECT_EQ(values_in("a: 1.234 ns", rule)[0].second, 1234);
}

TEST(Figures, EveryUnitBecomesNanoseconds) {
  for (auto const& [unit, time] :
       std::vector<std::pair<std::string, double>>{{"ps", 0.002},
                                                   {"ns/op", 2},
                                                   {"µs", 2e3},
                                                   {"μs", 2e3},
                                                   {"\xB5s", 2e3},
                                                   {"micros/op", 2e3},
                                                   {"msec", 2e6},
                                                   {"s", 2e9},
                                                   {"min", 12e10},
                                                   {"/s", 5e8},
                                                   {"ops/sec", 5e8},
                                                   {"kops/s", 5e5},
                                                   {"keys/s", 5e8},
                                                   {"M rows/s", 500},
                                                   {"kB/s", 5e5},
                                                   {"MB/s", 500},
                                                   {"kb/s", 4e6},
                                                   {"Gb/s", 4},
                                                   {"MiB/s", 5e8 / 0x1p20},
                                                   {"frames per second", 5e8}})
    EXPECT_THAT(values_in("a: 2 " + unit), ElementsAre(Pair("a", DoubleEq(time)))) << unit;
  EXPECT_EQ(figures_in("a: 2 MB/s", any_row())[0].bytes, 1);
  EXPECT_THAT(failure_in("a: 2 Mpx/s"), HasSubstr("may have a prefix"));
  EXPECT_THAT(failure_in("a: 2 cycles"), HasSubstr("neither a time"));
  EXPECT_THAT(values_in("2", {{"match", R"((?P<value>\d))"}, {"unit", "Mpx/s"}}),
              ElementsAre(Pair("main", 5e8)));
}

TEST(Figures, APrefixAloneScalesTheDeclaredUnit) {
  EXPECT_THAT(values_in("a=10k\nb=5000", {{"match", R"((?P<case>\w)=(?P<value>\d+)(?P<unit>k?))"},
                                          {"unit", "ops/s"}}),
              ElementsAre(Pair("a", 1e5), Pair("b", 2e5)));
}

TEST(Figures, TwoRulesMayNotGiveOneFigure) {
  EXPECT_THAT(failure_in("write 1\nread 2",
                         json::array({{{"match", R"(write (?P<value>.))"}, {"unit", "s"}},
                                      {{"match", R"(read (?P<value>.))"}, {"unit", "s"}}})),
              HasSubstr("both for the case \"main\""));
}

TEST(Figures, AMetricIsScaledAndMayBeZero) {
  auto rule = any_row();
  rule["metric"] = "size";
  EXPECT_THAT(values_in("a: 2 KiB\nb: 0 B\nc: -1 M", rule),
              ElementsAre(Pair("a", 2048), Pair("b", 0), Pair("c", -1e6)));
  EXPECT_EQ(figures_in("a: 2 KiB", rule)[0].better, BD_BETTER_LOWER);
  EXPECT_EQ(figures_in("a: 2 KiB/s", rule)[0].better, BD_BETTER_HIGHER);
}

TEST(Figures, ATimeThatIsZeroOrNoNumberQuotesItsLine) {
  for (std::string const line :
       {"a: 0.00 ns", "a: 0 MB/s", "a: -3 ns", "a: nan ns", "a: 1e-320 /s"})
    EXPECT_THAT(failure_in(line), HasSubstr("It printed: " + line));
}

TEST(Figures, APieceOfANumberIsNoNumber) {
  auto const reading = [](char const* pattern) { return json{{"match", pattern}, {"unit", "ns"}}; };
  for (auto const& [pattern, line] : {std::pair{R"((?P<value>[\d.]+) ns)", "a 1,234.5 ns"},
                                      {R"(^a.*?(?P<value>[\d.]+) ns)", "a 1,234.5 ns"},
                                      {R"(.*(?P<value>\d+) ns)", "a 25 ns"},
                                      {R"((?P<value>[\d.]+) ns)", "a 1.5e+03 ns"},
                                      {R"((?P<value>[\d.]+) ns)", "a -5 ns"},
                                      {R"(a (?P<value>\d+))", "a 1.5"},
                                      {R"(IOPS=(?P<value>[\d.]+))", "IOPS=10.5k, BW"},
                                      {R"(a, (?P<value>[\d.]+))", "a, 1,234"}})
    EXPECT_THAT(failure_in(line, reading(pattern)), HasSubstr("only a piece")) << pattern;
  EXPECT_EQ(values_in("a,7,12,345", reading(R"(^a,\d+,(?P<value>\d+),)"))[0].second, 12);
}

TEST(Figures, TheLastMatchCountsAndStandardOutputIsLast) {
  EXPECT_THAT(values_in("a: 0 ns\ra: 1 ns\rb: 5 ns\r\na: 2 ns", any_row(), "c: 7 ns\na: 9 ns\n"),
              ElementsAre(Pair("c", 7), Pair("a", 2), Pair("b", 5)));
}

TEST(Figures, ColoursAndStrayBytesDoNotHideAFigure) {
  using namespace std::string_literals;
  EXPECT_THAT(values_in("\x1B]0;title\x07\x1B[2K\x1B[1;32ma\x1B[0m: \x1B(B1\x1B[m2 ns\n\0\xFF\n"s
                        "caf\xE9: 3 ns"),
              ElementsAre(Pair("a", 12), Pair("caf\uFFFD", 3)));
}

TEST(Figures, AHeadingGivesItsNameAndUnitToTheRowsBelow) {
  json const rule{{"heading", R"(^# (?P<case>\w+) in (?P<unit>\w+))"},
                  {"match", R"(^(?P<case2>\d+) (?P<case1>\w+) (?P<value>\d+))"},
                  {"numbered", "true"}};
  auto const* const output = "1 early 9\n# sort in us\n8 heap 1\n8 heap 2\n# find in ns\n8 heap 3";
  EXPECT_THAT(
      values_in(output, rule),
      ElementsAre(Pair("sort/heap/8", 1000), Pair("sort/heap/8", 2000), Pair("find/heap/8", 3)));
  EXPECT_EQ(figures_in(output, rule)[1].namesakes, 1);
}

TEST(Figures, JsonIsFoundAmongOtherLines) {
  json const rule{
      {"json", "/results/*"}, {"case", "name"}, {"value", "/time/median"}, {"unit", "in"}};
  EXPECT_THAT(values_in(R"([12:00] ready
{"broken": nope}
{
  "results": [{"name": "a", "in": "us", "time": {"median": 1.234}},
              {"name": "skipped"}]
}
done
{"results": [{"name": "b", "in": "ns", "time": {"median": "1,5"}}]})",
                        rule),
              ElementsAre(Pair("a", 1234), Pair("b", 1.5)));
  EXPECT_THAT(values_in(R"({"a": {"x": 1, "y": 2}})", {{"json", "/*/*"}, {"unit", "ns"}}),
              ElementsAre(Pair("a/x", 1), Pair("a/y", 2)));
  EXPECT_THAT(values_in("[3, 4]", {{"json", "/1"}, {"case", "late"}, {"unit", "ns"}}),
              ElementsAre(Pair("late", 4)));
  EXPECT_THAT(
      failure_in(R"({"results": [{"name": "a", "in": "ns", "time": {"median": null}}]})", rule),
      AllOf(HasSubstr("not a number"), HasSubstr("name: a")));
  EXPECT_THAT(failure_in(R"({"results": [NaN]})", rule), HasSubstr("JSON is broken"));
}

TEST(Figures, AMistakeInADeclarationNamesItsPlace) {
  for (auto const& [pattern, unit, cause] : {std::tuple{"(?P<value>", "ns", "RE2 cannot read"},
                                             {R"((\d+))", "ns", "needs a group"},
                                             {R"((?P<value>\d)(?P<name>.))", "ns", "not name"},
                                             {R"((?P<value>\d))", "", "needs `unit`"},
                                             {R"((?P<value>\d))", "cycles", "neither a time"},
                                             {"(?P<value>x)", "ns", "nowhere in the output"}}) {
    EXPECT_THAT(failure_in("1", {{"match", pattern}, {"unit", unit}}),
                AllOf(HasSubstr("m.yaml:1:1: "), HasSubstr(cause)));
  }
}

TEST(Figures, TheLimitsHold) {
  std::string many;
  for (int i = 0; i <= 10'000; ++i) many += std::to_string(i) + ": 1 ns\n";
  EXPECT_THAT(failure_in(many), HasSubstr("over 10000 figures"));
  EXPECT_THAT(failure_in(std::string(1001, 'a') + ": 1 ns"), HasSubstr("over 1000 bytes"));
  EXPECT_THAT(values_in("a: 1 " + std::string(max_line_bytes, 'x') + "\nb: 2 ns"),
              ElementsAre(Pair("b", 2)));
}

}  // namespace
}  // namespace figures
