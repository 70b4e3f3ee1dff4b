/* What the search asks of the operating system. */
#ifndef MARLA_SYSTEM_H
#define MARLA_SYSTEM_H

#include <stdint.h>

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static inline double marla_monotonic_seconds(void) {
    LARGE_INTEGER ticks, ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

static inline double marla_seconds_in(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

/* This clock moves in steps of about 16 ms. */
static inline double marla_thread_seconds(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return marla_seconds_in(kernel) + marla_seconds_in(user);
}

static inline uint64_t marla_installed_bytes(void) {
    MEMORYSTATUSEX memory = {sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

#else

#include <time.h>
#include <unistd.h>

static inline double marla_seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static inline double marla_monotonic_seconds(void) { return marla_seconds_on(CLOCK_MONOTONIC); }
static inline double marla_thread_seconds(void) { return marla_seconds_on(CLOCK_THREAD_CPUTIME_ID); }
static inline uint64_t marla_installed_bytes(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

#endif
#endif
