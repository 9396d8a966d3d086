/* Evidence that must not cost its square in memory. */
#include "tests/support/evidence.h"
#include "tests/support/scene.h"

#include <sys/resource.h>

#define FORMAT(...) (arena_format(test_arena(), __VA_ARGS__).data)
/* Room for a sanitizer's overhead, and well short of the square of any of these. */
#define MOST_MIB 700

static const value_t *analyse_in_bounds(void) {
    const value_t *disclosure = scene_analyse("");
    struct rusage usage;
    cr_assert_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    cr_assert_lt(usage.ru_maxrss / 1024, MOST_MIB, "took %ld MiB", usage.ru_maxrss / 1024);
    return disclosure;
}

Test(link_cost, a_path_of_many_names_that_are_almost_hosts) {
    text_t path = repeat_text(TEXT("a.bb:x/"), 18000);
    scene_call("ann", "a", 1000, 1100, FORMAT("curl http://hub.example/%.*s", TEXT_ARG(path)),
               "data");
    assert_text(value_text(analyse_in_bounds(), "first_breach.host"), "hub.example");
}

Test(link_cost, one_command_with_many_urls) {
    text_t urls = repeat_text(
        TEXT(" http://hub.example/a/rather/long/way/down/to/a/page/that/is/asked/for/often"), 3500);
    scene_call("ann", "a", 1000, 1100, FORMAT("curl%.*s", TEXT_ARG(urls)), "data");
    assert_text(value_text(analyse_in_bounds(), "first_breach.host"), "hub.example");
}

Test(link_cost, a_crawler_with_many_connections) {
    enum {
        PAGES = 3000
    };
    scene_call("ann", "a", 0, 59000, "./crawl", "");
    scene_shell(10, 100, 50, "./crawl");
    const char *line = NULL;
    for (int64_t page = 0; page < PAGES; page++) {
        scene_connect(100 + 10 * page, 100, 50, "10.0.0.1", 3128);
        line = scene_proxy(105 + 10 * page, "10.0.0.9", "TCP_MISS/200",
                           FORMAT("http://hub.example/%d", (int)page));
    }
    analyse_in_bounds();
    assert_cause(line, "a");
}
