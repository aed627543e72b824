// Tests that manifests are read in all the forms that people write, and that mistakes are
// explained.
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "host/planning/made_up_plugins.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

using testing::HasSubstr;

constexpr char const* clean_form =
    "settings:\n  time: 500ms\n  memory: 2147483648\nbenchmarks:\n  - case: demo/sort\n    "
    "params:\n      size: [1000000]\n";

std::string as_utf16(std::string const& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (char const c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(Manifest, EachWayOfWritingItMeansTheSame) {
  std::string const clean = clean_form;
  std::string crlf;
  for (char const c : clean) crlf += c == '\n' ? "\r\n" : std::string(1, c);
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long forms are folded
  for (std::string const& form : std::vector<std::string>{
           "\xEF\xBB\xBF" + clean, crlf, as_utf16(crlf, false), as_utf16(clean, true),
           as_utf16(clean, false).substr(2), "%YAML 1.2\n---\n" + clean + "...\n", clean + "---\n",
           "# it's a comment\nversion: 1\n" + clean,
           "{\n\t\"settings\":{\"time\":\"0.5s\",\"memory\":\"2GiB\"},\n\t\"benchmarks\":[{"
           "\"case\":\"demo/sort\",\"params\":{\"size\":\"1e6\"}}]}",
           "SETTINGS: {Time: 500 ms, memory: 2 Gi}\nBenchmarks: {Case: demo/sort, PARAMS: {size: "
           "1_000_000}}",
           "settings: &s {time: 1s, memory: 2048MiB}\nbenchmarks:\n- {case: demo/sort, params: "
           "{size: 01000000}, settings: {<<: *s, time: 0.5s}}"}) {
    EXPECT_EQ(plan_of(form).digest, plan_of(clean).digest) << form;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(Manifest, EachMistakeGetsItsLocationAndCause) {
  auto const with = [](std::string const& rest) {
    return "benchmarks:\n- case: demo/sort\n  " + rest + "\n";
  };
  std::vector<std::pair<std::string, std::string>> const mistakes{
      {"settings: {time: 5}", "m.yaml:1:18: expected a duration"},
      {"settings: {threshold: 2}", "write 2% or 200%"},
      {"settings:\n  time: 0,5s", "a decimal with a point"},
      {"settings:\n  time:\nbenchmarks: demo", "m.yaml:2:3: the value is missing"},
      {"settings:\n  time: 1s\n  time: 2s", "m.yaml:3:3: the key \"time\" is repeated from line 2"},
      {"settings: {time: 1s, TIME: 2s}", "is repeated"},
      {"setings: {}", "did you mean \"settings\""},
      {"settings:\n\ttime: 1s", "m.yaml:2:1: a tab"},
      {"benchmarks:\n  - \"demo/sort\n  - demo/x\n", "m.yaml:2:5: this quote is not closed"},
      {"benchmarks: [demo]\n---\nbenchmarks: [demo]", "a second document"},
      {"benchmarks:\n  - */sort", "m.yaml:2:5: a value that starts with *"},
      {"benchmarks: &a [*a]", "inside its own anchor"},
      {",", "not valid YAML"},
      {"{benchmarks: demo},", "not valid YAML"},
      {"# nothing", "the manifest is empty"},
      {"benchmarks:\u00A0demo", "m.yaml:1:12: a no-break space"},
      {"version: 2", "version 1 only"},
      {"benchmarks: [caf\xE9]", "m.yaml:1:17: this is not UTF-8"},
      {"benchmarks: [{params: {size: 1}}]", "has no \"case\""},
      {"benchmarks: [dmeo/sort]", "did you mean \"demo\""},
      {with("params: {size: 64k}"),
       "m.yaml:3:18: \"64k\" could count in 1000s or in 1024s; write 64000 or 64Ki"},
      {"benchmarks: {case: demo/scale, params: {by: [10,000]}}", "thousands as 1_000"},
      {with("params: {size: 1.5}"), "it has a fraction"},
      {with("params: {size: 9223372036854775808}"), "overflows"},
      {with("params: {size: 0}"), "at least 1"},
      {with("params: {size: []}"), "at least one value"},
      {with("params: {size: {from: 8, to: 2, step: 1}}"), "range is empty"},
      {with("params: {size: {from: 1, to: 8, times: 1}}"), "not 1"},
      {with("exclude: [{}]"), "names no parameter"},
      {with("exclude: [{sise: 1}]"), "did you mean \"size\""},
      {with("baseline: heep"), "did you mean \"heap\""},
      {with("baseline: heap\n  params: {how: quick}"), "not among"},
      {with("points: [{size: 1}]\n  params: {size: 2}"), "both params and points"},
      {"benchmarks: [{case: demo/scale, expect: {min_speedup: 2}}]", "no variants to rank"}};
  for (auto const& [text, cause] : mistakes) EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
}

TEST(Manifest, WhatIsPastALimitIsRefused) {
  EXPECT_THAT(error_of(std::string(500, '[')), HasSubstr("64 levels"));
  std::string blocks;
  for (int i = 0; i < 70; ++i) blocks += "- ";
  EXPECT_THAT(error_of(blocks + "x"), HasSubstr("64 levels"));
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 9; ++i) {
    bomb += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [";
    for (int j = 0; j < 10; ++j) bomb += "*a" + std::to_string(i - 1) + ", ";
    bomb += "]\n";
  }
  EXPECT_THAT(error_of(bomb), HasSubstr("a million nodes"));
  EXPECT_THAT(error_of("[" + std::string(1'100'000, ',') + "]"), HasSubstr("a million nodes"));
  EXPECT_THAT(
      error_of("benchmarks: {case: demo/sort, params: {size: {from: 1, to: 1e15, step: 1}}}"),
      HasSubstr("a million instances"));
  EXPECT_THAT(error_of("benchmarks: {case: demo/scale, params: {size: {from: 1, to: 2000, step: "
                       "1}, by: {from: 1, to: 999, step: 1}}}"),
              HasSubstr("a million instances"));
  Diagnostics diagnostics;
  EXPECT_THROW(read_manifest("/dev/zero", diagnostics), InputError);
}

TEST(Manifest, IncludesStartFromTheirFileAndACycleIsNamed) {
  auto const folder = Path(testing::TempDir()) / ("includes é " + std::to_string(getpid()));
  create_directories(folder / "sub");
  std::ofstream(folder / "top.yaml")
      << "include: [sub/a.yaml, sub/b.yaml]\nsettings: {seed: 1}\nbenchmarks: [top]";
  std::ofstream(folder / "sub/a.yaml")
      << "include: b.yaml\nsettings: {seed: 2, threads: 2}\nbenchmarks: [a]";
  std::ofstream(folder / "sub/b.yaml") << "settings: {threads: 3, device: 3}\nbenchmarks: [b]";
  std::ofstream(folder / "loop.yaml") << "include: sub/../loop.yaml";
  Diagnostics diagnostics;
  std::vector<std::string> seen;
  for (auto const& entry : read_manifest(folder / "top.yaml", diagnostics).entries) {
    auto const settings = resolve(entry.inherited);
    seen.push_back(entry.pattern->text + std::to_string(settings.seed) +
                   std::to_string(*settings.threads) + std::to_string(settings.device));
  }
  EXPECT_THAT(seen, testing::ElementsAre("b123", "a123", "top133"));
  read_manifest(folder / "loop.yaml", diagnostics);
  EXPECT_THAT([&] { diagnostics.raise_if_any(); },
              testing::ThrowsMessage<InputError>(HasSubstr("an include cycle")));
  remove_all(folder);
}

TEST(Quantity, NumbersAreReadAsTheyLook) {
  auto const node = [](char const* text) { return *flag_value("test", text); };
  EXPECT_EQ(read_integer(node("010")), 10);
  EXPECT_EQ(read_integer(node("1.5Ki")), 1536);
  EXPECT_EQ(read_integer(node("-9_223_372_036_854_775_807")), -9223372036854775807);
  EXPECT_EQ(read_real(node("-.inf")), -std::numeric_limits<double>::infinity());
  EXPECT_EQ(read_real(node("0.1")), 0.1);
  EXPECT_EQ(read_duration(node("2min")).count(), 120);
  EXPECT_EQ(read_percent(node("0.5 %")), 0.005);
  for (char const* const bad : {"", "nan", "--1", "1e999", "1 2", "_1", "0x"})
    EXPECT_THROW(read_real(node(bad)), Diagnostic) << bad;
}

TEST(FlagList, AnyTextReadsBackAsOneItem) {
  for (std::string const text : {"plain", "", " a", "a,b", "[a]", "{a}", "\"", "it's \"a\", b"}) {
    auto const list = flag_list("test", flag_item(text));
    ASSERT_EQ(list->items.size(), 1) << text;
    EXPECT_EQ(list->items[0]->text, text);
  }
  EXPECT_EQ(flag_item("{a}"), "\"{a}\"");
}

TEST(Settings, TimeoutAloneSetsBothAndAllReadBackFromTheirText) {
  auto const settings_of = [](std::string const& map) {
    return *plan_of("benchmarks: demo/sort\nsettings: " + map).groups[0].settings;
  };
  EXPECT_EQ(settings_of("{timeout: 2s}").setup_timeout.count(), 2);
  EXPECT_EQ(settings_of("{timeout: 2s, setup_timeout: 1h}").setup_timeout.count(), 3600);
  auto const changed =
      changed_settings(settings_of("{time: 0.3s, threshold: 2.5%, cpus: [0-2, 7], fail_on: [], "
                                   "memory: 1GB, warmup: 0, cold_cache: on}"));
  ASSERT_EQ(changed.size(), 7);
  Overrides again;
  auto const table = all_settings();
  for (auto const& [name, text] : changed) {
    add_override(again, *find_by_name(table, name), flag_value(name, text));
  }
  EXPECT_EQ(changed_settings(resolve(again)), changed);
}

}  // namespace
}  // namespace benchdock::host
