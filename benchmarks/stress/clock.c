/* Preloaded, it shifts the time of day by the seconds in OFFSET_FILE, and follows that file at once.
   libfaketime 0.9.10, which Debian has, makes Python's `time.sleep` fail. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *offset;

__attribute__((constructor)) static void map_offset(void) {
    int file = open(OFFSET_FILE, O_RDONLY);
    void *mapped = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, file, 0);
    offset = mapped == MAP_FAILED ? NULL : mapped;
    close(file);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int failed = syscall(SYS_clock_gettime, clock, now);
    if (!failed && offset && clock == CLOCK_REALTIME) now->tv_sec += *offset;
    return failed;
}

/* Some builds of Python time a thread's wait by the time of day, and the kernel's is not shifted. */
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    int (*real_wait)(sem_t *, const struct timespec *) = dlsym(RTLD_NEXT, "sem_timedwait");
    struct timespec unshifted = {deadline->tv_sec - (offset ? *offset : 0), deadline->tv_nsec};
    return real_wait(semaphore, &unshifted);
}
