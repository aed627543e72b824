// The function behind each command. Each returns the exit code.
#pragma once

#include "cli/command.hpp"
#include "cli/exit_codes.hpp"

namespace benchdock::host {

int run_command(Invocation const& invocation);
int check_command(Invocation const& invocation);
int exec_command(Invocation const& invocation);
int compare_command(Invocation const& invocation);
int bisect_command(Invocation const& invocation);
int history_command(Invocation const& invocation);
int cache_command(Invocation const& invocation);
int list_command(Invocation const& given);
int describe_command(Invocation const& invocation);
int call_command(Invocation const& invocation);
int report_command(Invocation const& invocation);
int merge_command(Invocation const& invocation);
int new_command(Invocation const& invocation);
int link_command(Invocation const& invocation);
int validate_command(Invocation const& invocation);
int generate_command(Invocation const& invocation);

}  // namespace benchdock::host
