// The same tables give both the seccomp filter and the meaning of each call's arguments.
#include "builds/watch/file_calls.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

#include <algorithm>
#include <array>
#include <climits>
#include <optional>

#include "support/registers.hpp"

namespace benchdock::host {
namespace {

enum class Action {
  look,
  look_unless_empty,  // the C library's fstat is such a call, with the flag AT_EMPTY_PATH
  open,
  open_by_struct,
  make_folder,
  place,
  move,  // like `place`, for a file that an earlier argument names
  connect,
  unseen  // the call lets the process use files without further calls, or notice its tracer
};

struct FileCall {
  unsigned number;
  Action action;
  unsigned path;  // the index of that argument
  unsigned flags = 0;
};

// These three are newer than the oldest C library that benchdock is built with.
constexpr unsigned io_uring_setup_number = 425;
constexpr unsigned openat2_number = 437;
constexpr unsigned faccessat2_number = 439;

/// In these, a folder's descriptor comes before the path.
constexpr FileCall calls_in_folders[] = {{SYS_openat, Action::open, 1, 2},
                                         {openat2_number, Action::open_by_struct, 1, 2},
                                         {SYS_newfstatat, Action::look_unless_empty, 1, 3},
                                         {SYS_statx, Action::look_unless_empty, 1, 2},
                                         {SYS_faccessat, Action::look, 1},
                                         {faccessat2_number, Action::look, 1},
                                         {SYS_execveat, Action::look, 1},
                                         {SYS_readlinkat, Action::look, 1},
                                         {SYS_mkdirat, Action::make_folder, 1},
                                         {SYS_renameat, Action::move, 3},
                                         {SYS_renameat2, Action::move, 3},
                                         {SYS_linkat, Action::move, 3},
                                         {SYS_symlinkat, Action::place, 2}};

constexpr FileCall plain_calls[] = {
    {SYS_execve, Action::look, 0},     {SYS_chdir, Action::look, 0},
    {SYS_connect, Action::connect, 1}, {io_uring_setup_number, Action::unseen, 0},
    {SYS_ptrace, Action::unseen, 0},
#ifdef __x86_64__
    {SYS_open, Action::open, 0, 1},    {SYS_stat, Action::look, 0},
    {SYS_lstat, Action::look, 0},      {SYS_access, Action::look, 0},
    {SYS_readlink, Action::look, 0},   {SYS_mkdir, Action::make_folder, 0},
    {SYS_creat, Action::place, 0},     {SYS_rename, Action::move, 1},
    {SYS_link, Action::move, 1},       {SYS_symlink, Action::place, 1},
#endif
};

constexpr auto file_calls = [] {
  std::array<FileCall, std::size(calls_in_folders) + std::size(plain_calls)> all{};
  std::ranges::copy(plain_calls, std::ranges::copy(calls_in_folders, all.begin()).out);
  return all;
}();

bool is_in_folder(FileCall const& call) {
  return &call < file_calls.data() + std::size(calls_in_folders);
}

struct CallInProgress {
  std::uint64_t number;
  std::array<std::uint64_t, 4> arguments;
  std::uint64_t result;  // once it has ended
};

#ifdef __x86_64__
constexpr unsigned own_architecture = AUDIT_ARCH_X86_64;
CallInProgress call_in(user_regs_struct const& r) {
  return {r.orig_rax, {r.rdi, r.rsi, r.rdx, r.r10}, r.rax};
}
#else
constexpr unsigned own_architecture = AUDIT_ARCH_AARCH64;
CallInProgress call_in(user_regs_struct const& r) {
  return {r.regs[8], {r.regs[0], r.regs[1], r.regs[2], r.regs[3]}, r.regs[0]};
}
#endif

std::vector<sock_filter> filter_program(Watched watched) {
  auto const load = [](std::size_t offset) {
    return sock_filter BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<unsigned>(offset));
  };
  auto const skip_unless = [](std::uint16_t test, unsigned value, std::uint8_t count) {
    return sock_filter BPF_JUMP(static_cast<std::uint16_t>(BPF_JMP | test), value, 0, count);
  };
  sock_filter const stop = BPF_STMT(BPF_RET, SECCOMP_RET_TRACE);
  sock_filter const allow = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);

  // A 32-bit program numbers its calls differently, so it stops at all of them.
  std::vector<sock_filter> program{load(offsetof(seccomp_data, arch)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ, own_architecture, 1, 0), stop,
                                   load(offsetof(seccomp_data, nr))};
  for (auto const& call : file_calls) {
    // Recent versions of CMake set up io_uring, which would keep every build from being reused.
    if (call.action == Action::unseen && watched == Watched::build) continue;
    if (call.action != Action::look_unless_empty) {
      program.insert(program.end(), {skip_unless(BPF_JEQ, call.number, 1), stop});
      continue;
    }
    program.insert(program.end(), {skip_unless(BPF_JEQ, call.number, 4),
                                   load(offsetof(seccomp_data, args) + sizeof(__u64) * call.flags),
                                   skip_unless(BPF_JSET, AT_EMPTY_PATH, 1), allow, stop});
  }
  if (watched == Watched::worker) {
    program.insert(program.end(), {skip_unless(BPF_JEQ, SYS_mmap, 6),
                                   load(offsetof(seccomp_data, args) + sizeof(__u64) * 3),
                                   skip_unless(BPF_JSET, MAP_ANONYMOUS, 1), allow,
                                   load(offsetof(seccomp_data, args) + sizeof(__u64) * 2),
                                   skip_unless(BPF_JSET, PROT_EXEC, 1), stop});
  }
  program.push_back(allow);
  return program;
}

