/* Loading files whose parsing is spread over threads. */
#include "base/map.h"
#include "pipeline/knowledge.h"
#include "tests/support/harness.h"

#define FILES 40

Test(knowledge, keeps_the_order_of_files_in_its_mistakes_and_its_digest) {
    knowledge_t knowledge;
    failure_t failure;
    cr_assert(knowledge_load(&knowledge, KNOW_SECRETS, (texts_t){0}, &failure));
    digest_t digest = knowledge.digest;
    knowledge_release(&knowledge);

    texts_t paths = {0};
    for (int i = 0; i < FILES; i++) {
        /* Mistakes of syntax and of meaning take turns, and the first files are the slowest. */
        text_t yaml = arena_format(test_arena(), "#%*s\n%s\n", (FILES - i) * 1000, "",
                                   i % 2 ? "secrets: [" : "{secrets: [], odd: 1}");
        const char *name = arena_format(test_arena(), "%d.yaml", i).data;
        LIST_PUSH(test_arena(), &paths, text_from(test_write(name, yaml)));
        digest = digest_keyed(MAP_KEY(digest), yaml);
    }
    cr_assert_not(knowledge_load(&knowledge, KNOW_SECRETS, paths, &failure));
    cr_assert_arr_eq(knowledge.digest.bytes, digest.bytes, sizeof digest.bytes);
    cr_assert_eq(knowledge.mistakes.list.count, FILES);
    for (int i = 0; i < FILES; i++) {
        assert_text(knowledge.mistakes.list.items[i].file, paths.items[i].data);
    }
    knowledge_release(&knowledge);
}
