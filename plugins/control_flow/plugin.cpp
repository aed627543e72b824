// The control_flow plugin's entry point.
#include "control_flow/registration.hpp"

BENCHDOCK_PLUGIN("control_flow", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Loops, conditions and map_fn, interpreted, lowered to dataflow, and compiled");
  control_flow::add_while_loop(plugin);
  control_flow::add_map_fn(plugin);
  control_flow::add_choices(plugin);
  control_flow::add_small_ops(plugin);
  control_flow::add_cases(plugin);
}
