// What `benchdock generate` writes, read by the tools that it is for.
#include "docs/page.hpp"

namespace {

using Generated = product::ProductTest;

TEST_F(Generated, ZshLoadsTheCompletion) {
  if (!works({"zsh", "--version"})) GTEST_SKIP() << "needs zsh";
  write("_benchdock", benchdock({"generate", "zsh"}).out);
  // The real _describe and _arguments work only in the line editor; these print what is offered.
  auto const offered = execute({"zsh", "-fc", R"(
      fpath=($PWD $fpath); autoload -U compinit; compinit -u -D
      _describe() { print -l ${(P)2} }
      _arguments() { print -l -- $@ }
      words=(benchdock ''); CURRENT=2; $_comps[benchdock]
      words=(benchdock run --); CURRENT=3; $_comps[benchdock])"});
  EXPECT_EQ(offered.err, "");
  EXPECT_THAT(offered.out, testing::HasSubstr("\ncompare:"));
  EXPECT_THAT(offered.out, testing::HasSubstr("\n--setup-timeout["));
}

TEST_F(Generated, TheManPageRendersWithoutWarnings) {
  if (!works({"groff", "--version"})) GTEST_SKIP() << "needs groff";
  write("benchdock.1", benchdock({"generate", "man"}).out);
  auto const rendered = execute({"groff", "-man", "-ww", "-Tascii", "-P-cbou", "benchdock.1"});
  EXPECT_EQ(rendered.err, "");
  EXPECT_THAT(rendered.out, testing::HasSubstr("--setup-timeout DURATION"));
}

class Schema : public product::ProductTest {
 protected:
  void SetUp() override {
    if (!works({PYTHON, "-c", "import jsonschema, yaml"}))
      GTEST_SKIP() << "needs python3-jsonschema and python3-yaml";
    write("schema.json", benchdock({"generate", "schema"}).out);
  }

  /// A line for each complaint, which starts with the file's name.
  std::string complaints(product::Words const& files) const {
    product::Words words{PYTHON, "-c", R"(
import json, jsonschema, sys, yaml
schema = json.load(open("schema.json"))
jsonschema.Draft202012Validator.check_schema(schema)
for file in sys.argv[1:]:
    for error in jsonschema.Draft202012Validator(schema).iter_errors(yaml.safe_load(open(file))):
        print(file, error.message)
)"};
    words.insert(words.end(), files.begin(), files.end());
    return execute(words).out;
  }
};

TEST_F(Schema, AcceptsTheBundledManifestsAndTheManuals) {
  product::Words files{
      write("sweep.yaml", manual::block_with("docs/reference/manifests.md", "# sweep.yaml")),
      write("sets.yaml", manual::block_with("docs/guides/suite.md", "# sets.yaml")),
      write("slurm.yaml", manual::block_with("docs/reference/clusters.md", "slurm: {")),
      product::source_folder() / "sdk/templates/common/benchmarks.yaml"};
  for (auto const& file :
       std::filesystem::recursive_directory_iterator(product::source_folder() / "manifests")) {
    if (file.is_regular_file()) files.push_back(file.path());
  }
  EXPECT_EQ(complaints(files), "");
}

TEST_F(Schema, RefusesMistakes) {
  product::Words const files{
      write("unknown_key.yaml", "benchmark: [a/b]"), write("no_unit.yaml", "settings: {time: 5}"),
      write("no_case.yaml", "benchmarks: [{params: {size: 1}}]"),
      write("no_end.yaml", "benchmarks: [{case: a/b, params: {size: {from: 1}}}]")};
  auto const said = complaints(files);
  for (auto const& file : files) EXPECT_THAT(said, testing::HasSubstr(file));
}

}  // namespace
