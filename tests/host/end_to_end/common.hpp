// Small functions that the end-to-end tests share.
#pragma once

#include "support/product.hpp"

using namespace product;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline Words operator+(Words words, Words const& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Returns the arguments that load a test plugin and select from it, for a glob such as
/// "clocked/ranked".
inline Words selecting(std::string const& glob) {
  return {"--plugin", test_plugin(glob.substr(0, glob.find('/'))), "--filter", glob};
}

inline Words running(std::string const& glob) { return Words{"run"} + selecting(glob); }

inline std::string message_of(Json const& result) { return result.at("message"); }

/// Returns whether the process with this id exists. A zombie does not count as alive.
inline bool is_alive(std::string const& process) {
  auto const status = read_text("/proc/" + process + "/status");
  return !status.empty() && status.find("State:\tZ") == std::string::npos;
}
