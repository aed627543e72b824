// A fixture for comparing the two builds of fixtures/metered.cpp.
#pragma once

#include "common.hpp"

class MeteredTest : public ProductTest {
 protected:
  static std::string build_of(std::string const& side) {
    return build_folder() / "test_plugins" / ("metered_" + side) / "metered.so";
  }

  static Words comparing(std::string const& name) {
    return {"compare", "old=" + build_of("old"), "new=" + build_of("new"), "--filter",
            "metered/" + name};
  }

  /// Returns the metrics of the one comparison.
  Json metrics_after(Words const& arguments, int code) const {
    return measure(arguments, code)["comparisons"].at(0).value("metrics", Json::object());
  }
};
