#include "correlate/actors/census.h"
#include "tests/support/harness.h"

static const rule_t secret_read = {.title = TEXT_INIT("Read a secret"), .level = LEVEL_MEDIUM};

static uint32_t draw(uint64_t *seed, uint32_t below) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)(*seed >> 33) % below;
}

/* Event `number` of an endless log. "link" is a signed URL that anyone may follow. */
static void add_event(census_t *census, uint32_t number) {
    static const char *const actors[] = {
        "ann", "arn:aws:sts::1:assumed-role/web/i-1", "link", "link", "link", ""};
    arena_t arena = {0};
    uint64_t seed = number;
    text_t actor = text_from(actors[draw(&seed, COUNT_OF(actors))]);
    uint32_t client = draw(&seed, actor.size && !text_is(actor, "link") ? 3 : 1000000);
    event_t event = {.id = number,
                     .kind = KIND_API_CALL,
                     .start_us = draw(&seed, 1000) * MINUTE_US,
                     .outcome = draw(&seed, 50) ? OUTCOME_SUCCEEDED : OUTCOME_REFUSED,
                     .actor = actor,
                     .action = draw(&seed, 2) ? TEXT("Get") : TEXT("Put")};
    event_add_trace(&arena, &event, TRACE_CLIENT, arena_format(&arena, "2001:db8::%x", client));
    event_add_trace(&arena, &event, TRACE_CREDENTIAL, actor);
    if (!draw(&seed, 1000)) {
        event_add_trace(&arena, &event, TRACE_CREDENTIAL_ISSUED, TEXT("spare"));
        event_add_trace(&arena, &event, TRACE_CREDENTIAL_REVOKED, TEXT("old"));
        census_add_match(census, &event, FAMILY_CLOUD, &secret_read);
    }
    census_add(census, &event, FAMILY_CLOUD);
    arena_release(&arena);
}

static text_t pack_and_release(census_t *census) {
    buffer_t packed = {0};
    census_pack(census, &packed);
    census_release(census);
    return buffer_finish(&packed, test_arena());
}

static text_t pack_first(uint32_t count) {
    census_t census = {0};
    for (uint32_t number = 0; number < count; number++) {
        add_event(&census, number);
    }
    return pack_and_release(&census);
}

Test(census, is_the_same_however_events_are_ordered_split_merged_or_packed) {
    const uint32_t counts[] = {300, 40000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        census_t parts[3] = {0};
        for (uint32_t number = counts[i]; number--;) {
            add_event(&parts[number % COUNT_OF(parts)], number);
        }
        census_merge(&parts[0], &parts[1]);
        census_release(&parts[1]);
        cr_assert(census_unpack(&parts[0], pack_and_release(&parts[2])));
        cr_assert(text_equal(pack_and_release(&parts[0]), pack_first(counts[i])));
    }
}

Test(census, does_not_grow_with_clients_and_still_knows_where_a_match_came_from) {
    text_t packed = pack_first(120000);
    cr_assert_lt(packed.size, 100000);
    census_t census = {0};
    cr_assert(census_unpack(&census, packed));
    uint64_t events = 0;
    uint64_t matches = 0;
    LIST_EACH (const map_entry_t, entry, census.principals.entries) {
        LIST_EACH (const map_entry_t, each, ((const principal_t *)entry->value)->rows.entries) {
            const census_row_t *row = each->value;
            *(row->traits.rule.size ? &matches : &events) += row->tally.count;
            cr_assert(!row->traits.rule.size || row->traits.address.size);
        }
    }
    cr_assert_eq(events, 120000);
    cr_assert_gt(matches, 0);
    const principal_t *role = map_get(&census.principals, TEXT("arn:aws:sts::1:assumed-role/web"));
    cr_assert(role->is_workload);
    cr_assert_eq(role->coarseness, 0);
    census_release(&census);
}

Test(census, refuses_bytes_that_were_cut) {
    text_t packed = pack_first(20);
    for (size_t size = 0; size < packed.size; size++) {
        census_t census = {0};
        cr_assert_not(census_unpack(&census, text_slice(packed, 0, size)), "%zu bytes", size);
        census_release(&census);
    }
}

Test(census, tells_buckets_apart_in_each_clouds_way_of_naming_them) {
    const char *const scopes[][2] = {
        {"payroll/2026/march.csv", "payroll"},
        {"projects/_/buckets/payroll/objects/march.csv", "projects/_/buckets/payroll"},
        {"projects/shop", "projects/shop"},
        {"subscriptions/1/resourcegroups/pay/providers/x/vaults/v",
         "subscriptions/1/resourcegroups/pay"},
    };
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        census_t census = {0};
        event_t event = {.kind = KIND_API_CALL, .actor = TEXT("ann"), .action = TEXT("Get")};
        event_add_trace(test_arena(), &event, TRACE_RESOURCE, text_from(scopes[i][0]));
        census_add(&census, &event, FAMILY_CLOUD);
        assert_text(census_find_row(&census, test_arena(), &event, NULL)->traits.scope,
                    scopes[i][1]);
        census_release(&census);
    }
}

/* Its clients are so many that their rows become coarse on the way. */
Test(census, is_the_same_when_alike_events_share_a_memo) {
    const char *const methods[] = {"GET", "DELETE"};
    const char *const agents[] = {"curl/8", "Wget/1", "git/2"};
    census_memo_t memos[COUNT_OF(methods)][COUNT_OF(agents)][2] = {0};
    census_t plain = {0};
    census_t quick = {0};
    uint64_t seed = 1;
    for (uint32_t number = 1; number <= 40000; number++) {
        uint32_t method = draw(&seed, COUNT_OF(methods));
        uint32_t agent = draw(&seed, COUNT_OF(agents));
        bool has_credential = !draw(&seed, 20);
        text_t client = arena_format(test_arena(), "2001:db8::%x", draw(&seed, 60000));
        event_t event = {.id = number,
                         .kind = KIND_REQUEST,
                         .outcome = OUTCOME_SUCCEEDED,
                         .start_us = draw(&seed, 1000) * MINUTE_US,
                         .actor = draw(&seed, 20) ? client : TEXT("ann")};
        event_add_trace(test_arena(), &event, TRACE_CLIENT, client);
        event_add_trace(test_arena(), &event, TRACE_METHOD, text_from(methods[method]));
        event_add_trace(test_arena(), &event, TRACE_USER_AGENT, text_from(agents[agent]));
        event_add_trace(test_arena(), &event, TRACE_CREDENTIAL,
                        has_credential ? TEXT("key") : TEXT(""));
        census_add(&plain, &event, FAMILY_WEB);
        census_add_alike(&quick, &event, FAMILY_WEB, &memos[method][agent][has_credential]);
    }
    cr_assert_not_null(memos[0][0][0].row);
    cr_assert(text_equal(pack_and_release(&quick), pack_and_release(&plain)));
}