/// Reads in aligned blocks, none of which can cross into a page that is not mapped.
std::optional<std::string> read_path(pid_t thread, std::uint64_t address) {
  std::string path;
  for (std::array<char, 512> block; path.size() < PATH_MAX;) {
    auto const size = block.size() - (address + path.size()) % block.size();
    if (read_memory(thread, address + path.size(), block.data(), size) != size) return std::nullopt;
    auto* const end = std::find(block.data(), block.data() + size, '\0');
    path.append(block.data(), end);
    if (end != block.data() + size) break;
  }
  return path;
}

FileUse use_of(Action action, std::uint64_t flags) {
  if (action == Action::make_folder) return FileUse::create;
  if (action == Action::place || action == Action::move) return FileUse::place;
  if (action != Action::open && action != Action::open_by_struct) return FileUse::look;
  if ((flags & O_TMPFILE) == O_TMPFILE || (flags & O_PATH) != 0) return FileUse::look;
  if ((flags & O_DIRECTORY) != 0) return FileUse::list;
  if ((flags & O_TRUNC) != 0) return FileUse::overwrite;
  if ((flags & O_ACCMODE) == O_WRONLY)
    return (flags & O_APPEND) != 0 ? FileUse::append : FileUse::overwrite;
  return (flags & O_CREAT) != 0 ? FileUse::create : FileUse::read;
}

/// Returns whether the socket's address is on the network, or is that of a local server such as
/// Docker's. The services that the C library itself asks, as for users' names, do not count.
bool is_server_address(pid_t thread, std::uint64_t address) {
  sa_family_t family = AF_UNSPEC;
  read_memory(thread, address, &family, sizeof family);
  if (family != AF_UNIX) return family == AF_INET || family == AF_INET6;
  auto const path = read_path(thread, address + sizeof family).value_or("");
  std::error_code error;
  return is_socket(Path(path), error) &&
         std::ranges::none_of(
             std::array{"/nscd/", "/systemd/", "/sss/", "/dev/log"},
             [&](char const* part) { return path.find(part) != std::string::npos; });
}

/// `path` is the index of the argument that has the path.
void report_path(pid_t thread, FileCall const& call, CallInProgress const& made, unsigned path,
                 FileUse use, TraceListener& listener) {
  if (made.arguments[path] == 0) return;
  auto const given = read_path(thread, made.arguments[path]);
  if (!given) return listener.on_unknown_input();
  if (given->starts_with('/')) return listener.on_file(thread, *given, use);
  auto const folder = is_in_folder(call) ? static_cast<int>(made.arguments[path - 1]) : AT_FDCWD;
  std::error_code error;
  auto const start = std::filesystem::read_symlink(
      folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", thread)
                         : fmt::format("/proc/{}/fd/{}", thread, folder),
      error);
  // Otherwise the call is about to fail.
  if (start.is_absolute()) listener.on_file(thread, start / *given, use);
}

}  // namespace

void stop_at_file_calls(Watched watched) {
  auto program = filter_program(watched);
  sock_fprog const filter{static_cast<unsigned short>(program.size()), program.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

bool report_file_call(pid_t thread, TraceListener& listener) {
  user_regs_struct registers{};
  iovec place{&registers, sizeof registers};
  if (::ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &place) != 0) return false;  // It was killed.
  auto const made = call_in(registers);
  bool const is_native = place.iov_len == sizeof registers;
  if (is_native && made.number == SYS_mmap) return true;
  auto const* const call = std::ranges::find(file_calls, made.number, &FileCall::number);
  if (!is_native || call == std::end(file_calls) || call->action == Action::unseen) {
    listener.on_unknown_input();
  } else if (call->action == Action::connect) {
    if (is_server_address(thread, made.arguments[call->path])) listener.on_unknown_input();
  } else {
    auto flags = call->flags != 0 ? made.arguments[call->flags] : 0;
    if (call->action == Action::open_by_struct) read_memory(thread, flags, &flags, sizeof flags);
    if (call->action == Action::move)
      report_path(thread, *call, made, is_in_folder(*call) ? 1 : 0, FileUse::read, listener);
    report_path(thread, *call, made, call->path, use_of(call->action, flags), listener);
  }
  return false;
}

void report_mapped_code(pid_t thread, TraceListener& listener) {
  if (auto const registers = read_registers(thread)) {
    auto const made = call_in(*registers);
    listener.on_code(thread, made.result, made.arguments[1]);
  }
}

}  // namespace benchdock::host
