group: working
files:
  easy.txt: {path: known/easy-4488.txt}
  medium.txt: {path: known/medium-7293.txt}
  hard.txt: {path: known/hard-9999.txt}
cases:
  - name: the handout's examples
    hint: Print each operation as it is carried out, with its left value first.
    input: [E, (8-4)*4+8, 1, (8 / (4 - (8 / 4))), 3]

  - name: precedence
    hint: Multiplication and division come before addition and subtraction, but steps to their left are not put off.
    input: [M, 7+2*9-3, 1, 7-9/3+2, 1, 7*2+9/3, 1, 7+2+9*3, 1, 7-2*9*3, 1, 7+9/2-3, 3]

  - name: left to right
    hint: Operators of equal rank go from left to right.
    input: [M, 9-2-3-7, 1, 9/2/3*7, 1, 9*7/2*3, 1, 9-2+3-7, 3]

  - name: parentheses
    hint: A ) carries out everything back to its own (, and no further.
    input: [M, (7+2)*(9-3), 1, 7-(2-(9-3)), 1, 2*(7+9*3), 1, 7+(2+9)*3, 1, ((((7))))*((2)+(9))-3, 1, 9*(7-2-3), 3]

  - name: spaces
    hint: Read the whole line, of up to 80 characters. Spaces may stand anywhere in it.
    input:
      - E
      - "  ( 8 - 4 ) * 4   +   8 "
      - 1
      - "(((((((((((((((((((((((((((((((((((8 +4 + 4)))))))))))))))))))))))))))))))))))+8"
      - 3

  - name: division drops the fraction
    hint: Division is on whole numbers and rounds toward zero, so -7 / 2 is -3.
    input: [M, 7/2*9-3, 1, 2/7+9+3, 1, (2-9)/3+7, 1, 9/(3-7)*2, 1, (2-9)/(3-7), 1, (2-3)/(7+9), 3]

  - name: only 24 wins
    hint: Compare the final value, and no step before it, with 24.
    input: [M, 7*2+9-3, 1, 7*3+9/2, 1, 9*3-7+2, 1, 9*3-7/2, 1, 7/2-9*3, 1, 7*3+2+9, 1, (9+3)*2+7, 3]

  - name: large and negative values
    hint: A value on the stack can be far outside the range of a char.
    input: [H, 9*9*9*9, 1, 9-9*9*9, 1, (9-9)*9/9, 3]

  - name: solving any puzzle
    hint: Check the answer against the numbers that you showed.
    files: &drawn
      easy.txt: {path: easy.txt}
      medium.txt: {path: medium.txt}
      hard.txt: {path: hard.txt}
    player: solve

  - name: missing any puzzle
    hint: The steps are printed for a losing answer too.
    files: *drawn
    player: miss

  - name: rounding on any puzzle
    hint: Division rounds toward zero.
    files: *drawn
    player: truncate
