// The names of functions.
#include <gmock/gmock.h>

#include "profiler/symbol_table.hpp"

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

}  // namespace
}  // namespace benchdock::host
