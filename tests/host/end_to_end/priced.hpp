// A fixture for tests that compile their own small plugins and libraries, from fixtures/priced.c.
#pragma once

#include "common.hpp"

class PricedTest : public ProductTest {
 protected:
  /// Returns the command that builds a plugin whose one case takes `cost` nanoseconds. The cost is
  /// a C expression, such as 1000 or cost().
  Words plugin_command(std::string const& file, std::string const& cost,
                       std::string const& name = "priced") const {
    create_directories((folder() / file).parent_path());
    return {"cc",
            "-O1",
            "-shared",
            "-fPIC",
            "-I" + (source_folder() / "sdk/include").string(),
            "-DNAME=\"" + name + "\"",
            "-DCOST=" + cost,
            source_folder() / "tests/host/fixtures/priced.c",
            "-o",
            file};
  }

  void plugin(std::string const& file, std::string const& cost, std::string const& name = "priced",
              Words const& link = {}) const {
    execute(plugin_command(file, cost, name) + link);
  }

  /// Builds a shared library whose function cost() returns `cost`.
  void library(std::string const& file, int cost) const {
    create_directories((folder() / file).parent_path());
    write("cost.c", "double cost(void) { return " + std::to_string(cost) + "; }");
    execute({"cc", "-shared", "-fPIC", "cost.c", "-o", file});
  }

  /// Compares briefly, and prints a table.
  Finished compare(Words const& arguments, int code) const {
    return benchdock(Words{"compare", "--time", "10ms"} + arguments, code);
  }
};
