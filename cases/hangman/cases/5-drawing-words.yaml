group: drawing words
cases:
  - name: the word varies
    hint: Draw again for each round, and do not seed the generator with the same number each time.
    points: 2
    input: [
      words.txt,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      no]

  # Too few rounds to call a program unvarying on two words, but enough to meet any draw from outside the file.
  - name: only words of the file
    hint: With N words, draw an index from 0 to N - 1. The count is not a word, and a long word leaves nothing behind.
    files: {words.txt: "2\nA\nAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n"}
    input: [
      words.txt,
      yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A,
      yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A,
      yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A,
      yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A, yes, A,
      no]

  # 48 rounds are enough to tell that a program keeps to the first half of the file.
  - name: a thousand words
    hint: The file can hold 1,000 words. Read the whole count, and draw at random from all of them.
    files:
      words.txt: {path: thousand.txt}
    input: [
      words.txt,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z, yes, J, Q, V, X, Z,
      no]
