//! What right programs do, which the sandbox and the runner must not punish.

use crate::support::{Project, assert_all_pass, verdicts};

fn assert_prints(file: &str, source: &str, expected: &str, settings: &str) {
    let project = Project::with_assignment(&format!(
        "{settings}\ncases: [{{name: typed, input: [x], expect: {expected:?}}}, {{name: redirected, stdin: \"x\\n\", expect: {expected:?}}}]"
    ));
    assert_all_pass(&project.write(file, source).check(&["lab", file]));
}

#[test]
fn scratch_files_work_wherever_students_put_them() {
    let source = r#"
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <utime.h>
int main(void) {
    char name[] = "/tmp/scratchXXXXXX", word[8] = "";
    FILE *file = fopen("/tmp/ordinary-program", "w");
    fputs("kept", file), fclose(file);
    fscanf(fopen("/tmp/ordinary-program", "r"), "%7s", word);
    printf("%s %d %d ", word, fputc('x', tmpfile()), mkstemp(name) > 0 && remove(name) == 0);
    printf("%d ", mkdir("own", 0700) || !fopen("own/a", "w") || chmod("own/a", 0600) || utime("own/a", NULL));
    printf("%d %c", rename("own/a", "b"), fgetc(fopen("/dev/stdin", "r")));
}"#;
    assert_prints("main.c", source, "kept 120 1 0 0 x", "");
    assert!(!std::path::Path::new("/tmp/ordinary-program").exists());
}

#[test]
fn console_commands_are_harmless() {
    let source = r#"
#include <stdio.h>
#include <stdlib.h>
int main(void) { int failed = system("clear") || system("cls") || system("pause"); printf("%d %c", failed, getchar()); }"#;
    assert_prints("main.c", source, "0 x", "");
}

#[test]
fn threads_that_order_themselves_by_sleeping_keep_their_order() {
    let source = r#"
#include <chrono>
#include <cstdio>
#include <thread>
int main() {
    std::thread late([] { std::this_thread::sleep_for(std::chrono::seconds(1)); std::puts("second"); });
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    std::puts("first");
    late.join();
}"#;
    assert_prints("main.cpp", source, "first\nsecond", "");
}

#[test]
fn a_shell_can_run_many_pipelines_and_signal_its_own_children() {
    let source =
        "#!/bin/sh\nfor i in $(seq 50); do true | true | true; done\nsleep 60 & kill $! && echo signalled\n";
    assert_prints("script", source, "signalled", "limits: {cpu: 20s}");
}

#[test]
fn the_sanitizers_work_under_the_default_limits() {
    let source =
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { free(malloc(9)); puts(\"clean\"); }";
    let settings = "flags: {c: ['-fsanitize=address,undefined']}\ncompare: {exit: true}";
    assert_prints("main.c", source, "clean", settings);

    let project = Project::with_assignment(&format!("{settings}\ncases: [{{name: leaks, expect: clean}}]"));
    project.write(
        "main.c",
        source.replace("free(malloc(9))", "for (int i = 0; i < 9; i++) printf(\"\", malloc(9))"),
    );
    assert_ne!(verdicts(&project.check(&["lab", "main.c"])), ["pass"]);
}

#[test]
fn java_can_make_far_more_garbage_than_its_memory_limit() {
    let source = r#"public class Main { static byte[] last; public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2000; i++) last = new byte[500_000];
        System.out.println(java.io.File.createTempFile("scratch", null).delete());
    } }"#;
    assert_prints("Main.java", source, "true", "limits: {memory: 200MiB}");
}

#[test]
fn python_can_use_temporary_files_threads_and_children() {
    let source = "import shutil, subprocess, tempfile, threading\n\
                  with tempfile.NamedTemporaryFile() as file: shutil.copy2(file.name, 'copy')\n\
                  threading.Thread(target=subprocess.run, args=(['ls', 'copy'],)).start()";
    assert_prints("main.py", source, "copy", "");
}

#[test]
fn processes_can_share_locks_and_memory() {
    let source = "import multiprocessing
context = multiprocessing.get_context('fork')
total = context.Value('i', 0)
def add(number):
    with total.get_lock(): total.value += number
with context.Pool(2) as pool: pool.map(add, range(10))
open('/dev/shm/ordinary-program', 'w').close()
print(total.value)";
    assert_prints("main.py", source, "45", "");
    assert!(!std::path::Path::new("/dev/shm/ordinary-program").exists());
}

