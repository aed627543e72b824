// Gives values to each {NAME} of a command, or of a program's arguments.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

/// The words that may have placeholders.
struct Template {
  std::string text;
  std::string noun;      // what a message calls one of them
  std::string reserved;  // a name that no parameter may have
};

/// Each of `params` must be in the text. `sets` give values to any {NAME}, and replace those of
/// `params`. Throws a Diagnostic, or adds some to `diagnostics`.
Named<std::vector<Scalar>> read_placeholders(Template const& words,
                                             std::vector<Field> const& params,
                                             std::vector<Field> const& sets,
                                             Named<ValueFiles>& files, Diagnostics& diagnostics);

/// Sets the `values` of a declared program.
void read_program_values(ProgramEntry& entry, std::vector<std::string> const& more_arguments,
                         std::vector<Field> const& sets, Diagnostics& diagnostics);

}  // namespace benchdock::host
