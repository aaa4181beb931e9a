name: hangman
reference: {game: hangman}
starter: [starter, README.md, words.txt]
chance: follow
compare:
  ignore: [blank-lines]
  replace: {"Congratuations!": "Congratulations!"}

# Every word in it repeats a letter, and none holds J, Q, V, X or Z.
files:
  words.txt: {path: words.txt}

# A case's `player` plays on words.txt, whichever word is drawn: `win`, `lose`, `repeat` (a right letter, then a wrong
# one), `rounds` (five, won and lost) or `random`.

slips: {deduct: 2%, cap: 10%}

groups:
  - {name: starting and stopping, weight: 10}
  - {name: guessing, weight: 35}
  - {name: repeated letters, weight: 15}
  - {name: several rounds, weight: 20}
  - {name: drawing words, weight: 20}

checks:
  - {name: file name, files: [hangman.c], languages: [c], deduct: 5%}
  - name: header comment
    header: [name|author, course, section, title|assignment, date]
    labels: optional
    deduct: 1%
    cap: 5%
  - {name: comments, comments: 3, deduct: 5%}
  - {name: functions, min_functions: 3, deduct: 5%}
  - {name: short functions, max_function_lines: 60, deduct: 5%}
  - {name: style, manual: true, deduct: 15%}
  # These need Debian's gcc-mingw-w64-x86-64 and clang-format. Dev-C++ builds with MinGW gcc.
  # - name: builds with MinGW
  #   command: [x86_64-w64-mingw32-gcc, -fsyntax-only, "{sources}"]
  #   languages: [c]
  #   deduct: 20%
  # - name: white space
  #   command: [clang-format, --dry-run, -Werror, "--style={IndentWidth: 4, ColumnLimit: 0}", "{sources}"]
  #   languages: [c]
  #   deduct: 5%

generate:
  - player: random
  # Short words that are much alike, so that rounds end in every way.
  - generated_files:
      alike.txt:
        - <n=2..8>
        - {repeat: n, of: "<[ABMZ]{1,5}>"}
    input:
      - alike.txt
      - "yes"
      - {repeat: 1..12, of: "<[ABCDEFMYZ]>"}
  # Words of any length and any letters.
  - generated_files:
      any.txt:
        - <n=2..40>
        - {repeat: n, of: "<[A-U]{1,29}>"}
    input:
      - any.txt
      - {repeat: 0..5, of: ["yes", {shuffle: [V, W, X, Y, Z]}]}
      - "no"
