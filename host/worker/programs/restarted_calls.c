/* The calls on sockets fail only if the socket has a timeout, which starts again. The others wait
 * for only the rest of their time. */
/* clang-format off */
#include "interposing.h"
/* clang-format on */

#include "guards.h"

#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses,bugprone-reserved-identifier)
 */

enum { billion = 1000000000, million = 1000000 };

static int64_t volatile* stops;

void benchdock_restart_calls(int64_t volatile* stop_count) { stops = stop_count; }

static int64_t stop_count(void) { return stops != NULL ? *stops : 0; }

static int was_stopped(int64_t before) {
  int64_t const now = stop_count();
  return errno == EINTR && (now != before || now % 2 == 1);
}

/* Returns the value of `call`, which is evaluated again after each stop. */
#define RETURN_RESTARTED(call)                               \
  for (;;) {                                                 \
    int64_t const before = stop_count();                     \
    __typeof__(call) const result = call;                    \
    if (result != -1 || !was_stopped(before)) return result; \
  }

#define RESTARTED(type, name, parameters, arguments) \
  EXPORTED type name parameters {                    \
    FIND_NEXT(name);                                 \
    RETURN_RESTARTED(next arguments)                 \
  }

RESTARTED(int, accept, (int s, __SOCKADDR_ARG a, socklen_t* n), (s, a, n))
RESTARTED(int, accept4, (int s, __SOCKADDR_ARG a, socklen_t* n, int f), (s, a, n, f))
RESTARTED(int, connect, (int s, __CONST_SOCKADDR_ARG a, socklen_t n), (s, a, n))
RESTARTED(ssize_t, recv, (int s, void* b, size_t n, int f), (s, b, n, f))
RESTARTED(ssize_t, recvfrom, (int s, void* b, size_t n, int f, __SOCKADDR_ARG a, socklen_t* m),
          (s, b, n, f, a, m))
RESTARTED(ssize_t, recvmsg, (int s, struct msghdr* m, int f), (s, m, f))
RESTARTED(ssize_t, send, (int s, void const* b, size_t n, int f), (s, b, n, f))
RESTARTED(ssize_t, sendto,
          (int s, void const* b, size_t n, int f, __CONST_SOCKADDR_ARG a, socklen_t m),
          (s, b, n, f, a, m))
RESTARTED(ssize_t, sendmsg, (int s, struct msghdr const* m, int f), (s, m, f))
RESTARTED(ssize_t, readv, (int s, struct iovec const* v, int n), (s, v, n))
RESTARTED(ssize_t, writev, (int s, struct iovec const* v, int n), (s, v, n))
RESTARTED(int, recvmmsg, (int s, struct mmsghdr* m, unsigned n, int f, struct timespec* t),
          (s, m, n, f, t))
RESTARTED(int, sendmmsg, (int s, struct mmsghdr* m, unsigned n, int f), (s, m, n, f))
/* Code that is built with _FORTIFY_SOURCE calls these three. */
RESTARTED(ssize_t, __read_chk, (int s, void* b, size_t n, size_t r), (s, b, n, r))
RESTARTED(ssize_t, __recv_chk, (int s, void* b, size_t n, size_t r, int f), (s, b, n, r, f))
RESTARTED(ssize_t, __recvfrom_chk,
          (int s, void* b, size_t n, size_t r, int f, struct sockaddr* a, socklen_t* m),
          (s, b, n, r, f, a, m))
RESTARTED(int, semop, (int s, struct sembuf* o, size_t n), (s, o, n))
RESTARTED(int, sigwaitinfo, (sigset_t const* s, siginfo_t* i), (s, i))

/* An allocator may read or write a file while it starts, when dlsym would ask it for memory. */
ssize_t __read(int descriptor, void* bytes, size_t size);
EXPORTED ssize_t read(int descriptor, void* bytes,
                      size_t size){RETURN_RESTARTED(__read(descriptor, bytes, size))}

ssize_t __write(int descriptor, void const* bytes, size_t size);
EXPORTED ssize_t write(int descriptor, void const* bytes, size_t size) {
  RETURN_RESTARTED(__write(descriptor, bytes, size))
}

/* The clock agent leaves this clock alone. */
static int64_t now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_BOOTTIME, &time);
  return time.tv_sec * billion + time.tv_nsec;
}

/* Returns the whole timeout at the first call, for which `*began_ns` must be 0, and later the rest.
 */
static int64_t time_left_ns(int64_t timeout_ns, int64_t* began_ns) {
  if (timeout_ns <= 0) return timeout_ns;
  int64_t const now = now_ns();
  if (*began_ns == 0) *began_ns = now;
  return now - *began_ns < timeout_ns ? timeout_ns - (now - *began_ns) : 0;
}

static int milliseconds_left(int timeout, int64_t* began_ns) {
  if (timeout <= 0) return timeout;
  return (int)((time_left_ns((int64_t)timeout * million, began_ns) + million - 1) / million);
}

static struct timespec const* timespec_left(struct timespec const* timeout, int64_t* began_ns,
                                            struct timespec* left) {
  if (timeout == NULL || timeout->tv_sec < 0 || timeout->tv_sec > billion) return timeout;
  int64_t const left_ns = time_left_ns(timeout->tv_sec * billion + timeout->tv_nsec, began_ns);
  *left = (struct timespec){left_ns / billion, left_ns % billion};
  return left;
}

EXPORTED int epoll_wait(int poll, struct epoll_event* events, int count, int timeout) {
  FIND_NEXT(epoll_wait);
  int64_t began_ns = 0;
  RETURN_RESTARTED(next(poll, events, count, milliseconds_left(timeout, &began_ns)))
}

EXPORTED int epoll_pwait(int poll, struct epoll_event* events, int count, int timeout,
                         sigset_t const* mask) {
  FIND_NEXT(epoll_pwait);
  int64_t began_ns = 0;
  RETURN_RESTARTED(next(poll, events, count, milliseconds_left(timeout, &began_ns), mask))
}

#if __GLIBC_PREREQ(2, 35)
EXPORTED int epoll_pwait2(int poll, struct epoll_event* events, int count,
                          struct timespec const* timeout, sigset_t const* mask) {
  FIND_NEXT(epoll_pwait2);
  int64_t began_ns = 0;
  struct timespec left;
  RETURN_RESTARTED(next(poll, events, count, timespec_left(timeout, &began_ns, &left), mask))
}
#endif

EXPORTED int sigtimedwait(sigset_t const* signals, siginfo_t* about,
                          struct timespec const* timeout) {
  FIND_NEXT(sigtimedwait);
  int64_t began_ns = 0;
  struct timespec left;
  RETURN_RESTARTED(next(signals, about, timespec_left(timeout, &began_ns, &left)))
}

EXPORTED int semtimedop(int set, struct sembuf* steps, size_t count,
                        struct timespec const* timeout) {
  FIND_NEXT(semtimedop);
  int64_t began_ns = 0;
  struct timespec left;
  RETURN_RESTARTED(next(set, steps, count, timespec_left(timeout, &began_ns, &left)))
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses,bugprone-reserved-identifier)
 */
