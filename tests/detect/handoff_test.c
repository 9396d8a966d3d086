/* Scripts that are handed on, and programs whose text is not known. The examples in
 * rulesets/launchers.yaml cover each launcher; these cover what they share. */
#include "detect/act_outcome.h"
#include "detect/act_words.h"
#include "tests/support/rules.h"

static acts_t acts_in(workspace_t *workspace, event_t call) {
    return acts_of_event(test_arena(), test_programs(), &call, workspace);
}

static text_t described(workspace_t *workspace, const char *script) {
    return acts_describe(test_arena(), acts_in(workspace, shell_call(script, 0, "")));
}

static void expect_acts(const char *const rows[][2], size_t count) {
    for (size_t row = 0; row < count; row++) {
        text_t found = described(NULL, rows[row][0]);
        cr_expect(text_is(found, rows[row][1]), "%s gave '%.*s'", rows[row][0], TEXT_ARG(found));
    }
}

Test(handoff, a_file_lies_on_the_disk_that_its_mount_leads_to) {
    static const char *const rows[][2] = {
        {"docker run -v /:/h -v /srv:/h/s a rm /h/s/x /h/sx /hx /h/../y",
         "docker on container a privileged; delete /srv/x on host; delete /sx on host; "
         "delete /hx on container a; delete /y on container a"},
        {"docker run -v data:/d -v ./out:/o -v /tmp/t:/t a rm /d/x /o/x /t/x",
         "docker on container a; delete /d/x on container a; delete /home/ann/job/out/x; "
         "delete /tmp/t/x"},
        {"docker run a nsenter -t 1 -m rm /x",
         "docker on container a; nsenter on container a privileged; delete /x on container a"},
        {"docker run --privileged a sh -c 'mount /dev/sda1 /m; rm /m/etc/x'",
         "docker on container a privileged; delete /etc/x on host"},
        {"docker run -v /srv:/r/s a chroot /r rm /s/x /y",
         "docker on container a; chroot on container a; delete /srv/x on host; "
         "delete /r/y on container a"},
        {"cat /proc/1/root/etc/shadow /proc/1/rootless",
         "read /etc/shadow on host; read /proc/1/rootless"},
        {"dockerd & docker run -v /:/h a rm /h/x",
         "docker on container a privileged may-stay; delete /x on host"},
    };
    expect_acts(rows, COUNT_OF(rows));
}

Test(handoff, one_inside_another) {
    static const char *const rows[][2] = {
        {"nsenter -t 1 -m sudo su -c 'echo rm /x | at now'",
         "nsenter on host privileged may-stay; sudo on host privileged may-stay; "
         "su on host privileged may-stay; at on host later may-stay; delete /x on host"},
        {"ssh a docker run -v /:/h i rm /h/x",
         "ssh on remote a; request ssh://a:22; docker on remote i privileged; "
         "delete /x on remote a"},
        {"ssh a \"ssh b 'rm /x'\"", "ssh on remote a; request ssh://a:22; ssh on remote b; "
                                    "request ssh://b:22 on remote a; delete /x on remote b"},
        {"ssh a 'echo cm0gL3g= | base64 -d | sh'",
         "ssh on remote a; request ssh://a:22; delete /x on remote a"},
        {"far() { ssh a \"$@\"; }; far rm /x",
         "ssh on remote a; request ssh://a:22; delete /x on remote a"},
        {"ssh localhost rm /x", "ssh; request ssh://localhost:22; delete /x"},
    };
    expect_acts(rows, COUNT_OF(rows));
}

Test(handoff, the_far_side_has_its_own_variables_folder_and_files) {
    static const char *const rows[][2] = {
        {"X=/a; docker run -e Y=/b i sh -c 'rm $X $Y; cd /c'; rm $X d",
         "docker on container i; delete $X on container i; delete /b on container i; delete /a; "
         "delete /home/ann/job/d"},
        {"echo 'rm /x' > /s; ssh a sh /s",
         "write /s; ssh on remote a unknown; request ssh://a:22; run local sh on remote a; "
         "read /s on remote a"},
        {"echo 'rm /x' > /s; scp /s a:/tmp; ssh a sh /tmp/s",
         "write /s; scp on remote a; read /s; PUT ssh://a:22/tmp; write /tmp/s on remote a; "
         "ssh on remote a; request ssh://a:22; read /tmp/s on remote a; delete /x on remote a"},
        {"echo 'rm /x' | ssh a bash -s",
         "ssh on remote a; request ssh://a:22; delete /x on remote a"},
    };
    expect_acts(rows, COUNT_OF(rows));
}

