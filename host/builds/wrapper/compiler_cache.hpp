// Compiles through ccache, so that the revisions of a project share the objects that they have in
// common.
#pragma once

#include "builds/wrapper/compiler_command.hpp"
#include "builds/wrapper/wrapper.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// The name, among a build's tools, of the script that runs screen_preprocessor.
inline constexpr char const* screen_script = "benchdock-screen";

/// Returns the variables that set ccache up. Builds share objects only if they have the same
/// `scope`.
Named<std::string> ccache_variables(Path const& cache, std::int64_t max_bytes,
                                    std::string const& scope);

/// Leaves the object that `words` would make. It fails if there is no ccache, if the object could
/// be wrong, or if the code does not compile; the caller must then run the compiler itself.
CommandOutput compile_through_cache(WrapperSettings const& settings, Words words,
                                    CompilerCommand const& command);

/// Runs the preprocessor for ccache, and returns an exit code. It fails if the assembler would read
/// further files, which makes ccache run the compiler and keep nothing. Otherwise it hands over
/// only a digest of the source. Given the text, ccache would ask for each header's file thousands
/// of times, and stop for the tracer each time.
int screen_preprocessor(Words const& words);

}  // namespace benchdock::host
