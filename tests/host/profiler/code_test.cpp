// The names and the machine code of functions.
#include <gmock/gmock.h>

#include "profiler/machine_code.hpp"
#include "profiler/symbol_table.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {
namespace {

TEST(FunctionNames, LoseTheirParametersReturnTypesAndCloneSuffixes) {
  EXPECT_EQ(plain_function_name("parse.constprop.0"), "parse");
  EXPECT_EQ(plain_function_name("_ZN12_GLOBAL__N_14stepEl.cold"), "step");
  EXPECT_EQ(plain_function_name("_ZNK3app5Table4findEPFviE"), "app::Table::find");
  EXPECT_EQ(plain_function_name("_Z3sumIjET_PKS0_m"), "sum<unsigned int>");
  EXPECT_EQ(plain_function_name("_Znwm"), "operator new");
  EXPECT_EQ(plain_function_name("_ZN3appltERKNS_3KeyES2_"), "app::operator<");
  EXPECT_EQ(plain_function_name("_ZZ4mainENKUlvE_clEv"), "main::{lambda()#1}::operator()");
}

TEST(MachineCode, IsTheSameAtAnotherAddressButNotWithAnotherConstant) {
  ScratchFolder const scratch;
  auto const digest = [&](std::string const& before, std::string const& limit, bool is_pie) {
    auto const file = scratch.path() / "program";
    write_file(
        scratch.path() / "a.c",
        before +
            "int table[99]; __attribute__((noinline)) int other(int x) { return table[x]; }\n"
            "int work(int x) { while (x < " +
            limit + ") x += other(x) + table[7]; return x; }\nint main(void) {}\n");
    output_of({"cc", "-O2", "-fno-toplevel-reorder", is_pie ? "-fpie" : "-fno-pie",
               is_pie ? "-pie" : "-no-pie", scratch.path() / "a.c", "-o", file});
    SymbolTable symbols(file);
    return digest_of_code(file, *symbols.find("work"));
  };
  for (bool const is_pie : {true, false}) {
    auto const original = digest("", "1000", is_pie);
    EXPECT_EQ(digest("int more[500]; int unused(int x) { return more[x] / 7; }\n", "1000", is_pie),
              original);
    EXPECT_NE(digest("", "1100", is_pie), original);
  }
}

}  // namespace
}  // namespace benchdock::host