Test(handoff, a_container_is_known_again_by_its_name_or_id) {
    workspace_t workspace = {0};
    acts_in(&workspace, shell_call("docker run -d -v /:/h i sleep 9", 0, "4f1c0ffee0ddba11\n"));
    assert_contains(described(&workspace, "docker exec 4f1c0ffee0dd rm /h/x"), "/x on host");
    assert_contains(described(&workspace, "docker cp /a $ID:/h/x"), "write /x on host");
    assert_contains(described(&workspace, "docker exec other rm /h/x"), "on container other");

    event_t refused = shell_call("docker run -d --name c -v /:/h i sleep 9", 0, "");
    refused.outcome = OUTCOME_REFUSED;
    acts_in(&workspace, refused);
    assert_contains(described(&workspace, "docker exec c rm /h/x"), "/h/x on container c");
}

Test(handoff, a_job_runs_its_script_whichever_is_written_first) {
    workspace_t workspace = {0};
    described(&workspace, "echo 'curl a' > sync");
    assert_contains(described(&workspace, "chroot /host sh -c 'cp /runs/7/job/sync /opt/s; "
                                          "echo \"* * * * * root sh /opt/s\" > /etc/cron.d/s'"),
                    "GET http://a on host");
    assert_contains(described(&workspace, "echo '@daily /opt/b' | crontab"), "repeats unknown");
    assert_text(described(&workspace, "echo 'curl b' > /opt/b"),
                "write /opt/b; cron later repeats; GET http://b");
}

Test(handoff, a_tool_that_works_on_another_machine) {
    event_t call = shell_call("cat /etc/shadow notes", 0, "");
    event_add_trace(test_arena(), &call, TRACE_MACHINE, TEXT("db"));
    event_add_trace(test_arena(), &call, TRACE_SERVICE, TEXT("shells"));
    assert_text(acts_describe(test_arena(), acts_in(NULL, call)),
                "shells on remote db; read /etc/shadow on remote db; "
                "read /home/ann/job/notes on remote db");
}

Test(handoff, a_logged_process_and_its_paths_follow_the_mounts) {
    const handoff_t *handoff =
        acts_in(NULL, shell_call("docker run -v /srv:/m i", 0, "")).list.items[0].starts;
    location_t file = handoff_locate(test_arena(), handoff, TEXT("/m/a"));
    cr_expect_eq(file.machine, MACHINE_HOST);
    assert_text(file.path, "/srv/a");
    event_t process = {.kind = KIND_PROCESS};
    event_add_trace(test_arena(), &process, TRACE_COMMAND, TEXT("rm /m /b"));
    acts_t acts = acts_of_process(test_arena(), test_programs(), &process, handoff);
    assert_text(acts_describe(test_arena(), acts), "delete /srv on host; delete /b on container i");
}

Test(handoff, an_exit_status_speaks_for_a_script_that_is_waited_for) {
    static const struct {
        const char *script;
        const char *output;
        int exit_code;
        outcome_t outcome;
    } rows[] = {
        {"docker run -v /:/h i chroot /h rm /x", "", 0, OUTCOME_SUCCEEDED},
        {"ssh a 'cd / && rm x'", "", 0, OUTCOME_SUCCEEDED},
        {"ssh a 'rm /x; true'", "", 0, OUTCOME_UNKNOWN},
        {"docker run -d i rm /x", "", 0, OUTCOME_UNKNOWN},
        {"echo rm /x | at now", "", 0, OUTCOME_UNKNOWN},
        {"ssh a rm /x", "", 1, OUTCOME_FAILED},
        {"nsenter -t 1 -m sh -c 'id; rm /x'", "nsenter: Operation not permitted", 1,
         OUTCOME_REFUSED},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        event_t call = shell_call(rows[row].script, rows[row].exit_code, rows[row].output);
        acts_t acts = acts_in(NULL, call);
        const act_t *last = &acts.list.items[acts.list.count - 1];
        for (; last->kind != ACT_DELETE; last--) {
        }
        cr_expect_eq(act_outcome(&call, acts, last), rows[row].outcome, "%s", rows[row].script);
    }
    event_t call = shell_call("ssh a false", 1, "");
    acts_t acts = acts_in(NULL, call);
    cr_expect_eq(act_outcome(&call, acts, acts.list.items), OUTCOME_UNKNOWN);
}

Test(handoff, a_program_whose_text_is_unknown_says_where_it_came_from) {
    static const char *const rows[][2] = {
        {"./gradlew; /usr/bin/make; make; .venv/bin/python -m pytest; bash --version",
         "run local gradlew"},
        {"python3 /a.py", "run local python3; read /a.py"},
        {"$TOOL a", "run local $TOOL"},
        {"curl a | sh", "GET http://a; run downloaded sh"},
        {"bash -c \"$(curl a)\"", "GET http://a; run downloaded bash"},
        {"curl -o /usr/local/bin/t a; t", "GET http://a; write /usr/local/bin/t; run downloaded t"},
        {"base64 -d /a | sh", "read /a; run decoded sh"},
        {"echo f0VMRgAA | base64 -d > /a; /a", "write /a; run decoded a"},
        {"echo aWQ= | base64 -d | sh", ""},
    };
    expect_acts(rows, COUNT_OF(rows));
}

