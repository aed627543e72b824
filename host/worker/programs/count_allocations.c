/* Preloaded into the workers that count allocations, and into their children. Each call is passed
 * on unchanged to the allocator that would otherwise have served it. */
/* clang-format off */
#include "interposing.h"
/* clang-format on */

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "heap_page.h"

#define ADD(total, amount) __atomic_add_fetch(&(total), amount, __ATOMIC_RELAXED)

static struct HeapTotals own_totals;
static struct HeapTotals* totals = &own_totals;
static struct HeapPage* shared_page;
static int64_t held_bytes; /* by this process, since the last reading */

/* One allocation function may call another, as operator new calls malloc. Only the outermost call
 * counts. The initial-exec model keeps the access itself from allocating. */
static _Thread_local int depth __attribute__((tls_model("initial-exec")));
static int was_called;

/* A sanitizer stands in for mmap, and allocates before it is ready to. Returns NULL on failure. */
static void* map_memory(size_t bytes, int flags, int file) {
  long const address = syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE, flags, file, 0L);
  return address != -1 ? (void*)address : NULL; /* NOLINT(performance-no-int-to-ptr) */
}

/* Other libraries allocate before this one's constructor runs, so their first call comes here. */
static void attach_once(void) {
  static int is_attached;
  if (is_attached || environ == NULL) return;
  is_attached = 1;
  int const error = errno;
  char const* const path = getenv(HEAP_PAGE_VARIABLE);
  int const file = path != NULL ? (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC) : -1;
  if (file >= 0) {
    shared_page = map_memory(sizeof *shared_page, MAP_SHARED, file);
    syscall(SYS_close, file);
    if (shared_page != NULL) totals = &shared_page->totals;
  }
  ADD(totals->processes, 1);
  errno = error;
}

/* The size that was asked for lies in a table by the block's address, since the size that an
 * allocator really gives varies with the state of its heap. Only the pages of the table that are
 * touched take memory. A float holds any size, and rounds one past 16 MiB the same way each time.
 */
enum { address_bits = 48, region_bits = 26, alignment_bits = 3 };
static float* regions[(size_t)1 << (address_bits - region_bits)];

