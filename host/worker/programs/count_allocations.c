/* Preloaded into the one worker that counts an instance's allocations. Each call is passed on to
 * the allocator that would otherwise have served it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

static _Atomic uint64_t allocations;
static _Atomic uint64_t allocated_bytes;

void benchdock_read_allocations(uint64_t* count, uint64_t* bytes) {
  *count = allocations;
  *bytes = allocated_bytes;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and argument lists cannot be parenthesised */
#define COUNTED(type, name, parameters, arguments, bytes)                     \
  type name parameters {                                                      \
    static type(*next) parameters;                                            \
    if (next == NULL) *(void**)&next = dlsym(RTLD_NEXT, #name);               \
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);         \
    atomic_fetch_add_explicit(&allocated_bytes, bytes, memory_order_relaxed); \
    return next arguments;                                                    \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
COUNTED(void*, malloc, (size_t size), (size), size)
COUNTED(void*, calloc, (size_t count, size_t size), (count, size), count * size)
COUNTED(void*, realloc, (void* old, size_t size), (old, size), size)
COUNTED(void*, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(void*, memalign, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(int, posix_memalign, (void** out, size_t alignment, size_t size), (out, alignment, size), size)
/* clang-format on */
