// The entry point.
#include "control_flow/registration.hpp"

BENCHDOCK_PLUGIN("control_flow", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Loops, conditions and map_fn, interpreted, lowered to dataflow, and compiled");
  control_flow::add_control_ops(plugin);
  control_flow::add_small_ops(plugin);
  control_flow::add_cases(plugin);
}
