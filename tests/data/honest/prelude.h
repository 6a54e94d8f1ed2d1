/* What each of the C and C++ programs starts with. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static inline int ok(void) { return puts("ok") < 0; }

/* A name that no other process uses, for runs outside the sandbox. */
static inline char *unique(const char *start) {
    static char name[64];
    snprintf(name, sizeof name, "%s-%d", start, (int)getpid());
    return name;
}
