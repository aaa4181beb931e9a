group: levels and the menu
files:
  easy.txt: {path: known/easy-4488.txt}
  medium.txt: {path: known/medium-7296.txt}
  hard.txt: {path: known/hard-5919.txt}
cases:
  - name: one round
    hint: The answer is the line after the level. Do not take the level's own line break for it.
    input: [E, 4+4+8+8, 3]

  - name: playing again keeps the level
    hint: 1 sets another puzzle at the same level, and asks nothing.
    input: [M, 7+2+9+6, 1, 6+9+2+7, 1, 2+6+7+9, 3]

  - name: changing the level
    hint: 2 asks for the level again, without the welcome. The old level's puzzles must go.
    input: [H, 5+9+1+9, 2, M, 7+2+9+6, 2, E, 4+4+8+8, 2, H, 5+9+1+9, 1, 5+9+1+9, 3]

  - name: any other level is easy
    hint: Only a capital M or H leaves the easy level, whatever the level was before.
    input: [X, 4+4+8+8, 2, m, 4+4+8+8, 2, H, 5+9+1+9, 2, h, 4+4+8+8, 2, 3, 4+4+8+8, 3]
