// Preloaded on Linux, this puts a process's wall clock a year ahead, for `make test-next-year`.
// libfaketime 0.9.10 cannot serve: it breaks either Python's sleeps or, on 3.11, its timed waits.
#define _GNU_SOURCE
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const time_t YEAR = 365 * 24 * 3600;

int clock_gettime(clockid_t clock, struct timespec *now) {
    int status = syscall(SYS_clock_gettime, clock, now);
    if (status == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) now->tv_sec += YEAR;
    return status;
}

int gettimeofday(struct timeval *now, void *zone) {
    int status = syscall(SYS_gettimeofday, now, zone);
    if (status == 0) now->tv_sec += YEAR;
    return status;
}

time_t time(time_t *copy) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return copy ? (*copy = now.tv_sec) : now.tv_sec;
}

// The kernel would otherwise wait a year for a deadline that was read from the shifted clock.
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    struct timespec real = {deadline->tv_sec - YEAR, deadline->tv_nsec};
    return sem_clockwait(semaphore, CLOCK_REALTIME, &real);
}
