//! Seeds, following, players and checkers, with references that gradeline has never seen.

use predicates::str::contains;

use crate::support::{Project, assert_all_pass, outcome, verdicts};

fn c_dice(start: &str, each_round: &str, sides: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n\
         int main(void) {{ {start}; while (getchar() == 10) {{ {each_round}; printf(\"%d\\n\", rand() % {sides} + 1); }} }}"
    )
}

#[test]
pub fn seeds_accept_any_way_of_seeding_and_other_generators() {
    let project = Project::with_assignment(
        "reference: dice.c\nchance: {seeds: 200}\ncases: [{name: one, input: ['']}, {name: many, input: ['', '', '', '', '', '', '', '', '', '']}]",
    ).sharing_cache();
    project.write("lab/dice.c", c_dice("srand(time(0))", "", 6));
    project.write("class/a-each-round.c", c_dice("", "srand(time(0))", 6));
    project.write("class/b-process-id.c", c_dice("srand(getpid())", "", 6));
    project
        .write("class/c-python.py", "import random, sys\nfor line in sys.stdin: print(random.randint(1, 6))");
    project.write("class/d-constant.c", c_dice("", "srand(7)", 6));
    project.write("class/e-too-high.c", c_dice("srand(time(0))", "", 6).replace("+ 1", "+ 7"));
    let class = project.grade(&[]);
    class[..2].iter().for_each(assert_all_pass);
    assert_eq!(verdicts(&class[2])[0], "pass");
    assert_eq!(verdicts(&class[3]), ["pass", "wrong"]);
    assert_eq!(verdicts(&class[4]), ["wrong", "wrong"]);
}

#[test]
pub fn seeds_pin_python_and_cpp_references() {
    let cpp = "#include <cstdio>\n#include <random>\nint main() { std::mt19937 dice(std::random_device{}()); std::printf(\"%lu\", dice()); }";
    for (file, reference, student) in [
        (
            "a.py",
            "import random\nprint(random.random())",
            "import random, time\nrandom.seed(time.time())\nprint(random.random())",
        ),
        ("a.cpp", cpp, cpp),
    ] {
        let project = Project::with_assignment(&format!(
            "reference: {file}\nchance: {{seeds: 1}}\ncases: [{{name: one, input: []}}]"
        ))
        .sharing_cache();
        project.write(&format!("lab/{file}"), reference).write(file, student);
        assert_all_pass(&project.check(&["lab", file, "--no-cache"]));
        let play = |seed| project.gradeline(&["play", "lab", "--seed", seed]).output().unwrap().stdout;
        assert_eq!(play("1"), play("1"));
        assert_ne!(play("1"), play("2"));
    }
}

const FOLLOWING_REFERENCE: &str = r#"
import json, os, random, re, sys
if os.environ.get("GRADELINE_PLAYER") == "double":
    shown = re.search(r"\d+", json.loads(input())["output"])
    if shown:
        print(json.dumps({"line": str(2 * int(shown[0]))}))
    sys.exit()
if "GRADELINE_PLAYER" in os.environ:
    sys.exit("no such strategy")
number = random.randint(1, 999999)
if "GRADELINE_FOLLOW" in os.environ:
    shown = re.search(r"\d+", json.load(open(os.environ["GRADELINE_FOLLOW"]))["turns"][0]["output"])
    if shown and int(shown[0]) > 999999:
        print("gradeline: illegal: the number has more than six digits", file=sys.stderr)
    elif shown:
        number = int(shown[0])
print("Right" if int(input(f"Double {number}: ")) == 2 * number else "Wrong")
"#;

#[test]
pub fn any_reference_can_follow_and_play() {
    let project =
        Project::with_assignment("reference: game.py\nchance: follow\ncases: [{name: win, player: double}]")
            .sharing_cache();
    project.write("lab/game.py", FOLLOWING_REFERENCE);
    let student = |draw: &str, factor: u8| {
        format!(
            "import secrets\nn = {draw}\nprint('Right' if int(input(f'Double {{n}}: ')) == {factor} * n else 'Wrong')"
        )
    };
    project.write("class/a.py", student("secrets.randbelow(999999) + 1", 2));
    project.write("class/b.py", student("1000000", 2));
    project.write("class/c.py", student("21", 3));
    project.write("class/d.py", "input('Double what? ')");
    let class = project.grade(&[]);
    assert_all_pass(&class[0]);
    assert_eq!(outcome(&class[1], 0), ("wrong", "the number has more than six digits"));
    assert_eq!(
        (&class[2]["cases"][0]["turn"], &class[2]["cases"][0]["evidence"]["typed"][0]),
        (&1.into(), &"42".into())
    );
    assert_eq!(class[3]["cases"][0]["turn"], 0, "{:#}", class[3]);

    project.write(
        "lab/assignment.yaml",
        "reference: game.py\nchance: follow\ncases: [{name: win, player: triple}]",
    );
    project.gradeline(&["check", "lab", "class/a.py"]).assert().code(2).stderr(contains("no such strategy"));
}

#[test]
fn fixed_input_that_meets_an_open_rule_under_a_students_draw_is_not_held_against_them() {
    let project =
        Project::with_assignment("reference: game.py\nchance: follow\ncases: [{name: fixed, input: [5]}]")
            .sharing_cache();
    let open = "if number == 7: print('gradeline: open: sevens', file=sys.stderr)\nprint(\"Right\"";
    project.write("lab/game.py", FOLLOWING_REFERENCE.replace("print(\"Right\"", open));
    for (draw, verdict) in [(7, "grader-error"), (8, "wrong")] {
        project.write("main.py", format!("input('Double {draw}: ')\nprint('No')"));
        assert_eq!(verdicts(&project.check(&["lab", "main.py"])), [verdict]);
    }
}

#[test]
fn a_checker_decides_and_its_own_crash_is_not_the_students() {
    let project = Project::with_assignment(
        "compare: {checker: factor.py}\ncases: [{name: twelve, input: [12], expect: '2'}]",
    )
    .sharing_cache();
    project.write(
        "lab/factor.py",
        "import sys\nnumber, _, factor = (int(open(name).read()) for name in sys.argv[1:])\n\
         if number % factor: print(f'{factor} is no factor of {number}'); sys.exit(1)",
    );
    for (printed, expected) in [(3, ("pass", "")), (5, ("wrong", "5 is no factor of 12"))] {
        assert_eq!(
            outcome(&project.write("main.py", format!("print({printed})")).check(&["lab", "main.py"]), 0),
            expected
        );
    }
    assert_eq!(verdicts(&project.write("main.py", "print(0)").check(&["lab", "main.py"])), ["grader-error"]);
}

#[test]
pub fn javas_generators_are_pinned() {
    let program = |draws: &str| {
        format!(
            "import java.util.*; import java.util.concurrent.*;
            class Main {{ public static void main(String[] x) throws Exception {{ {draws} }} }}"
        )
    };
    let others = "new Scanner(System.in).nextLine();
        List<Integer> deck = new ArrayList<>(Arrays.asList(1, 2, 3, 4, 5, 6, 7, 8, 9));
        Collections.shuffle(deck);
        long sum = 0;
        for (int i = 0; i < 20000; i++) sum += new Random().nextInt(1000);
        System.out.println(deck + \" \" + sum + ThreadLocalRandom.current().nextInt() + new SplittableRandom().nextInt());
        System.out.println(new Random(System.nanoTime()).nextInt() + \" \" + new Random(System.currentTimeMillis()).nextInt());
        System.out.println(new ArrayBlockingQueue<>(1).poll(20, TimeUnit.MILLISECONDS));";
    let project = Project::with_assignment(
        "reference: Main.java\nchance: {seeds: 2}\ncases: [{name: a, input: [go]}, {name: b, input: [go]}]",
    )
    .sharing_cache();
    project.write("lab/Main.java", program(&format!("System.out.println(Math.random()); {others}")));
    let same = program(&format!("System.out.println(new Random().nextDouble()); {others}"));
    assert_all_pass(&project.write("same/Main.java", same).check(&["lab", "same"]));
    let wrong = program(&format!("System.out.println(new Random().nextFloat()); {others}"));
    let wrong = project.write("wrong/Main.java", wrong).check(&["lab", "wrong"]);
    assert_eq!(verdicts(&wrong), ["wrong", "wrong"]);
    assert_ne!(wrong["cases"][0]["explanation"], wrong["cases"][1]["explanation"]);
}

#[test]
pub fn a_java_timer_fires_under_a_pinned_clock() {
    let project = Project::with_assignment(
        "reference: Main.java\nchance: {seeds: 1}\nlimits: {wall: 5s}\ncases: [{name: a, expect: 'true'}]",
    )
    .sharing_cache();
    let source = "class Main { public static void main(String[] x) {
        long start = System.currentTimeMillis();
        new java.util.Timer().schedule(new java.util.TimerTask() { public void run() {
            System.out.println(System.currentTimeMillis() - start >= 200); System.exit(0); } }, 200); } }";
    assert_all_pass(&project.write("lab/Main.java", source).check(&["lab", "lab/Main.java"]));
}
