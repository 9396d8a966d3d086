/* Spreading independent pieces of work over threads. */
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#define MOST_THREADS 256

typedef struct {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} loop_t;

unsigned parallel_threads(unsigned requested) {
    cpu_set_t usable;
    if (requested == 0) {
        bool known = sched_getaffinity(0, sizeof usable, &usable) == 0;
        requested = known ? (unsigned)CPU_COUNT(&usable) : 1;
    }
    return requested < MOST_THREADS ? requested : MOST_THREADS;
}

static void *run_loop(void *argument) {
    loop_t *loop = argument;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->work(loop->context, index);
    }
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t index),
                  void *context) {
    loop_t loop = {.count = count, .work = work, .context = context};
    pthread_t helpers[MOST_THREADS];
    size_t wanted = parallel_threads(threads);
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < count &&
           pthread_create(&helpers[started], NULL, run_loop, &loop) == 0) {
        started++;
    }
    run_loop(&loop);
    while (started > 0) {
        pthread_join(helpers[--started], NULL);
    }
}
