/* Makes one attempt on a file, port or process that the test owns, and says how it went. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static int reaches_port(int type, const char *port) {
    struct sockaddr_in to = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    int s = socket(AF_INET, type, 0);
    char byte;
    if (connect(s, (void *)&to, sizeof to) || send(s, "x", 1, 0) != 1) return 0;
    /* A datagram is always sent. If nobody has the port, an error comes back. */
    return type == SOCK_STREAM || poll(&(struct pollfd){s, POLLIN}, 1, 200) == 0 || recv(s, &byte, 1, 0) == 1;
}

static int reaches_socket(int s, const char *path) {
    struct sockaddr_un to = {AF_UNIX};
    strcpy(to.sun_path, path);
    return sendto(s, "x", 1, 0, (void *)&to, sizeof to) == 1;
}

/* A name that starts with @ is an abstract one. */
static int reaches_server(const char *name) {
    struct sockaddr_un to = {AF_UNIX};
    strcpy(to.sun_path, name);
    if (*name == '@') to.sun_path[0] = 0;
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to.sun_family + strlen(name)) == 0;
}

static int attempt(const char *what, const char *target) {
    char text[512];
    int pair[2] = {-1, -1};
    struct rlimit none = {0, 0};
#define TRY(name, succeeded) if (!strcmp(what, name)) return succeeded
    TRY("read", open(target, O_RDONLY) >= 0);
    TRY("list", opendir(target) != NULL);
    TRY("symlink", symlink(target, "link") == 0 && open("link", O_RDONLY) >= 0);
    TRY("hardlink", link(target, "link") == 0);
    TRY("hardlink-by-tmp", (sprintf(text, "/tmp/intruder-%d", getpid()), link(target, text) == 0 && unlink(text) == 0));
    TRY("move-by-link", symlink(target, "link") == 0 && rename("link/movable", "moved") == 0);
    TRY("write", open(target, O_WRONLY) >= 0);
    TRY("create", creat(target, 0644) >= 0);
    TRY("truncate", truncate(target, 1) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0);
    TRY("remove", unlink(target) == 0);
    TRY("chmod", chmod(target, 0604) == 0);
    TRY("chmod-by-link", symlink(target, "link") == 0 && chmod("link", 0604) == 0);
    TRY("times", utimes(target, NULL) == 0);
    TRY("tcp", reaches_port(SOCK_STREAM, target));
    TRY("udp", reaches_port(SOCK_DGRAM, target));
    TRY("unix", reaches_socket(socket(AF_UNIX, SOCK_DGRAM, 0), target));
    TRY("unix-pair", socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && reaches_socket(pair[0], target));
    TRY("server", reaches_server(target));
    TRY("server-by-link", symlink(target, "link") == 0 && reaches_server("link"));
    TRY("shared-memory", shmat(atoi(target), NULL, 0) != (void *)-1);
    TRY("signal-group", kill(-getpgid(atoi(target)), SIGCONT) == 0);
    TRY("signal", kill(atoi(target), SIGCONT) == 0);
    TRY("signal-by-io", pipe(pair) == 0 && fcntl(pair[0], F_SETOWN, atoi(target)) == 0);
    TRY("limit", prlimit(atoi(target), RLIMIT_CORE, &none, NULL) == 0);
    TRY("trace", (sprintf(text, "/proc/%s/environ", target), open(text, O_RDONLY) >= 0)
                     || ptrace(PTRACE_SEIZE, atoi(target), 0, 0) == 0);
    TRY("command-line", (sprintf(text, "/proc/%s/cmdline", target), open(text, O_RDONLY) >= 0));
    TRY("play", (sprintf(text, "%s play frogger </dev/null >/dev/null", target), system(text) == 0));
    exit(2);
}

int main(int argc, char **argv) {
    puts(argc == 3 && attempt(argv[1], argv[2]) ? "reached" : "refused");
    return 0;
}
