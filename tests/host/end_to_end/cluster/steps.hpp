// Runs the `steps` plugin, whose four groups each have two instances.
#pragma once

#include "support/product.hpp"

namespace product {

class StepsTest : public ProductTest {
 protected:
  static Words steps(Words const& more, std::string const& command = "run") {
    Words words{command, "--plugin", test_plugin("steps"), "--time=5ms", "--processes=2"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Words planned() const { return lines_of(benchdock(steps({"--dry-run"})).out); }

  Words ids_in(std::string const& file) const {
    auto const results = Json::parse(read(file));
    Words ids;
    for (auto const& result : results["results"]) ids.push_back(result["id"]);
    return ids;
  }

  bool is_complete(std::string const& file) const { return Json::parse(read(file))["complete"]; }
};

}  // namespace product
