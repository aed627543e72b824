// The benchdock program.
#include "cli/command.hpp"

int main(int argc, char** argv) { return benchdock::host::run_program({argv + 1, argv + argc}); }
