group: guessing
cases:
  - name: a win with no miss
    hint: The guess that completes the word ends the round.
    files: {words.txt: "1\nCAT\n"}
    input: [words.txt, yes, T, C, A, no]

  - name: a letter in several places
    hint: One guess uncovers its letter everywhere, and gets one message.
    files: {words.txt: "1\nBANANA\n"}
    input: [words.txt, yes, A, N, B, no]

  - name: five misses
    hint: The fifth miss ends the round, and the puzzle is not shown again.
    files: {words.txt: "1\nCAT\n"}
    input: [words.txt, yes, B, D, E, F, G, no]

  - name: a win after four misses
    hint: A hit neither adds to the misses nor clears them.
    files: {words.txt: "1\nMALL\n"}
    input: [words.txt, yes, B, L, C, D, M, E, A, no]

  - name: a loss with one letter to go
    hint: The closing message names the whole word, not the puzzle.
    files: {words.txt: "1\nMALL\n"}
    input: [words.txt, yes, M, B, C, L, D, E, F, no]

  - name: a word of one letter
    hint: The first guess can win.
    files: {words.txt: "1\nI\n"}
    input: [words.txt, yes, I, no]

  - name: the longest word and every letter
    hint: A word can have 29 letters, and in C it needs one more place for its end. Only misses are limited, not guesses.
    files: {words.txt: "1\nTHEQUICKBROWNFXJMPSVLAZYDGEEK\n"}
    input: [words.txt, yes, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, no]

  - name: winning on any word
    hint: Keep one word for the whole round.
    player: win

  - name: losing on any word
    hint: The word that you name at the end must be the one in the puzzle.
    player: lose