static float* size_of(void const* block, int makes_room) {
  size_t const table_bytes = sizeof(float) << (region_bits - alignment_bits);
  uintptr_t const address = (uintptr_t)block & (((uintptr_t)1 << address_bits) - 1);
  float** const region = &regions[address >> region_bits];
  float* table = __atomic_load_n(region, __ATOMIC_ACQUIRE);
  if (table == NULL && makes_room) {
    float* const fresh = map_memory(table_bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (fresh == NULL) {
      totals->is_blind = 1;
    } else if (__atomic_compare_exchange_n(region, &table, fresh, 0, __ATOMIC_ACQ_REL,
                                           __ATOMIC_ACQUIRE)) {
      table = fresh;
    } else {
      munmap(fresh, table_bytes);
    }
  }
  return table != NULL ? &table[(address & ((1U << region_bits) - 1)) >> alignment_bits] : NULL;
}

static void remember(void const* block, size_t bytes) {
  float* const size = block != NULL ? size_of(block, 1) : NULL;
  if (size == NULL) return;
  *size = (float)bytes;
  int64_t const held = ADD(held_bytes, (int64_t)*size);
  int64_t* const peak = &totals->use.peak_bytes;
  for (int64_t seen = __atomic_load_n(peak, __ATOMIC_RELAXED); held > seen;) {
    if (__atomic_compare_exchange_n(peak, &seen, held, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      break;
  }
}

/* Returns the block's size, which is 0 if it is forgotten already. Call it before the block is
 * freed, as another thread may then get its address. */
static size_t forget(void const* block) {
  float* const size = block != NULL ? size_of(block, 0) : NULL;
  if (size == NULL || *size == 0) return 0;
  int64_t const bytes = (int64_t)*size;
  *size = 0;
  ADD(held_bytes, -bytes);
  return (size_t)bytes;
}

static int enter(void) {
  was_called = 1;
  int const outer_depth = depth++;
  if (outer_depth == 0) attach_once();
  return outer_depth;
}

/* This runs as a cleanup, so that it also runs when operator new throws. */
static void leave(int const* outer_depth) { depth = *outer_depth; }

static void count(int outer_depth, void const* block, size_t bytes) {
  if (outer_depth > 0 || block == NULL) return;
  ADD(totals->use.allocations, 1);
  ADD(totals->use.bytes, (int64_t)bytes);
  remember(block, bytes);
}

EXPORTED struct HeapTotals benchdock_read_heap(void) {
  struct HeapTotals const reading = *totals;
  __atomic_store_n(&held_bytes, 0, __ATOMIC_RELAXED);
  __atomic_store_n(&totals->use.peak_bytes, 0, __ATOMIC_RELAXED);
  return reading;
}

EXPORTED void benchdock_mark_heap(int64_t time_ns) {
  if (shared_page == NULL) return;
  shared_page->marks[shared_page->mark_count % heap_marks_kept] =
      (struct HeapMark){time_ns, benchdock_read_heap().use};
  ++shared_page->mark_count;
}

/* A malloc in the executable itself comes before this one. */
__attribute__((constructor)) static void try_malloc(void) {
  int const outer_depth __attribute__((cleanup(leave), unused)) = enter();
  void* (*allocate)(size_t);
  void (*release)(void*);
  *(void**)&allocate = dlsym(RTLD_DEFAULT, "malloc");
  *(void**)&release = dlsym(RTLD_DEFAULT, "free");
  was_called = 0;
  release(allocate(1));
  if (!was_called) totals->is_blind = 1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and argument lists cannot be parenthesised */
#define ENTER(name)                                                \
  int const outer_depth __attribute__((cleanup(leave))) = enter(); \
  FIND_NEXT(name)

#define ALLOCATES(type, name, parameters, arguments, bytes) \
  EXPORTED type name parameters {                           \
    ENTER(name);                                            \
    type const block = next arguments;                      \
    count(outer_depth, block, bytes);                       \
    return block;                                           \
  }

#define RESIZES(name, parameters, arguments, bytes)             \
  EXPORTED void* name parameters {                              \
    ENTER(name);                                                \
    size_t const old_bytes = forget(old);                       \
    void* const block = next arguments;                         \
    count(outer_depth, block, bytes);                           \
    if (block == NULL && (bytes) > 0) remember(old, old_bytes); \
    return block;                                               \
  }

/* Like FIND_NEXT, for a function that may be missing. */
#define FIND_NEXT_ONCE(name)                                                                   \
  static __typeof__(name)* next;                                                               \
  static int is_known;                                                                         \
  if (!__atomic_load_n(&is_known, __ATOMIC_ACQUIRE)) *(void**)&next = dlsym(RTLD_NEXT, #name); \
  __atomic_store_n(&is_known, 1, __ATOMIC_RELEASE)

/* A program in C has no operator new to pass the call to, although a library that it opens later
 * may call one. So the C library serves it. That cannot throw, and the counter gives up instead. */
#define OPERATOR_NEW(name, parameters, arguments, alignment, may_fail)             \
  EXPORTED void* name parameters {                                                 \
    int const outer_depth __attribute__((cleanup(leave))) = enter();               \
    FIND_NEXT_ONCE(name);                                                          \
    void* const block = next != NULL ? next arguments : memalign(alignment, size); \
    if (block == NULL && !(may_fail)) abort();                                     \
    count(outer_depth, block, size);                                               \
    return block;                                                                  \
  }

#define OPERATOR_DELETE(name, parameters, arguments)                         \
  EXPORTED void name parameters {                                            \
    int const outer_depth __attribute__((cleanup(leave), unused)) = enter(); \
    FIND_NEXT_ONCE(name);                                                    \
    forget(block);                                                           \
    next != NULL ? next arguments : free(block);                             \
  }

/* An operator comes in a plain and an array form, whose mangled names differ by one letter. */
#define NEW(ending, ...) \
  OPERATOR_NEW(_Znwm##ending, __VA_ARGS__) OPERATOR_NEW(_Znam##ending, __VA_ARGS__)
#define DELETE(ending, ...) \
  OPERATOR_DELETE(_ZdlPv##ending, __VA_ARGS__) OPERATOR_DELETE(_ZdaPv##ending, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
/* clang-format off */
ALLOCATES(void*, malloc, (size_t size), (size), size)
ALLOCATES(void*, calloc, (size_t items, size_t size), (items, size), items * size)
ALLOCATES(void*, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(void*, memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATES(void*, valloc, (size_t size), (size), size)
ALLOCATES(void*, pvalloc, (size_t size), (size), size)
ALLOCATES(char*, strdup, (char const* text), (text), strlen(text) + 1)
ALLOCATES(char*, strndup, (char const* text, size_t size), (text, size), strnlen(text, size) + 1)
RESIZES(realloc, (void* old, size_t size), (old, size), size)
RESIZES(reallocarray, (void* old, size_t items, size_t size), (old, items, size), items * size)

/* Other allocators serve these without malloc and free. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are mangled */
NEW(, (size_t size), (size), 16, 0)
NEW(RKSt9nothrow_t, (size_t size, void* tag), (size, tag), 16, 1)
NEW(St11align_val_t, (size_t size, size_t alignment), (size, alignment), alignment, 0)
NEW(St11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, void* tag), (size, alignment, tag), alignment, 1)
DELETE(, (void* block), (block))
DELETE(m, (void* block, size_t size), (block, size))
DELETE(RKSt9nothrow_t, (void* block, void* tag), (block, tag))
DELETE(St11align_val_t, (void* block, size_t alignment), (block, alignment))
DELETE(mSt11align_val_t, (void* block, size_t size, size_t alignment), (block, size, alignment))
DELETE(St11align_val_tRKSt9nothrow_t, (void* block, size_t alignment, void* tag), (block, alignment, tag))
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

EXPORTED void free(void* block) {
  /* dlsym frees the message of its last failure. The call that was freeing that will still do so.
   */
  static _Thread_local int is_finding __attribute__((tls_model("initial-exec")));
  if (is_finding) return;
  is_finding = 1;
  FIND_NEXT(free);
  is_finding = 0;
  forget(block);
  next(block);
}

EXPORTED int posix_memalign(void** block, size_t alignment, size_t size) {
  ENTER(posix_memalign);
  int const error = next(block, alignment, size);
  count(outer_depth, error == 0 ? *block : NULL, size);
  return error;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
