#include "detect/kept_acts.h"
#include "tests/support/rules.h"

#define SCRATCH_BYTES (1 << 20)

static const char script[] =
    "cd /srv/app && git status; curl -H 'Authorization: Bearer abc' -T notes.txt -o out.txt "
    "https://a.example/x https://a.example/y; aws s3 cp s3://bucket/key .; "
    "ssh jump 'docker run -v /etc:/mnt img cat /mnt/shadow'";

static void spell_texts(buffer_t *out, const text_t *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%.*s|", TEXT_ARG(texts[i]));
    }
}

static void spell_handoff(buffer_t *out, const handoff_t *handoff) {
    for (; handoff; handoff = handoff->outer) {
        spell_texts(out, (text_t[]){handoff->launcher, handoff->name, handoff->script}, 3);
        LIST_EACH (const mount_t, mount, handoff->mounts) {
            spell_texts(out, (text_t[]){mount->path, mount->source.name, mount->source.path}, 3);
        }
    }
}

static text_t spell(acts_t acts) {
    buffer_t out = {0};
    spell_texts(&out, acts.work_folders.list.items, acts.work_folders.list.count);
    LIST_EACH (const act_t, act, acts.list) {
        const text_t texts[] = {act->written, act->program, act->target,
                                act->method,  act->client,  act->saved,
                                act->content, act->headers, act->machine_name};
        spell_texts(&out, texts, COUNT_OF(texts));
        spell_texts(&out, act->words.items, act->words.count);
        spell_texts(&out, act->sent.items, act->sent.count);
        if (act->operation) {
            const operation_t *asked = act->operation;
            spell_texts(&out, (text_t[]){asked->service, asked->type, asked->scope}, 3);
            spell_texts(&out, asked->actions.items, asked->actions.count);
            spell_texts(&out, asked->names.items, asked->names.count);
        }
        spell_handoff(&out, act->handoff);
        spell_handoff(&out, act->starts);
        LIST_EACH (const act_t, other, acts.list) {
            buffer_format(&out, "%d%d", other->words.items == act->words.items,
                          other->handoff == act->starts);
        }
    }
    return buffer_finish(&out, test_arena());
}

Test(kept_acts, say_and_share_the_same_once_the_originals_are_overwritten) {
    arena_t scratch = {0};
    char *page = arena_reserve(&scratch, SCRATCH_BYTES);
    arena_reset(&scratch);
    event_t call = shell_call(script, 0, "");
    acts_t acts = acts_of_event(&scratch, test_programs(), &call, &(workspace_t){0});
    text_t expected = spell(acts);
    assert_contains(expected, "bucket/key|");
    assert_contains(expected, "/etc/shadow|");

    recent_texts_t recent = recent_texts_make(test_arena(), 16);
    acts_t kept = keeper_copy_acts(
        &(act_keeper_t){.arena = test_arena(), .recent = &recent, .scratch = &scratch}, acts);
    arena_reset(&scratch);
    cr_assert_eq(arena_alloc(&scratch, SCRATCH_BYTES, 1), page);
    assert_text(spell(kept), expected.data);
    arena_release(&scratch);
}
