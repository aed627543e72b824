/* Preloaded into the one worker that counts an instance's allocations. Each call is passed on to
 * the allocator that would otherwise have served it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static _Atomic uint64_t allocations;
static _Atomic uint64_t allocated_bytes;

void benchdock_read_allocations(uint64_t* count, uint64_t* bytes) {
  *count = allocations;
  *bytes = allocated_bytes;
}

/* One allocation function may call another, as operator new calls malloc. Only the outermost call
 * counts. The initial-exec model keeps the access itself from allocating. */
static _Thread_local int depth __attribute__((tls_model("initial-exec")));

static int enter(size_t bytes) {
  if (depth == 0) {
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&allocated_bytes, bytes, memory_order_relaxed);
  }
  return depth++;
}

/* This runs as a cleanup, so that it also runs when operator new throws. */
static void leave(int const* outer_depth) { depth = *outer_depth; }

/* NOLINTBEGIN(bugprone-macro-parentheses): types and argument lists cannot be parenthesised */
#define COUNTED(type, name, parameters, arguments, bytes)                         \
  type name parameters {                                                          \
    static type(*next) parameters;                                                \
    if (next == NULL) *(void**)&next = dlsym(RTLD_NEXT, #name);                   \
    int const outer_depth __attribute__((cleanup(leave), unused)) = enter(bytes); \
    return next arguments;                                                        \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
COUNTED(void*, malloc, (size_t size), (size), size)
COUNTED(void*, calloc, (size_t count, size_t size), (count, size), count * size)
COUNTED(void*, realloc, (void* old, size_t size), (old, size), size)
COUNTED(void*, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(void*, memalign, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(int, posix_memalign, (void** out, size_t alignment, size_t size), (out, alignment, size), size)
COUNTED(void*, reallocarray, (void* old, size_t count, size_t size), (old, count, size), count * size)
COUNTED(void*, valloc, (size_t size), (size), size)
COUNTED(void*, pvalloc, (size_t size), (size), size)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
COUNTED(char*, strdup, (char const* text), (text), strlen(text) + 1)
COUNTED(char*, strndup, (char const* text, size_t size), (text, size), strnlen(text, size) + 1)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* These are the forms of operator new and new[], which other allocators serve without malloc. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are mangled */
COUNTED(void*, _Znwm, (size_t size), (size), size)
COUNTED(void*, _ZnwmRKSt9nothrow_t, (size_t size, void* tag), (size, tag), size)
COUNTED(void*, _ZnwmSt11align_val_t, (size_t size, size_t alignment), (size, alignment), size)
COUNTED(void*, _ZnwmSt11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, void* tag), (size, alignment, tag), size)
COUNTED(void*, _Znam, (size_t size), (size), size)
COUNTED(void*, _ZnamRKSt9nothrow_t, (size_t size, void* tag), (size, tag), size)
COUNTED(void*, _ZnamSt11align_val_t, (size_t size, size_t alignment), (size, alignment), size)
COUNTED(void*, _ZnamSt11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, void* tag), (size, alignment, tag), size)
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */
