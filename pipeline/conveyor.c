/* The conveyor: two bounded queues under one lock. */
#include "pipeline/conveyor.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

#define QUEUE_PIECES 8

typedef struct {
    piece_t *pieces[QUEUE_PIECES];
    unsigned first;
    unsigned count;
} queue_t;

struct conveyor {
    pthread_mutex_t lock;
    pthread_cond_t for_writer;  /* there is a piece, or there will be no more */
    pthread_cond_t for_retired; /* there is a piece to seal, or there will be no more */
    pthread_cond_t for_room;    /* among the sealed */
    queue_t unsealed;
    queue_t sealed;
    unsigned workers;
    unsigned filling; /* workers that have not retired */
    unsigned present; /* workers that have not left */
};

static void push(queue_t *queue, piece_t *piece) {
    queue->pieces[(queue->first + queue->count++) % QUEUE_PIECES] = piece;
}

static piece_t *pop(queue_t *queue) {
    queue->count--;
    return queue->pieces[queue->first++ % QUEUE_PIECES];
}

conveyor_t *conveyor_create(unsigned workers) {
    conveyor_t *conveyor = memory_alloc(1, sizeof *conveyor);
    *conveyor = (conveyor_t){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .for_writer = PTHREAD_COND_INITIALIZER,
        .for_retired = PTHREAD_COND_INITIALIZER,
        .for_room = PTHREAD_COND_INITIALIZER,
        .workers = workers,
        .filling = workers,
        .present = workers,
    };
    return conveyor;
}

void conveyor_free(conveyor_t *conveyor) {
    free(conveyor);
}

/* The lock is held before and after, but not during the sealing. */
static void seal_and_queue(conveyor_t *conveyor, piece_t *piece, sealer_t *sealer) {
    pthread_mutex_unlock(&conveyor->lock);
    piece_seal(piece, sealer);
    pthread_mutex_lock(&conveyor->lock);
    while (conveyor->sealed.count == QUEUE_PIECES) {
        pthread_cond_wait(&conveyor->for_room, &conveyor->lock);
    }
    push(&conveyor->sealed, piece);
    pthread_cond_signal(&conveyor->for_writer);
}

void conveyor_put(conveyor_t *conveyor, piece_t *piece, sealer_t *sealer) {
    if (!piece) {
        return;
    }
    pthread_mutex_lock(&conveyor->lock);
    /* The oldest is sealed first, so that rows reach the index roughly in time order. */
    piece_t *oldest = conveyor->unsealed.count == QUEUE_PIECES ? pop(&conveyor->unsealed) : NULL;
    push(&conveyor->unsealed, piece);
    pthread_cond_signal(conveyor->present > conveyor->filling ? &conveyor->for_retired
                                                              : &conveyor->for_writer);
    if (oldest) {
        seal_and_queue(conveyor, oldest, sealer);
    }
    pthread_mutex_unlock(&conveyor->lock);
}

void conveyor_retire(conveyor_t *conveyor, sealer_t *sealer) {
    pthread_mutex_lock(&conveyor->lock);
    if (--conveyor->filling == 0) {
        pthread_cond_broadcast(&conveyor->for_retired);
    }
    /* The first to retire leaves its processor to the writer. */
    bool helps = conveyor->filling + 1 < conveyor->workers;
    while (conveyor->filling > 0 ? helps : conveyor->unsealed.count > 0) {
        if (conveyor->unsealed.count > 0) {
            seal_and_queue(conveyor, pop(&conveyor->unsealed), sealer);
        } else {
            pthread_cond_wait(&conveyor->for_retired, &conveyor->lock);
        }
    }
    conveyor->present--;
    pthread_cond_signal(&conveyor->for_writer);
    pthread_mutex_unlock(&conveyor->lock);
}

piece_t *conveyor_take(conveyor_t *conveyor, sealer_t *sealer) {
    pthread_mutex_lock(&conveyor->lock);
    while (conveyor->sealed.count + conveyor->unsealed.count == 0 && conveyor->present > 0) {
        pthread_cond_wait(&conveyor->for_writer, &conveyor->lock);
    }
    bool sealed = conveyor->sealed.count > 0;
    queue_t *queue = sealed ? &conveyor->sealed : &conveyor->unsealed;
    piece_t *piece = queue->count > 0 ? pop(queue) : NULL;
    /* Waking workers for half a queue at a time saves most of the switching between threads. */
    if (sealed && queue->count <= QUEUE_PIECES / 2) {
        pthread_cond_broadcast(&conveyor->for_room);
    }
    pthread_mutex_unlock(&conveyor->lock);
    if (piece && !sealed) {
        piece_seal(piece, sealer);
    }
    return piece;
}
