group: errors
files:
  easy.txt: {path: known/easy-4488.txt}
  medium.txt: {path: known/medium-7291.txt}
cases:
  - name: invalid symbols
    hint: Look at every character, the first and last too. After the message comes a puzzle, not the menu.
    input: [E, 4+4+8x8, "=4+4+8+8", 4+4+8+8., "4,4,8,8", "4:4+8+8", 4+4+8%8, 4^4+8+8, "[4+4]+8+8", "4'4+8+8", 4+4+8+8, 3]

  - name: symbols are checked first
    hint: A line with both faults gets only the message about symbols.
    input: [E, 1+2+x, quit, 4+4+8+8, 3]

  - name: the wrong numbers
    hint: Count each digit. After the message comes a puzzle, not the menu.
    input:
      [M, 7+2+9, 7+2+1, 7+9+1, 2+9+1, 7+2+9+3, 7+2+9+1+5, 7+2+9+1+1, 7+2+9+1+9, 6+3+9+1, "+", 1+2+7+9, 3]

  - name: a number that is shown twice
    hint: Each number must be used as often as it is shown.
    input: [E, 4+8, 4+4+8, 4+4+4+8, 8+8+8+4, 8+4+8+4, 3]

  - name: numbers are checked before the working
    hint: With the wrong numbers there are no steps, and no other message.
    input: [E, 4+4), 4 4 8, 8*3, 4+4+8+8, 3]

  - name: too many closing parentheses
    hint: Print the message, then the menu. The next answer starts with empty stacks.
    input: [E, 8+4*4)-8, 1, (8-4)*4+8), 1, 8)+4+4+8, 1, (8+4))*(4+8), 1, 4+4+8+8, 3]

  - name: too many values
    hint: Each digit is a value of its own. The message comes after the steps, even if one of them made 24.
    input: [E, 84+4*8, 1, 8 4 4 8, 1, (8-4)(4+8), 1, 8 (8+4)*4, 1, 4 (8+8)+4, 1, 4+4+8+8, 3]

  - name: too many values, one of them 24
    hint: Count the values that are left before you look at any of them.
    files: {medium.txt: {path: known/medium-3815.txt}}
    input: [M, 5 3*8*1, 1, (3*8)(5-1), 3]

  - name: mistyping any puzzle
    hint: Check each answer against the puzzle that was shown last.
    files:
      easy.txt: {path: easy.txt}
    player: mistype
