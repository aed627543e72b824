// The pages of the manual that are made from the tables in the code. Each is Markdown.
#pragma once

#include <string>

namespace benchdock::host {

std::string commands_page();
std::string settings_page();
std::string manifest_keys_page();

}  // namespace benchdock::host
