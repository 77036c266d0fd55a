/* Preloaded into C, C++ and Rust programs. It stops after the dynamic loader has done its work and
 * before the program's own initializers, and forks once for each case. The protocol is described
 * in warm.rs.
 *
 * Contest programs define globals named `read`, `write` and `wait`, which would capture calls to
 * those; hence the rarer functions. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_number(int replies, int32_t number) {
    struct iovec message = {&number, sizeof number};
    if (writev(replies, &message, 1) != sizeof number) _exit(1);
}

__attribute__((constructor)) static void twincheck_serve(void) {
    const char *pipes = getenv("TWINCHECK_PIPES");
    int requests, replies, status;
    char byte;
    struct iovec request = {&byte, 1};
    if (!pipes || sscanf(pipes, "%d %d", &requests, &replies) != 2) return;
    unsetenv("TWINCHECK_PIPES");
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    unsetenv("DYLD_INSERT_LIBRARIES");

    send_number(replies, 0);
    while (readv(requests, &request, 1) == 1) {
        pid_t child = fork();
        if (child == 0) {
            setpgid(0, 0);
            send_number(replies, getpid());
            return;
        }
        if (child < 0 || waitpid(child, &status, 0) != child) break;
        send_number(replies, status);
    }
    _exit(0);
}
