/* The system calls that bear on an incident. Their numbers are from Linux 6.1's asm/unistd_64.h,
 * asm-generic/unistd.h and asm/unistd_32.h; -1 is a call that an architecture lacks. */
#include "ingest/host/syscalls.h"

enum {
    TABLE_X86_64,
    TABLE_GENERIC,
    TABLE_I386,
    TABLE_COUNT,
};

static const struct {
    uint32_t arch; /* AUDIT_ARCH_ in linux/audit.h */
    int table;
} architectures[] = {
    {0xc000003e, TABLE_X86_64},
    {0xc00000b7, TABLE_GENERIC}, /* aarch64 */
    {0xc00000f3, TABLE_GENERIC}, /* riscv64 */
    {0x40000003, TABLE_I386},
};

static const struct {
    const char *name;
    int16_t numbers[TABLE_COUNT];
    syscall_role_t role;
    effect_t effect;
    bool takes_directory;
} calls[] = {
    {"execve", {59, 221, 11}, ROLE_EXEC, EFFECT_EXECUTE, false},
    {"execveat", {322, 281, 358}, ROLE_EXEC, EFFECT_EXECUTE, true},
    {"connect", {42, 203, 362}, ROLE_SEND, EFFECT_UNKNOWN, false},
    {"sendto", {44, 206, 369}, ROLE_SEND, EFFECT_UNKNOWN, false},
    {"sendmsg", {46, 211, 370}, ROLE_SEND, EFFECT_UNKNOWN, false},
    {"sendmmsg", {307, 269, 345}, ROLE_SEND, EFFECT_UNKNOWN, false},
    {"clone", {56, 220, 120}, ROLE_FORK, EFFECT_UNKNOWN, false},
    {"clone3", {435, 435, 435}, ROLE_FORK, EFFECT_UNKNOWN, false},
    {"fork", {57, -1, 2}, ROLE_FORK, EFFECT_UNKNOWN, false},
    {"vfork", {58, -1, 190}, ROLE_FORK, EFFECT_UNKNOWN, false},
    {"open", {2, -1, 5}, ROLE_OPEN, EFFECT_UNKNOWN, false},
    {"openat", {257, 56, 295}, ROLE_OPEN, EFFECT_UNKNOWN, true},
    {"openat2", {437, 437, 437}, ROLE_OPEN, EFFECT_UNKNOWN, true},
    {"bind", {49, 200, 361}, ROLE_BIND, EFFECT_UNKNOWN, false},
    {"accept", {43, 202, -1}, ROLE_ACCEPT, EFFECT_UNKNOWN, false},
    {"accept4", {288, 242, 364}, ROLE_ACCEPT, EFFECT_UNKNOWN, false},
    {"recvfrom", {45, 207, 371}, ROLE_ACCEPT, EFFECT_UNKNOWN, false},
    {"recvmsg", {47, 212, 372}, ROLE_ACCEPT, EFFECT_UNKNOWN, false},
    {"creat", {85, -1, 8}, ROLE_FILE, EFFECT_CREATE, false},
    {"mkdir", {83, -1, 39}, ROLE_FILE, EFFECT_CREATE, false},
    {"mkdirat", {258, 34, 296}, ROLE_FILE, EFFECT_CREATE, true},
    {"mknod", {133, -1, 14}, ROLE_FILE, EFFECT_CREATE, false},
    {"mknodat", {259, 33, 297}, ROLE_FILE, EFFECT_CREATE, true},
    {"link", {86, -1, 9}, ROLE_FILE, EFFECT_CREATE, false},
    {"linkat", {265, 37, 303}, ROLE_FILE, EFFECT_CREATE, true},
    {"symlink", {88, -1, 83}, ROLE_FILE, EFFECT_CREATE, false},
    {"symlinkat", {266, 36, 304}, ROLE_FILE, EFFECT_CREATE, true},
    {"unlink", {87, -1, 10}, ROLE_FILE, EFFECT_DELETE, false},
    {"unlinkat", {263, 35, 301}, ROLE_FILE, EFFECT_DELETE, true},
    {"rmdir", {84, -1, 40}, ROLE_FILE, EFFECT_DELETE, false},
    {"rename", {82, -1, 38}, ROLE_FILE, EFFECT_MODIFY, false},
    {"renameat", {264, 38, 302}, ROLE_FILE, EFFECT_MODIFY, true},
    {"renameat2", {316, 276, 353}, ROLE_FILE, EFFECT_MODIFY, true},
    {"truncate", {76, 45, 92}, ROLE_FILE, EFFECT_MODIFY, false},
    {"ftruncate", {77, 46, 93}, ROLE_FILE, EFFECT_MODIFY, false},
    {"chmod", {90, -1, 15}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fchmod", {91, 52, 94}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fchmodat", {268, 53, 306}, ROLE_FILE, EFFECT_MODIFY, true},
    {"chown", {92, -1, 182}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fchown", {93, 55, 95}, ROLE_FILE, EFFECT_MODIFY, false},
    {"lchown", {94, -1, 16}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fchownat", {260, 54, 298}, ROLE_FILE, EFFECT_MODIFY, true},
    {"setxattr", {188, 5, 226}, ROLE_FILE, EFFECT_MODIFY, false},
    {"lsetxattr", {189, 6, 227}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fsetxattr", {190, 7, 228}, ROLE_FILE, EFFECT_MODIFY, false},
    {"removexattr", {197, 14, 235}, ROLE_FILE, EFFECT_MODIFY, false},
    {"lremovexattr", {198, 15, 236}, ROLE_FILE, EFFECT_MODIFY, false},
    {"fremovexattr", {199, 16, 237}, ROLE_FILE, EFFECT_MODIFY, false},
    {"utimensat", {280, 88, 320}, ROLE_FILE, EFFECT_MODIFY, true},
    {"readlink", {89, -1, 85}, ROLE_FILE, EFFECT_NONE, false},
    {"readlinkat", {267, 78, 305}, ROLE_FILE, EFFECT_NONE, true},
    {"stat", {4, -1, 106}, ROLE_FILE, EFFECT_NONE, false},
    {"lstat", {6, -1, 107}, ROLE_FILE, EFFECT_NONE, false},
    {"newfstatat", {262, 79, -1}, ROLE_FILE, EFFECT_NONE, true},
    {"statx", {332, 291, 383}, ROLE_FILE, EFFECT_NONE, true},
    {"access", {21, -1, 33}, ROLE_FILE, EFFECT_NONE, false},
    {"faccessat", {269, 48, 307}, ROLE_FILE, EFFECT_NONE, true},
    {"faccessat2", {439, 439, 439}, ROLE_FILE, EFFECT_NONE, true},
    {"getxattr", {191, 8, 229}, ROLE_FILE, EFFECT_NONE, false},
    {"lgetxattr", {192, 9, 230}, ROLE_FILE, EFFECT_NONE, false},
    {"chdir", {80, 49, 12}, ROLE_FILE, EFFECT_NONE, false},
    {"exit", {60, 93, 1}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"exit_group", {231, 94, 252}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"kill", {62, 129, 37}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"tkill", {200, 130, 238}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"tgkill", {234, 131, 270}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"ptrace", {101, 117, 26}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"process_vm_readv", {310, 270, 347}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"process_vm_writev", {311, 271, 348}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setns", {308, 268, 346}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"unshare", {272, 97, 310}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"chroot", {161, 51, 61}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"pivot_root", {155, 41, 217}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setuid", {105, 146, 23}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setgid", {106, 144, 46}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setreuid", {113, 145, 70}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setresuid", {117, 147, 164}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setresgid", {119, 149, 170}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"capset", {126, 91, 185}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"prctl", {157, 167, 172}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"seccomp", {317, 277, 354}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"setsid", {112, 157, 66}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"personality", {135, 92, 136}, ROLE_PROCESS, EFFECT_UNKNOWN, false},
    {"socket", {41, 198, 359}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"socketcall", {-1, -1, 102}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"listen", {50, 201, 363}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"read", {0, 63, 3}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"write", {1, 64, 4}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"ioctl", {16, 29, 54}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"mmap", {9, 222, 90}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"mprotect", {10, 226, 125}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"mount", {165, 40, 21}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"umount2", {166, 39, 52}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"move_mount", {429, 429, 429}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"fsopen", {430, 430, 430}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"open_by_handle_at", {304, 265, 342}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"bpf", {321, 280, 357}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"init_module", {175, 105, 128}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"finit_module", {313, 273, 350}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"delete_module", {176, 106, 129}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"kexec_load", {246, 104, 283}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"memfd_create", {319, 279, 356}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"io_uring_setup", {425, 425, 425}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"perf_event_open", {298, 241, 336}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"userfaultfd", {323, 282, 374}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"keyctl", {250, 219, 288}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"add_key", {248, 217, 286}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"splice", {275, 76, 313}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"syslog", {103, 116, 103}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"sysinfo", {99, 179, 116}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"reboot", {169, 142, 88}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"sethostname", {170, 161, 74}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"settimeofday", {164, 170, 79}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"clock_settime", {227, 112, 264}, ROLE_OTHER, EFFECT_UNKNOWN, false},
    {"adjtimex", {159, 171, 124}, ROLE_OTHER, EFFECT_UNKNOWN, false},
};

/* What i386's socketcall does, by its first argument: linux/net.h. */
static const char *const socket_calls[] = {
    [1] = "socket",  [2] = "bind",      [3] = "connect",  [4] = "listen",   [5] = "accept",
    [11] = "sendto", [12] = "recvfrom", [16] = "sendmsg", [17] = "recvmsg", [18] = "accept4",
};

static syscall_t call_at(size_t row) {
    return (syscall_t){text_from(calls[row].name), calls[row].role, calls[row].effect,
                       calls[row].takes_directory};
}

static syscall_t call_named(text_t name) {
    for (size_t row = 0; row < COUNT_OF(calls); row++) {
        if (text_is(name, calls[row].name)) {
            return call_at(row);
        }
    }
    return (syscall_t){.name = name};
}

static int table_of(text_t arch) {
    uint64_t number;
    if (audit_number(arch, 16, &number)) {
        for (size_t i = 0; i < COUNT_OF(architectures); i++) {
            if (architectures[i].arch == number) {
                return architectures[i].table;
            }
        }
    }
    return -1;
}

static syscall_t look_up(const audit_record_t *record) {
    text_t logged = AUDIT_VALUE(record, "syscall");
    int table = table_of(AUDIT_VALUE(record, "arch"));
    int64_t number;
    if (table >= 0 && text_to_integer(logged, &number) && number >= 0) {
        for (size_t row = 0; row < COUNT_OF(calls); row++) {
            if (calls[row].numbers[table] == number) {
                return call_at(row);
            }
        }
    }
    return call_named(text_or(AUDIT_VALUE(record, "SYSCALL"), logged));
}

syscall_t syscall_identify(const audit_record_t *record) {
    syscall_t call = look_up(record);
    uint64_t which;
    if (text_is(call.name, "socketcall") && audit_number(AUDIT_VALUE(record, "a0"), 16, &which) &&
        which < COUNT_OF(socket_calls) && socket_calls[which]) {
        return call_named(text_from(socket_calls[which]));
    }
    return call;
}

text_t syscall_error(text_t exit) {
    int64_t number;
    if (text_starts(exit, TEXT("E"))) {
        return text_cut(&exit, '(');
    }
    if (!text_to_integer(exit, &number) || number >= 0 || number < INT16_MIN) {
        return (text_t){0};
    }
    /* These architectures, and any that sandtrail runs on, share their error numbers. */
    return text_or(text_from(strerrorname_np((int)-number)), exit);
}