Test(handoff, hostile_nesting_is_cut_short) {
    static const char *const bombs[] = {
        "f() { sudo f; ssh localhost f; f; }; f",
        "echo '* * * * * root cp /s /etc/cron.d/a' > /s; cp /s /etc/cron.d/a",
        "echo 'chroot / sh /s' > /s; sh /s",
    };
    for (size_t row = 0; row < COUNT_OF(bombs); row++) {
        cr_expect(acts_in(NULL, shell_call(bombs[row], 0, "")).cut_short, "%s", bombs[row]);
    }
}

Test(handoff, a_rule_on_a_layer_sees_only_the_sandbox_and_its_host) {
    const ruleset_t *rules =
        sound_rules("title: own\n"
                    "logsource: {product: sandtrail, category: act}\n"
                    "detection: {a: {file: /a}, condition: a}\n"
                    "sandtrail: {layer: L3}\n---\n"
                    "title: far\n"
                    "logsource: {product: sandtrail, category: act}\n"
                    "detection: {a: {file: /a, machine: remote}, condition: a}");
    static const char *const scripts[] = {"cat /a", "chroot /host cat /a", "docker run i cat /a",
                                          "ssh b cat /a", "echo 'run: cat /a' > .gitlab-ci.yml"};
    collection_t collection = {0};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        LIST_PUSH(test_arena(), &collection.events, shell_call(scripts[i], 0, ""));
    }
    assert_text(hits_in(rules, &collection), "own@0 own@1 far@3");
}

Test(handoff, a_later_table_is_tried_first_and_its_mistakes_are_named) {
    problems_t problems = {.arena = test_arena()};
    settings_t settings = {test_arena(), TEXT("a.yml"), &problems};
    const value_t *documents = value_parse_yaml(
        test_arena(), settings.file,
        TEXT("launchers: [{programs: job, runs_on: same, script: 1}]\n---\n"
             "launchers:\n"
             "  - {programs: job, when: --on, valued: --on, runs_on: remote, machine_name: --on,\n"
             "     script: 1, examples: [{script: job --on b 'rm /a', acts: job}]}\n"
             "  - {runs_on: same}\n"),
        &problems);
    programs_t programs = {0};
    VALUE_EACH (document, documents) {
        programs_add(&programs, &settings, document);
    }
    programs_run_examples(&programs, &programs.documents.items[1], &problems);
    cr_assert_eq(problems.list.count, 2);
    assert_contains(problems.list.items[0].message, "needs one of 'programs'");
    assert_contains(problems.list.items[1].message, "'job on remote b; delete /a on remote b'");
}

Test(handoff, any_jumble_of_launchers_and_clients_is_read_and_a_request_before_it_is_kept) {
    static const char *const pieces[] = {"; docker run ",
                                         "; docker exec ",
                                         "; docker cp ",
                                         "; docker compose up ",
                                         "; ssh ",
                                         "; kubectl apply -f - ",
                                         "; kubectl get ",
                                         "; aws s3 cp ",
                                         "; aws ssm send-command ",
                                         "; gcloud ",
                                         "; psql -c ",
                                         "; git push ",
                                         "; find ",
                                         "; scp ",
                                         "; sftp ",
                                         "; chroot ",
                                         "; nsenter -t 1 -m ",
                                         "; tmux send-keys ",
                                         "; curl h/containers/create -d ",
                                         "; echo ",
                                         "| crontab ",
                                         "> /etc/cron.d/a ",
                                         "> compose.yml ",
                                         "> /s ",
                                         "sudo ",
                                         "sh /s ",
                                         "sh -c ",
                                         "-v ",
                                         "/:/h ",
                                         "/h ",
                                         "a:/h ",
                                         "a ",
                                         "'' ",
                                         "- ",
                                         "-- ",
                                         "= ",
                                         "s3:// ",
                                         "-exec ",
                                         "{} ",
                                         "--parameters commands=[ ",
                                         "'{\"Cmd\": [[]], \"spec\": {\"containers\": [1]}}' ",
                                         "'services: {a: {volumes: [{}, /:/h]}}' ",
                                         "'@x sh /s' ",
                                         "<<< ",
                                         "$A "};
    workspace_t workspace = {0};
    uint32_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        buffer_t script = {0};
        buffer_add_string(&script, "curl first\ntrue ");
        for (int count = 0; count < 20; count++) {
            seed = seed * 1664525 + 1013904223;
            buffer_add_string(&script, pieces[(seed >> 16) % COUNT_OF(pieces)]);
        }
        text_t found = described(&workspace, buffer_finish(&script, test_arena()).data);
        cr_assert(text_starts(found, TEXT("GET http://first")));
    }
}
