// What the steps of one build work with.
#pragma once

#include "builds/making/build_log.hpp"
#include "builds/making/toolchain.hpp"

namespace benchdock::host {

struct BuildSite {
  BuildFolder folder;
  Toolchain const& toolchain;
  std::size_t layouts;
  Environment variables;  // with these, a build system finds the wrappers and the SDK
  BuildLog& log;
};

}  // namespace benchdock::host
