// The harness for programs that print their own figures, in a form that a manifest declares.
#include <fstream>

#include "reader.hpp"

namespace figures {
namespace {

void read_printout(benchdock::harness::Program program, bd_printout const& printout) {
  auto const rules = read_rules(printout.figures);
  if (printout.purpose == BD_PRINTOUT_NONE) return;
  std::ifstream output(printout.output_file, std::ios::binary);
  std::ifstream errors(printout.errors_file, std::ios::binary);
  for (auto const& figure :
       read_figures(rules, output, errors, printout.purpose == BD_PRINTOUT_LISTING))
    program.add_figure(figure);
}

}  // namespace
}  // namespace figures

BENCHDOCK_PLUGIN_NOTE("figures", BENCHDOCK_VERSION);

extern "C" bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  return benchdock::harness::enter_reader(host, plugin, figures::read_printout);
}
