group: drawing puzzles
cases:
  - name: the puzzle varies from round to round
    hint: Draw again for each round, and do not seed the generator with the same number each time.
    player: again

  - name: the puzzle varies after an invalid symbol
    hint: The puzzle after this error is a new draw.
    player: symbols

  - name: the puzzle varies after the wrong numbers
    hint: The puzzle after this error is a new draw.
    player: numbers

  - name: only lines of the file
    hint: With N lines, draw an index from 0 to N - 1. The end of the file is not a puzzle.
    files: {easy.txt: "8 3 5 2\n8 3 5 2"}
    input: [
      E,
      x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
      x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
      8+3+5+2, 3]

  - name: a thousand puzzles
    hint: A file can hold 1,000 puzzles. Draw at random from all of them, and show the numbers in the order written.
    files:
      easy.txt: {path: thousand.txt}
    player: survey
