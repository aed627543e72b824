/* Pins the layout of ABI 1.0 on 64-bit Linux. A member may be appended; none may ever move. */
#include <benchdock/abi.h>
#include <benchdock/abi_programs.h>

#define AT(type, member, offset) \
  _Static_assert(offsetof(type, member) == (offset), #type "." #member)

AT(bd_dtype, code, 0);
AT(bd_dtype, bits, 1);
AT(bd_dtype, lanes, 2);
_Static_assert(sizeof(bd_dtype) == 4, "bd_dtype never grows");

AT(bd_tensor, data, 0);
AT(bd_tensor, device_type, 8);
AT(bd_tensor, device_id, 12);
AT(bd_tensor, ndim, 16);
AT(bd_tensor, dtype, 20);
AT(bd_tensor, shape, 24);
AT(bd_tensor, strides, 32);
AT(bd_tensor, byte_offset, 40);
_Static_assert(sizeof(bd_tensor) == 48, "bd_tensor never grows");

AT(bd_object, retain, 0);
AT(bd_object, release, 8);
_Static_assert(sizeof(bd_object) == 16, "bd_object never grows");

AT(bd_value, kind, 0);
AT(bd_value, reserved, 4);
AT(bd_value, count, 8);
AT(bd_value, as, 16);
_Static_assert(sizeof(bd_value) == 24, "bd_value never grows");

AT(bd_param, size, 0);
AT(bd_param, name, 8);
AT(bd_param, doc, 16);
AT(bd_param, flags, 24);
AT(bd_param, values, 32);
AT(bd_param, others, 56);
AT(bd_param, minimum, 80);
AT(bd_param, maximum, 104);

AT(bd_case, size, 0);
AT(bd_case, name, 8);
AT(bd_case, doc, 16);
AT(bd_case, params, 24);
AT(bd_case, param_count, 32);
AT(bd_case, op, 40);
AT(bd_case, run, 48);
AT(bd_case, user, 56);
AT(bd_case, points, 64);
AT(bd_case, point_names, 64 + sizeof(bd_value));
AT(bd_case, tags, 64 + 2 * sizeof(bd_value));

AT(bd_slot, size, 0);
AT(bd_slot, name, 8);
AT(bd_slot, doc, 16);
AT(bd_slot, kind, 24);
AT(bd_slot, flags, 28);
AT(bd_slot, fallback, 32);

AT(bd_trial, size, 0);
AT(bd_trial, index, 8);
AT(bd_trial, seed, 16);
AT(bd_trial, call, 24);
AT(bd_trial, like, 32);

AT(bd_op, size, 0);
AT(bd_op, name, 8);
AT(bd_op, doc, 16);
AT(bd_op, arguments, 24);
AT(bd_op, argument_count, 32);
AT(bd_op, outputs, 40);
AT(bd_op, output_count, 48);
AT(bd_op, default_impl, 56);
AT(bd_op, validate, 64);
AT(bd_op, make_trial, 72);
AT(bd_op, verify, 80);
AT(bd_op, user, 88);

AT(bd_device, size, 0);
AT(bd_device, type, 8);
AT(bd_device, open, 16);
AT(bd_device, allocate, 24);
AT(bd_device, free, 32);
AT(bd_device, upload, 40);
AT(bd_device, download, 48);
AT(bd_device, fill, 56);
AT(bd_device, synchronize, 64);
AT(bd_device, measure, 72);
AT(bd_device, user, 80);

AT(bd_impl, size, 0);
AT(bd_impl, op, 8);
AT(bd_impl, name, 16);
AT(bd_impl, run, 24);
AT(bd_impl, prepare, 32);
AT(bd_impl, release, 40);
AT(bd_impl, device, 48);
AT(bd_impl, user, 56);

AT(bd_host, size, 0);
AT(bd_host, abi_major, 8);
AT(bd_host, abi_minor, 10);
AT(bd_host, get_extension, 16);
AT(bd_host, fail, 24);
AT(bd_host, message, 32);
AT(bd_host, add_case, 40);
AT(bd_host, add_op, 48);
AT(bd_host, add_impl, 56);
AT(bd_host, set_plugin_option, 64);
AT(bd_host, parameter, 72);
AT(bd_host, setting, 80);
AT(bd_host, set_option, 88);
AT(bd_host, set_counter, 96);
AT(bd_host, set_context, 104);
AT(bd_host, conclude, 112);
AT(bd_host, next_slice, 120);
AT(bd_host, pause_clock, 128);
AT(bd_host, resume_clock, 136);
AT(bd_host, report_time, 144);
AT(bd_host, measure_call, 152);
AT(bd_host, open_call, 160);
AT(bd_host, close_call, 168);
AT(bd_host, set_argument, 176);
AT(bd_host, prepare_call, 184);
AT(bd_host, run_call, 192);
AT(bd_host, get_output, 200);
AT(bd_host, argument, 208);
AT(bd_host, call_threads, 216);
AT(bd_host, call_stream, 224);
AT(bd_host, allocate_output, 232);
AT(bd_host, set_output, 240);
AT(bd_host, set_metric, 248);
AT(bd_host, fixture, 256);
AT(bd_host, write_fixture, 264);
AT(bd_bytes, data, 0);
AT(bd_bytes, size, 8);

AT(bd_note, owner_size, 0);
AT(bd_note, payload_size, 4);
AT(bd_note, type, 8);
AT(bd_note, owner, 12);
AT(bd_note, abi_major, 24);
AT(bd_note, abi_minor, 26);
AT(bd_note, flags, 28);
AT(bd_note, name, 32);
AT(bd_note, version, 96);
_Static_assert(sizeof(bd_note) == 160, "bd_note never grows");

AT(bd_benchmark, name, 8);
AT(bd_benchmark, case_name, 16);
AT(bd_benchmark, param_names, 24);
AT(bd_benchmark, param_values, 32);
AT(bd_benchmark, param_count, 40);
AT(bd_benchmark, threads, 48);
AT(bd_benchmark, flags, 56);
AT(bd_benchmark, note, 64);

AT(bd_run, benchmarks, 8);
AT(bd_run, count, 16);
AT(bd_run, repetitions, 24);
AT(bd_run, seconds, 32);
AT(bd_run, iterations, 40);
AT(bd_run, start_seconds, 48);

AT(bd_sample, clock, 8);
AT(bd_sample, iterations, 16);
AT(bd_sample, time_ns, 24);
AT(bd_sample, cpu_ns, 32);
AT(bd_sample, items, 40);
AT(bd_sample, bytes, 48);
AT(bd_sample, counter_names, 56);
AT(bd_sample, counter_values, 64);
AT(bd_sample, counter_count, 72);

AT(bd_capture, output, 8);
AT(bd_capture, report, 16);
AT(bd_capture, failure, 24);

AT(bd_harness, flags, 8);
AT(bd_harness, list, 16);
AT(bd_harness, start, 24);
AT(bd_harness, read, 32);
AT(bd_harness, user, 40);

AT(bd_programs, set_harness, 8);
AT(bd_programs, capture, 16);
AT(bd_programs, contains, 24);
AT(bd_programs, add_benchmark, 32);
AT(bd_programs, add_argument, 40);
AT(bd_programs, set_variable, 48);
AT(bd_programs, reach, 56);
AT(bd_programs, add_sample, 64);
AT(bd_programs, finish, 72);

AT(bd_marks_note, marks, 24);
