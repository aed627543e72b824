// Pins the layout of the streams extension. A change here breaks every plugin already built.
#include <benchdock/abi_streams.h>

#include <string_view>

#define PIN(type, member, offset) static_assert(offsetof(type, member) == (offset))

static_assert(std::string_view(BD_STREAMS_ID) == "benchdock.streams.1");
static_assert(BD_LENGTH_ENDLESS == -1 && BD_LENGTH_UNKNOWN == -2 && BD_AXIS_VARIES == -1);
static_assert(BD_OPEN_OPTIMIZE == 1);

static_assert(sizeof(bd_part) == 24);
PIN(bd_part, name, 0);
PIN(bd_part, dtype, 8);
PIN(bd_part, ndim, 12);
PIN(bd_part, shape, 16);

PIN(bd_opening, size, 0);
PIN(bd_opening, pass, 8);
PIN(bd_opening, flags, 16);

PIN(bd_cursor, size, 0);
PIN(bd_cursor, close, 8);
PIN(bd_cursor, next, 16);
PIN(bd_cursor, next_block, 24);
PIN(bd_cursor, save, 32);
PIN(bd_cursor, restore, 40);
PIN(bd_cursor, counter, 48);

PIN(bd_stream, object, 0);
PIN(bd_stream, size, 16);
PIN(bd_stream, length, 24);
PIN(bd_stream, part_count, 32);
PIN(bd_stream, parts, 40);
PIN(bd_stream, open, 48);

PIN(bd_function, object, 0);
PIN(bd_function, size, 16);
PIN(bd_function, call, 24);

PIN(bd_streams, size, 0);
PIN(bd_streams, slice, 8);
PIN(bd_streams, op_function, 16);
