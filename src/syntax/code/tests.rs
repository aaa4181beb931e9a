//! Each construct in the many ways that it can be written, and what only looks like it.

use super::{Certainty, Code, Place, Scope};
use crate::language::Language;
use crate::syntax::Outline;

/// A file's extension, and its text.
type Source = (&'static str, &'static str);

fn outline((extension, text): (&str, &str)) -> (&'static str, Outline) {
    let outline = Outline::of(Language::of_file(&format!("a.{extension}")).unwrap(), text).unwrap();
    ("file", outline)
}

fn assert_tells_apart(is_found: impl Fn(&Code) -> bool, with: &[Source], without: &[Source]) {
    let all = with.iter().map(|source| (source, true)).chain(without.iter().map(|source| (source, false)));
    let wrong = all.filter(|&(&source, expected)| is_found(&Code::new(&[outline(source)], &[])) != expected);
    let wrong: Vec<_> = wrong.map(|((_, text), expected)| format!("should be {expected}: {text}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn any(places: Vec<Place>) -> bool {
    !places.is_empty()
}

#[test]
fn an_array_of_structs_is_found_however_it_is_declared() {
    assert_tells_apart(
        |code| any(code.arrays_of_structs(Certainty::Possible)),
        &[
            ("c", "struct tile { int a; }; int main(void) { struct tile frog, board[9][9]; }"),
            ("c", "typedef struct { int a; } Tile; Tile board[81];"),
            ("c", "typedef struct tile Tile; typedef Tile Row[9]; struct tile { int a; }; Row *board;"),
            ("c", "struct { int a; } board[9][9];"),
            ("c", "struct game { struct tile { int a; } board[9][9]; } game;"),
            ("c", "struct tile { int a; };\n#define TILE struct tile\nTILE board[9];"),
            (
                "c",
                "struct tile { int a; };\n#define BOARD(name) struct tile name[9][9]\nvoid f(void) { BOARD(b); }",
            ),
            (
                "c",
                "struct tile { int a; }; void f(void) { struct tile (*board)[9] = calloc(9, sizeof *board); }",
            ),
            (
                "c",
                "struct tile { int a; }; struct game { struct tile **rows; }; int f(struct game *g) { return g->rows[1][2].a; }",
            ),
            ("c", "typedef struct tile { int a; } *Tiles; int f(Tiles all, int i) { return (all + i)->a; }"),
            ("cpp", "class Tile {}; std::vector<std::vector<Tile>> board(SIZE);"),
            ("cpp", "struct Tile {}; using Row = std::array<Tile, 9>;"),
            (
                "cpp",
                "struct Tile { int a; }; int f() { auto all = std::make_unique<Tile[]>(81); return all[0].a; }",
            ),
            ("java", "class Game { record Tile(int a) {} Tile board[][]; }"),
            ("java", "class Tile { void f() { var all = new java.util.ArrayList<Tile>(); } }"),
            ("py", "class Tile: pass\nboard = [[Tile() for _ in row] for row in rows]"),
            ("go", "package main\ntype tile struct{ a int }\nvar board [9][9]tile\n"),
            ("go", "package main\ntype tile struct{ a int }\nfunc f() { rows := make([][]*tile, 9) }\n"),
            ("go", "package main\ntype tile struct{ a int }\ntype row []tile\n"),
            ("go", "package main\nvar board []struct{ a int }\n"),
            ("js", "class Tile {}\nconst board = Array.from(rows, () => new Tile());"),
            ("js", "function Tile() { this.a = 1; }\nconst board = [new Tile()];"),
            ("rs", "struct Tile(u8); fn main() { let tile = Tile(0); let board = [[tile; 9]; 9]; }"),
            ("rs", "struct Tile { a: u8 } struct Game { board: Vec<Vec<Tile>> }"),
        ],
        &[
            ("c", "/* struct tile board[9][9]; */ char board[9][9];"),
            ("c", "struct tile { int a; }; struct tile frog; int board[9][9];"),
            (
                "c",
                "struct game { char cells[9][9]; }; char f(struct game *game) { return game->cells[0][0] + 1; }",
            ),
            ("c", "typedef enum { WATER } Tile; Tile board[9][9]; struct frog { int row; } frog;"),
            ("c", "struct tile { int a; };\n#if 0\nstruct tile board[9];\n#endif\n"),
            ("cpp", "class Game { std::vector<std::string> rows; }; Game game;"),
            ("java", "class Game { public static void main(String[] args) { char[][] board; Game game; } }"),
            ("py", "board = [['~'] * 9 for _ in range(9)]"),
            (
                "go",
                "package main\ntype game struct{ cells [9][9]byte }\nvar seen map[int]game\nvar marks []struct{}\n",
            ),
            ("js", "const board = [['~']];"),
            ("rs", "enum Tile { Water } fn main() { let board = [Tile::Water; 9]; }"),
        ],
    );
}

#[test]
fn a_linked_list_is_found_however_it_is_linked() {
    assert_tells_apart(
        |code| any(code.linked_lists(Certainty::Possible)),
        &[
            ("c", "struct node { int a; struct node *below; };"),
            ("c", "typedef struct node *Link; struct node { int a; Link rest; };"),
            ("c", "struct node { int a; void *next; };"),
            ("cpp", "class Node { int a; std::unique_ptr<Node> rest; };"),
            (
                "cpp",
                "struct Node; using Link = std::shared_ptr<Node>; struct Node { int a; Link rest = nullptr; };",
            ),
            (
                "cpp",
                "template <class T> class List { struct Node { T a; Node *before, *after; }; Node *head; };",
            ),
            ("cpp", "template <class T> struct Node { T a; Node<T> *rest{}; };"),
            ("cpp", "struct Handle { struct Node *to; }; struct Node { int a; Handle rest; };"),
            ("cpp", "class List { struct Node; }; struct List::Node { int a; Node *rest; };"),
            ("java", "class List<T> { private static class Node<T> { T a; Node<T> rest; } }"),
            ("java", "interface Seq {} record Cons(int first, Seq rest) implements Seq {}"),
            ("py", "class Node:\n    def __init__(self, rest):\n        self._next = rest"),
            ("py", "def last(cell):\n    while cell.siguiente:\n        cell = cell.siguiente"),
            ("py", "class Node:\n    a: int\n    rest: 'Node | None'"),
            ("go", "package main\ntype node[T any] struct {\n a T\n before, after *node[T]\n}\n"),
            ("js", "const push = (value, rest) => ({value, next: rest});"),
            ("js", "class Cell { #next = null; }"),
            ("js", "while (cell.siguiente) cell = cell.siguiente;"),
            ("rs", "type Link = Option<Box<Node>>; struct Node { a: u8, rest: Link }"),
            ("rs", "enum List { Nil, Cons(u8, Box<List>) }"),
            ("rs", "enum Link { Empty, More(Box<Node>) } struct Node { a: u8, rest: Link }"),
        ],
        &[
            (
                "cpp",
                "struct Cell { int row; }; class Snake { std::deque<Cell> body; int nextRow; Cell next; };",
            ),
            ("cpp", "struct Cell { int row; Cell operator+(Cell) const; Cell *moved(int by); };"),
            ("cpp", "class Game { static Game *only; int score; };"),
            ("cpp", "struct Game; struct Snake { int a; Game *game; }; struct Game { int b; Snake snake; };"),
            ("java", "class Game { static Game only; java.util.LinkedList<String> body; }"),
            ("py", "class Snake:\n    def __init__(self):\n        self.body = []\nline = line.strip()"),
            (
                "go",
                "package main\ntype cell struct{ row int }\ntype snake struct {\n body []cell\n next cell\n}\n",
            ),
            ("js", "const counter = {next: () => 1};\nline = line.trim();"),
            ("rs", "struct Snake { body: Vec<(u8, u8)> } impl Snake { fn new() -> Snake { todo!() } }"),
        ],
    );
}

#[test]
fn a_provided_type_is_known_but_earns_nothing_by_itself() {
    let provided = [outline(("c", "typedef struct node { struct node *next; } Node; Node spare[2];"))];
    for (text, expected) in [("Node all[9];", true), ("int all[9];", false)] {
        let own = [outline(("c", text))];
        let code = Code::new(&own, &provided);
        let found = [code.arrays_of_structs(Certainty::Possible), code.linked_lists(Certainty::Possible)];
        assert_eq!(found.map(any), [expected; 2], "{text}");
    }
}

#[test]
fn code_that_cannot_be_parsed_leaves_doubt_only_if_it_may_matter() {
    assert_tells_apart(
        |code| code.is_unclear(),
        &[
            ("c", "struct tile { int a; };\nstruct tile ALIGNED 16 board[9];"),
            ("py", "def f(:\n  x = = (\n  y"),
        ],
        &[("c", "struct tile { int a; };"), ("cpp", "struct Tile {};\nenum : int {\n  WIDTH = 9,\n};\n")],
    );
}

#[test]
fn methods_and_inheritance_are_found() {
    let plain = [
        ("cpp", "struct A { int a; }; void f(A a) {}"),
        ("java", "class A { static void f() {} }"),
        ("py", "class A(object): pass\ndef f(): pass"),
        ("go", "package main\ntype a struct{ b int }\nfunc f() {}\n"),
        ("js", "class A {}\nconst f = () => 1;\nexports.g = function () {};"),
        ("rs", "struct A; fn f() {}"),
    ];
    let with_both = [
        ("cpp", "struct A : B { void f(); }; void A::f() {}"),
        ("java", "class A extends B { A() {} }"),
        ("py", "class A(B):\n    def f(self): pass"),
        ("go", "package main\ntype a struct{ b }\nfunc (x *a) f() {}\n"),
        ("js", "class A extends B { f = () => 1; }"),
        ("rs", "impl B for A { fn f(&self) {} }"),
    ];
    assert_tells_apart(|code| any(code.methods()), &with_both, &plain);
    assert_tells_apart(|code| any(code.inheritance()), &with_both, &plain);
}

const SURELY_RECURSIVE: &[Source] = &[
    ("c", "int f(int n) { return n ? f(n - 1) : 0; }"),
    (
        "c",
        "int odd(int); int even(int n) { return !n || odd(n - 1); } int odd(int n) { return n && even(n - 1); }",
    ),
    ("cpp", "struct A { int f(int n) { return this->f(n - 1); } };"),
    ("java", "class A { int f(int[] a) { return f(a, 0); } int f(int[] a, int i) { return f(a, i + 1); } }"),
    ("java", "class A { static int f(int n) { return A.f(n - 1); } }"),
    ("py", "class A:\n    def f(self, n):\n        return self.f(n - 1)"),
    ("py", "def f(n):\n    def go(i, total=0):\n        return go(i - 1)\n    return go(n)"),
    ("py", "f = lambda n: f(n - 1)"),
    ("go", "package main\nfunc f(n int) int { return f(n - 1) }\n"),
    ("go", "package main\nfunc main() {\n var walk func(int)\n walk = func(n int) { walk(n - 1) }\n}\n"),
    ("js", "const f = (n) => f(n - 1);"),
    ("js", "class A { f(n) { return this.f(n - 1); } }"),
    ("rs", "impl A { fn f(n: u8) -> u8 { Self::f(n - 1) } }"),
];
const PERHAPS_RECURSIVE: &[Source] = &[
    ("py", "class A:\n    def f(self): pass\nclass B(A):\n    def f(self, n):\n        A.f(self)"),
    ("java", "class Node { int size() { return 1 + rest.size(); } }"),
    ("java", "class A { void show(int n) { show(\"\" + n); } void show(String text) {} }"),
    ("py", "class A:\n    def sorted(self, by):\n        return sorted(by)"),
    ("py", "def depth(tree):\n    return max(map(depth, tree))"),
    ("go", "package main\nfunc (t *tree) depth() int { return t.left.depth() }\n"),
    ("js", "function depth(tree) { return Math.max(...tree.map(depth)); }"),
];
const NOT_RECURSIVE: &[Source] = &[
    ("c", "int g(int); int f(int n) { return g(n) + g(n); /* f(n) */ } int g(int n) { return n; }"),
    ("c", "int f(int (*f)(int)) { return f(1); }"),
    ("java", "class A { int f(int[] a) { return f(a, 0); } int f(int[] a, int i) { return a[i]; } }"),
    ("java", "class A { static A only = new A(); static int max(int a, int b) { return Math.max(a, b); } }"),
    ("py", "def append(items, item):\n    items.append(item)"),
    ("go", "package main\nimport \"sort\"\nfunc Ints(all []int) { sort.Ints(all) }\n"),
    ("js", "function push(items, item) { items.push(item); }"),
    ("rs", "impl A { fn new() -> A { A(Vec::new()) } }"),
];

#[test]
fn recursion_is_sure_only_where_the_call_can_mean_nothing_else() {
    let is_found = |certainty| move |code: &Code| any(code.recursion(&Scope::Whole, certainty));
    assert_tells_apart(
        is_found(Certainty::Sure),
        SURELY_RECURSIVE,
        &[PERHAPS_RECURSIVE, NOT_RECURSIVE].concat(),
    );
    assert_tells_apart(
        is_found(Certainty::Possible),
        &[SURELY_RECURSIVE, PERHAPS_RECURSIVE].concat(),
        NOT_RECURSIVE,
    );
}

#[test]
fn a_required_name_may_be_used_through_wrappers() {
    assert_tells_apart(
        |code| code.may_use("make", &code.scope_of("f", Certainty::Possible).unwrap()),
        &[
            ("c", "void *g(void) { return make(1); } void f(void) { g(); }"),
            ("c", "#define NEW(type) make(sizeof(type))\nvoid f(void) { NEW(int); }"),
            ("c", "#define NEW make\nvoid f(void) { NEW(4); }"),
            ("c", "void g(void) { make(1); } void f(void) { run(g); }"),
            ("c", "void f(void) { run(make); }"),
            ("c", "void make(void) {} void f(void) { make(); }"),
            ("cpp", "struct A { A() { make(); } }; void f() { A a; }"),
            ("cpp", "void f() { std::make<int> all; }"),
            ("java", "class A { void g() { make(); } } class B { void f(A a) { a.g(); } }"),
            ("py", "class A:\n    def __init__(self):\n        make()\ndef f():\n    return A()"),
            ("py", "from library import make as m\ndef f():\n    return m()"),
            ("rs", "fn f() { println!(\"{}\", g()); } fn g() -> u8 { make() }"),
        ],
        &[
            ("c", "void g(void) { make(1); } void f(void) { puts(\"make()\"); /* make(); */ }"),
            ("c", "void g(void) { make(1); } void f(void) { int g = 1; g++; }"),
            ("c", "void f(void) { void *make(int); }"),
            ("c", "int f(void) { int make = 1; return make; }"),
            ("java", "class A { static void g() { make(); } static void h() {} static void f() { A.h(); } }"),
            ("py", "def f(make):\n    return make + 1"),
        ],
    );
}

#[test]
fn a_qualified_name_must_be_that_one() {
    assert_tells_apart(
        |code| ["Arrays.sort", "std::map"].iter().any(|name| code.may_use(name, &Scope::Whole)),
        &[
            ("java", "class A { void f() { Arrays.sort(a); } }"),
            ("cpp", "using namespace std; map<int, int> counts;"),
        ],
        &[
            ("java", "class A { void f() { Collections.sort(Arrays.asList(a)); } }"),
            ("cpp", "std::string map = map;"),
        ],
    );
}

#[test]
fn a_forbidden_name_is_followed_only_into_what_is_surely_called() {
    assert_tells_apart(
        |code| {
            let scope =
                code.scope_of("A.f", Certainty::Sure).or(code.scope_of("f", Certainty::Sure)).unwrap();
            ["for", "heapq"].iter().any(|name| any(code.uses(name, &scope)))
        },
        &[
            ("c", "void g(void) { for (;;); } void f(void) { g(); }"),
            ("c", "#define EACH(i) for (i = 0; i < 9; i++) step()\nvoid f(int i) { EACH(i); }"),
            ("cpp", "void A::f() { for (;;); } void B::f() {}"),
            ("py", "def f(a):\n    def g():\n        return [x for x in a]\n    return g"),
            ("py", "import heapq as h\ndef f(a):\n    h.heapify(a)"),
            ("py", "from heapq import heapify\ndef f(a):\n    heapify(a)"),
        ],
        &[
            ("c", "void f(void) {} int main(void) { for (;;) f(); }"),
            ("java", "class A { void f() { list.show(); } void show() { for (;;); } }"),
            ("java", "class A { void f() {} } class B { void f() { for (;;); } }"),
            ("py", "import heapq\ndef f(a):\n    return min(a)\ndef g(a):\n    heapq.heapify(a)"),
            ("rs", "impl A { fn f(&self) {} } impl B { fn f(&self) { for _ in 0..9 {} } }"),
        ],
    );
}
