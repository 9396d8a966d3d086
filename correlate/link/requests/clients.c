#include "correlate/link/requests/clients.h"

#include "detect/shell_words.h"

/* Empty unless the command is an interpreter's, on the file of a client. */
static text_t client_command(const linker_t *linker, text_t command) {
    text_t interpreter = text_basename(text_word(&command));
    text_t rest = command = text_trim(command);
    text_t file = text_word(&rest);
    bool is_client =
        program_is_interpreter(interpreter) && text_starts(file, TEXT("/")) &&
        map_get(&ruleset_programs(linker->analysis->rules)->clients, text_basename(file));
    return is_client ? command : (text_t){0};
}

static event_t *with_command(arena_t *arena, event_t *exec, text_t command) {
    traces_t traces = exec->traces;
    exec->traces = (traces_t){0};
    LIST_EACH (const trace_t, trace, traces) {
        LIST_PUSH(arena, &exec->traces,
                  (trace_t){trace->type, trace->type == TRACE_COMMAND ? command : trace->value});
    }
    return exec;
}

const event_t *client_exec(const linker_t *linker, arena_t *arena, const process_t *process) {
    /* A client that is a shell script may go on to exec its interpreter. */
    for (uint32_t i = process->events.count; i-- > 0;) {
        uint32_t index = process->events.items[i];
        if (timeline_kind(linker->timeline, index) != KIND_PROCESS) {
            continue;
        }
        const event_t *event = linker_event(linker, index);
        text_t command = event_is_exec(event)
                             ? client_command(linker, event_trace(event, TRACE_COMMAND))
                             : (text_t){0};
        if (command.size) {
            return with_command(arena, timeline_event_in(arena, linker->timeline, index), command);
        }
    }
    return timeline_event_in(arena, linker->timeline, process->latest_exec);
}
