// Lets tests make plans from plugins that exist only as descriptions, with no file to load.
#pragma once

#include "planning/expand.hpp"

namespace benchdock::host {

inline PluginInfo describe_made_up(PluginFile const& file) {
  using Values = std::vector<Scalar>;
  ParamInfo const size{.name = "size", .values = Values{10L, 20L}, .minimum = 1L};
  ParamInfo const how{.name = "how", .values = Values{"quick", "heap"}, .is_variants = true};
  ParamInfo const by{.name = "by", .values = Values{0.5}};
  ParamInfo const note{.name = "note", .values = Values{"a"}, .is_open = true};
  return {.name = file.name,
          .cases = {{file.name + "/sort", "", {size, how}},
                    {.name = file.name + "/scale", .params = {size, by, note}, .tags = {"real"}}}};
}

inline Manifest manifest_of(std::string_view text, Diagnostics& diagnostics) {
  set_own_executable(TEST_BUILD_DIR "/bin/benchdock");
  return read_manifest("m.yaml", diagnostics, {[text](Path const&) { return std::string(text); }});
}

/// Plans a manifest over the plugins `demo` and `other`. Throws InputError with all the
/// diagnostics.
inline Plan plan_of(std::string_view manifest, Selection selection = {}) {
  Diagnostics diagnostics;
  selection.manifest = manifest_of(manifest, diagnostics);
  Catalog catalog(PluginIndex(), describe_made_up);
  for (char const* const name : {"demo", "other"}) catalog.add_file({.name = name});
  std::vector<std::string> warnings;
  auto groups = expand(selection, catalog, diagnostics, warnings);
  diagnostics.raise_if_any();
  return seal_plan(std::move(groups));
}

inline std::string error_of(std::string_view manifest) {
  try {
    plan_of(manifest);
    return "no error";
  } catch (InputError const& error) {
    return error.what();
  }
}

}  // namespace benchdock::host
