// Tests which plugins are loaded, and the errors for plugins that cannot be loaded.
#include <elf.h>

#include "common.hpp"

namespace {

class Loading : public ProductTest {
 protected:
  /// Expects both `validate` and `run` to refuse the file, and to give `cause` as the reason.
  void expect_refused(std::string const& file, std::string const& cause,
                      Words const& variables = {}) const {
    EXPECT_THAT(benchdock({"validate", file, "--timeout", "3s"}, 1, variables).out,
                HasSubstr(cause));
    EXPECT_THAT(benchdock({"run", "--plugin", file, "--timeout", "3s"}, 2, variables).err,
                AllOf(HasSubstr(cause), HasSubstr(Path(file).filename())));
  }

  void compile(std::string const& name, std::string const& code) const {
    write(name + ".c", "#include <benchdock/abi.h>\n" + code);
    execute({"cc", "-shared", "-fPIC", "-I", source_folder() / "sdk/include", name + ".c", "-o",
             name + ".so"});
  }

  std::string sound_ = read_text(test_plugin("flawed"));
};

TEST_F(Loading, OnlyTheSelectedPluginsAreLoadedAndBrokenOthersDoNoHarm) {
  write("path/clocked.so", read_text(test_plugin("clocked")));
  write("path/any name.so", sound_);
  write("path/cut.so", sound_.substr(0, 2000));
  write("path/text.so", "not a library");
  EXPECT_EQ(benchdock({"run", "--plugin-path", "path", "--filter", "fla*", "--dry-run"}, 0,
                      {"TRACE=trace"})
                .out,
            "flawed/one\n");
  benchdock({"list", "plugins", "--plugin-path", "path"}, 0, {"TRACE=trace"});
  EXPECT_FALSE(exists("trace"));
}

TEST_F(Loading, TheFlagBeatsTheVariableAndTheCurrentFolderIsNotSearched) {
  for (std::string const place : {"a/", "b/", ""}) write(place + "flawed.so", sound_);
  auto const found = [&](Words const& flags) {
    return benchdock(Words{"list", "plugins", "--filter", "flawed", "--format", "json"} + flags, 0,
                     {"BENCHDOCK_PLUGIN_PATH=:b"})
        .json()["plugins"][0]["path"];
  };
  EXPECT_EQ(found({"--plugin-path", "a"}), (folder() / "a/flawed.so").string());
  EXPECT_EQ(found({}), (folder() / "b/flawed.so").string());
  benchdock({"run", "--filter", "flawed"}, 2);
}

TEST_F(Loading, AChildAThreadOrAnExitHandlerMayBeTheFirstToNeedAPlugin) {
  write("path/doubling.so", read_text(test_plugin("doubling")));
  EXPECT_THAT(
      benchdock({"check", "--plugin", test_plugin("latecomer"), "--plugin-path", "path"}).out,
      HasSubstr("3 ok"));
}

TEST_F(Loading, ADamagedFileIsRefusedWithoutLoadingIt) {
  expect_refused(write("cut.so", sound_.substr(0, sound_.size() / 3)), "cut short");
  expect_refused(write("text.so", "plain text"), "not a shared library");
  auto foreign = sound_;
  foreign[offsetof(Elf64_Ehdr, e_machine)] = static_cast<char>(EM_RISCV);
  expect_refused(write("foreign.so", foreign), "another architecture");
  auto newer = sound_;
  newer[newer.find(std::string("benchdock\0\0\0\1\0", 14)) + 14] = 9;
  expect_refused(write("newer.so", newer), "newer ABI version 1.9");
}

TEST_F(Loading, AMissingNoteLibraryOrSymbolIsNamed) {
  compile("plain", "int f(void) { return 1; }");
  expect_refused("plain.so", "no benchdock note");
  expect_refused(Path(test_plugin("old")).replace_extension() / "builds.so", "libcost.so");
  compile("needy", R"(BENCHDOCK_PLUGIN_NOTE("needy", "1"); int nowhere(void);
    bd_status benchdock_plugin_entry(bd_host const* h, bd_plugin* p) { return nowhere(); })");
  expect_refused("needy.so", "undefined symbol: nowhere");
}

TEST_F(Loading, WhatGoesWrongWhileRegisteringIsNamed) {
  auto const file = test_plugin("flawed");
  expect_refused(file, "SIGABRT", {"FLAW=crash"});
  expect_refused(file, "no answer", {"FLAW=hang"});
  expect_refused(file, "no licence", {"FLAW=refusal"});
  expect_refused(file, "ill-formed", {"FLAW=bad_name"});
  expect_refused(file, "is repeated", {"FLAW=repeat"});
}

TEST_F(Loading, ValidateAlsoFindsLeakedSymbolsAndCasesThatNeverMeasure) {
  EXPECT_THAT(benchdock({"validate", test_plugin("flawed")}).out,
              HasSubstr("valid: the plugin flawed"));
  EXPECT_THAT(benchdock({"validate", test_plugin("flawed")}, 1, {"FLAW=never_measures"}).out,
              HasSubstr("never measures"));
  compile("leaky", R"(BENCHDOCK_PLUGIN_NOTE("leaky", "1"); int my_table[9];
    bd_status benchdock_plugin_entry(bd_host const* h, bd_plugin* p) { return BD_OK; })");
  EXPECT_THAT(benchdock({"validate", "leaky.so"}, 1).out,
              AllOf(HasSubstr("my_table"), HasSubstr("without optimisation")));
}

}  // namespace
