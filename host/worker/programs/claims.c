/* A process claims a name by a lock on one byte of the common file, at the name's hash. The kernel
 * then tells whether another opening of the file has that lock, and drops it at the process's end.
 */
/* clang-format off */
#include "interposing.h"
/* clang-format on */

#include "guards.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */

/* Only the first names are claimed, and each only once, as a benchmark may be timing these calls.
 */
enum { max_claims = 64 };
static uint64_t claimed[max_claims];
static unsigned claims;

static int common;
static int64_t volatile* collided;

void benchdock_watch_claims(int common_file, int64_t volatile* has_collided) {
  if (claims > 0) fcntl(common, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
  claims = 0;
  common = common_file;
  collided = has_collided;
}

/* This is FNV-1a. */
static uint64_t hash_of(void const* bytes, size_t size, uint64_t hash) {
  for (size_t i = 0; i < size; ++i)
    hash = (hash ^ ((unsigned char const*)bytes)[i]) * 0x100000001B3U;
  return hash;
}

static void claim(void const* name, size_t size, int is_relative) {
  unsigned const count = __atomic_load_n(&claims, __ATOMIC_RELAXED);
  if (collided == NULL || count >= max_claims) return;
  uint64_t hash = hash_of(name, size, 0xCBF29CE484222325U);
  for (unsigned i = 0; i < count; ++i) {
    if (claimed[i] == hash) return;
  }
  claimed[__atomic_fetch_add(&claims, 1, __ATOMIC_RELAXED) % max_claims] = hash;

  int const error = errno;
  char folder[PATH_MAX];
  if (is_relative && getcwd(folder, sizeof folder) != NULL)
    hash = hash_of(folder, strlen(folder), hash);
  struct flock lock = {
      .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = (off_t)(hash >> 2U), .l_len = 1};
  if (fcntl(common, F_OFD_SETLK, &lock) == 0) {
    lock.l_type = F_WRLCK;
    if (fcntl(common, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) *collided = 1;
  }
  errno = error;
}

static int starts_with(char const* text, char const* start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* The CUDA driver keeps a cache in .nv, which all processes may write. */
static void claim_path(char const* path) {
  if (path == NULL || starts_with(path, "/proc/") || strstr(path, "/.nv") != NULL ||
      (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/")))
    return;
  claim(path, strlen(path), path[0] != '/');
}

/* Two programs can add to one log. */
static void claim_opened(int folder, char const* path, int flags) {
  if ((flags & O_ACCMODE) != O_RDONLY && (flags & (O_APPEND | O_DIRECTORY)) == 0 &&
      (folder == AT_FDCWD || path[0] == '/'))
    claim_path(path);
}

static void claim_stream(char const* path, char const* mode) {
  if (mode[0] == 'w' || (mode[0] == 'r' && strchr(mode, '+') != NULL)) claim_path(path);
}

/* Declares `mode`, which is the argument after `flags` if those call for one. */
#define READ_MODE(flags)                                                                         \
  va_list rest;                                                                                  \
  va_start(rest, flags);                                                                         \
  mode_t const mode =                                                                            \
      ((flags) & O_CREAT) != 0 || ((flags) & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
  va_end(rest)

/* An allocator may open a file while it starts, when dlsym would ask it for memory. */
int __open(char const* path, int flags, ...);
EXPORTED int open(char const* path, int flags, ...) {
  READ_MODE(flags);
  claim_opened(AT_FDCWD, path, flags);
  return __open(path, flags, mode);
}

EXPORTED int openat(int folder, char const* path, int flags, ...) {
  FIND_NEXT(openat);
  READ_MODE(flags);
  claim_opened(folder, path, flags);
  return next(folder, path, flags, mode);
}

EXPORTED FILE* fopen(char const* path, char const* mode) {
  FIND_NEXT(fopen);
  claim_stream(path, mode);
  return next(path, mode);
}

EXPORTED int creat(char const* path, mode_t mode) {
  return open(path, O_CREAT | O_WRONLY | O_TRUNC, mode);
}

/* On a 64-bit machine these are other names for the same functions. */
EXPORTED int open64(char const* path, int flags, ...) __attribute__((alias("open")));
EXPORTED int openat64(int folder, char const* path, int flags, ...)
    __attribute__((alias("openat")));
EXPORTED FILE* fopen64(char const* path, char const* mode) __attribute__((alias("fopen")));
EXPORTED int creat64(char const* path, mode_t mode) __attribute__((alias("creat")));

EXPORTED int mkdir(char const* path, mode_t mode) {
  FIND_NEXT(mkdir);
  int const result = next(path, mode);
  if (result == 0) claim_path(path);
  return result;
}

EXPORTED int bind(int socket, __CONST_SOCKADDR_ARG given, socklen_t size) {
  FIND_NEXT(bind);
  struct sockaddr_storage address = {0};
  memcpy(&address, given.__sockaddr__, size < sizeof address ? size : sizeof address);
  /* The port has one place in both kinds of internet address. Port 0 asks for any free one. */
  in_port_t const port = ((struct sockaddr_in*)&address)->sin_port;
  char const* const path = ((struct sockaddr_un*)&address)->sun_path;
  if ((address.ss_family == AF_INET || address.ss_family == AF_INET6) && port != 0)
    claim(&port, sizeof port, 0);
  if (address.ss_family == AF_UNIX && path[0] != '\0') claim_path(path);
  if (address.ss_family == AF_UNIX && path[0] == '\0' && path[1] != '\0')
    claim(&address, sizeof address, 0);
  return next(socket, given, size);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