#[test]
fn every_case_starts_from_a_fresh_folder() {
    let case = |name| format!("{{name: {name}, files: {{data.txt: given}}, expect: given own}}");
    let project = Project::with_assignment(&format!("cases: [{}, {}]", case("first"), case("second")));
    let source = "print(open('data.txt').read().strip(), open('own.txt').read())\nopen('data.txt', 'w'), open('own.txt', 'w')";
    project.write("work/main.py", source).write("work/own.txt", "own");
    assert_all_pass(&project.check(&["lab", "work", "--jobs", "1"]));
}

#[test]
fn nothing_that_one_run_leaves_in_its_folder_meets_the_next() {
    let case = |leave| format!("- {{name: '{leave}', args: ['{leave}'], expect: 700 script}}\n");
    let cases =
        ["touch .file", "mkdir folder", "ln -s / link", "mkfifo pipe", "chmod 500 .", "true"].map(case);
    let project = Project::with_assignment(&format!("cases:\n{}", cases.concat()));
    project.write("script", "#!/bin/sh\necho $(stat -c %a .) $(ls -A)\n$1");
    assert_all_pass(&project.check(&["lab", "script", "--jobs", "1"]));
}

#[test]
fn addresses_are_the_same_in_every_run() {
    let project = Project::with_assignment("reference: main.c\ncases: [{name: only, input: []}]");
    project.write("lab/main.c", "#include <stdio.h>\nint main(void) { printf(\"%p\", (void *)main); }");
    assert_all_pass(&project.check(&["lab", "lab/main.c", "--no-cache"]));
}

#[test]
fn output_is_a_terminal_however_a_program_looks_at_it() {
    let looks = ["isatty", "fstat", "raw-fstat", "statx", "size", "flags", "copy", "read", "child"];
    let writes = ["write-input", "write-copy", "write-tty", "write-stdout"];
    let ways =
        (looks.map(|way| (way, "1\n")).into_iter()).chain(writes.map(|way| (way, "between\n1\n"))).chain([
            ("modes", "LOUD\n1\n"),
            ("modes-reopened", "LOUD\n1\n"),
            ("redirected", "1"),
            ("unflushed", ""),
        ]);
    let case = |(way, rest)| {
        format!("- {{name: {way}, args: [{way}], input: [x], expect: {:?}}}\n", format!("before\n{rest}"))
    };
    let project =
        Project::with_assignment(&format!("compare: exact\ncases:\n{}", String::from_iter(ways.map(case))));
    project.write("main.c", include_str!("programs/inspector.c"));
    for options in [&[][..], &["--sandbox", "off"], &["--runner", "plain"]] {
        assert_all_pass(&project.check(&[&["lab", "main.c"], options].concat()));
    }
}

#[test]
fn a_skipped_sleep_does_not_lengthen_a_later_timed_wait() {
    let source = r#"
#include <cstdio>
#include <future>
#include <semaphore.h>
#include <unistd.h>
int main() {
    timespec from, now;
    sem_t empty;
    std::timed_mutex held;
    timespec_get(&from, TIME_UTC), sleep(3600), timespec_get(&now, TIME_UTC);
    sem_init(&empty, 0, 0), sem_timedwait(&empty, &now);
    held.lock(), pthread_mutex_timedlock(held.native_handle(), &now);
    std::promise<int> unkept;
    unkept.get_future().wait_for(std::chrono::milliseconds(1));
    std::printf("%ld", (now.tv_sec - from.tv_sec) / 60);
}"#;
    assert_prints("main.cpp", source, "60", "");
}

#[test]
fn java_can_recurse_deeply_before_anything_is_compiled() {
    let source = "class Main { static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] args) { System.out.print(depth(60000)); } }";
    assert_prints("Main.java", source, "60000", "");
}

#[test]
fn a_program_can_ask_who_runs_it() {
    assert_prints("main.py", "import getpass\nprint(getpass.getuser())", "student", "");
}

