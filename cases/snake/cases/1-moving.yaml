# No route here touches itself, so each is right whatever the snake happens to eat.
group: moving
cases:
  - name: first screen
    hint: Set raw mode, draw the box, the snake, one candy and the status, and flush, before reading a key.
    keys: [right]

  - name: steer
    hint: An arrow's three bytes are one key and one step; in curses, turn keypad on. The tail's old cell becomes blank.
    keys: [right x2, down x3, left x4, down x2, right x6, up x7]

  - name: other keys go straight on
    hint: Only the arrows steer. Their last byte on its own is an ordinary letter.
    keys: [x, A, B, D, w, s, a, down, C, d, "[", "7", enter, tab]

  - name: round the edge
    hint: Rows 0 and 19 and columns 0 and 29 are on the board, and the box stays whole.
    keys: [up x5, right x24, down x19, left x29, up x19, right x3]

  # Only this case asks for Bye, so that leaving it out is charged once.
  - name: quit
    hint: Print Bye under the status, take one more step, and end.
    reference_args: [--bye]
    keys: [down, q, down]

  - name: quit with a capital
    hint: Q quits as q does, even as the first key.
    keys: [Q, right]