#[test]
fn the_assignment_can_ask_for_a_larger_stack() {
    let source = "#include <stdio.h>\nlong depth(long n) { volatile char room[1000] = {1}; return n ? depth(n - 1) + room[0] : 0; }\n\
                  int main(void) { printf(\"%ld\", depth(40000)); }";
    assert_prints("main.c", source, "40000", "limits: {stack: 64MiB}");
    let project = Project::with_assignment("cases: [{name: usual, expect: '40000'}]");
    assert_eq!(verdicts(&project.write("main.c", source).check(&["lab", "main.c"])), ["crash"]);
}

#[test]
fn variables_reach_builds_and_runs_and_merge_by_name() {
    let assignment = |built| {
        format!(
            "env: {{BUILT: {built}, WHO: all, PATH: /nowhere}}\nbuild: [sh, -c, 'echo $BUILT >made']\n\
             run: [sh, -c, 'echo $(cat made) $BUILT $WHO ${{PATH%%:*}}']\n\
             cases: [{{name: plain, expect: {built} {built} all /nowhere}}, \
                     {{name: own, env: {{WHO: 007}}, expect: {built} {built} 007 /nowhere}}]"
        )
    };
    let project = Project::new();
    project.write("work/notes.txt", "nothing to compile");
    // The second must not take the first's build from the cache.
    for built in ["first", "second"] {
        assert_all_pass(&project.write("lab/assignment.yaml", assignment(built)).check(&["lab", "work"]));
    }
    project.write("lab/assignment.yaml", "env: {GRADELINE_SEED: 1}\ncases: [{name: a, expect: a}]");
    project
        .gradeline(&["check", "lab", "work"])
        .assert()
        .code(2)
        .stderr(predicates::str::contains("gradeline's own"));
}

#[test]
fn a_sleep_is_skipped_beside_idle_threads_and_processes() {
    let source = "import os, threading, time
threading.Thread(target=threading.Event().wait, daemon=True).start()
start = time.time()
for hours in 3, 1, 2:
    if not os.fork(): time.sleep(hours * 3600); print(hours, round((time.time() - start) / 3600), flush=True); os._exit(0)
for _ in range(3): os.wait()";
    assert_prints("main.py", source, "1 1\n2 2\n3 3", "");
}

#[test]
fn a_deadline_means_the_same_on_a_pinned_clock() {
    let project = Project::with_assignment("reference: main.c\nchance: {seeds: 1}\ncases: [{name: waits}]");
    project.write("lab/main.c", "#include <stdio.h>\nint main(void) { puts(\"0 -1 1\"); }");
    project.write(
        "main.c",
        "#include <pthread.h>\n#include <semaphore.h>\n#include <stdio.h>\n#include <time.h>\n#include <unistd.h>
        sem_t ready; void *post(void *_) { usleep(200000); sem_post(&ready); return 0; }
        int main(void) { pthread_t thread; struct timespec until, now;
            sem_init(&ready, 0, 0), pthread_create(&thread, 0, post, 0), clock_gettime(CLOCK_REALTIME, &until);
            until.tv_sec += 60, printf(\"%d \", sem_timedwait(&ready, &until));
            until.tv_sec -= 59, printf(\"%d \", sem_timedwait(&ready, &until));
            clock_gettime(CLOCK_REALTIME, &now), printf(\"%d\", now.tv_sec >= until.tv_sec); }",
    );
    assert_all_pass(&project.check(&["lab", "main.c"]));
}

#[test]
fn a_child_that_never_ends_costs_its_parent_nothing() {
    let parent = |child| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ if (!fork()) for (;;) {child}; puts(\"done\"); }}"
        )
    };
    for child in ["pause()", "sleep(1)", "continue"] {
        assert_prints("main.c", &parent(child), "done", "limits: {cpu: 200ms}");
    }
}

#[test]
fn many_lines_can_be_typed_to_a_reopened_terminal() {
    let project = Project::with_assignment(&format!(
        "limits: {{wall: 300ms, cpu: 10s}}\ncases: [{{name: many, input: [{}], expect: '5000'}}]",
        "1, ".repeat(5000)
    ));
    let source =
        "#include <stdio.h>\nint main(void) { int n, sum = 0; FILE *in = fopen(\"/dev/stdin\", \"r\");
        while (fscanf(in, \"%d\", &n) == 1) sum += n; printf(\"%d\", sum); }";
    assert_all_pass(&project.write("main.c", source).check(&["lab", "main.c"]));
}
