name: frogger
reference: {game: frogger}
starter: [starter, README.md]
# The course's starter code prints the capital S, and its handout shows the small one.
compare:
  replace: {Game started: Game Started}

slips: {deduct: 2%, cap: 10%}

groups:
  - {name: stage 1, weight: 35}
  - {name: stage 2, weight: 30}
  - {name: stage 3, weight: 20}
  - {name: stage 4, weight: 15}

# The course teaches C, and this is what the assignment is for.
checks:
  - {name: a board of structs, require: [array of structs], languages: [c], deduct: 5%}

# `row` and `col` are where the last thing was built, so that later commands often meet it.
generate:
  input:
    - set: {mode: 0, row: 7, col: 4}
    - one_of:
        - {weight: 3, of: 0}
        - [<n=1..6>, {repeat: n, of: <-1..9> <-1..9>}]
        - - <n=2..6>
          - {set: {row: <1..7>, col: <0..8>}, repeat: n, of: <near_row> <near_col>}
          - {repeat: 1..2, of: <b|z> <row> <near_col>}
    - {repeat: 0..16, of: <episode>}
  rules:
    near_row: {one_of: {<row>: 4, <row-1>: 1, <row+1>: 1}}
    near_col: <col-1..col+1>
    move: {one_of: {s: 3, w: 2, a: 3, d: 3}}
    switch: {set: {mode: <1-mode>}, of: g <mode>}
    building: {if: mode, of: <switch>}
    episode:
      one_of:
        - {weight: 3, repeat: 1..4, of: <move>}
        - {weight: 3, repeat: 1..3, of: <edit>}
        - {weight: 3, repeat: 1..3, of: <edit_nearby>}
        - <switch>
        - {weight: 2, of: [<building>, <crowded_log>]}
        - [<building>, <raft>]
        - [<building>, <logs_round_the_frog>]
        - [<building>, <flow>]
        - [<building>, <crossing>]
    edit:
      one_of:
        - {weight: 3, of: l <-1..9> <-2..10> <-2..10>}
        - l <1..7> <-2..0> <8..10>
        - c <-1..9>
        - r <-1..9> <-1..9>
        - b <-1..9> <-1..9>
        - z <-1..9> <-1..9>
    edit_nearby:
      one_of:
        - l <near_row> <col-2..col> <col..col+2>
        - c <near_row>
        - r <near_row> <near_col>
        - b <near_row> <near_col>
        - z <near_row> <near_col>
    # Short logs trap their bugs.
    crowded_log:
      - l <row=1..7> <col=0..8> <last=col..col+3>
      - {repeat: 1..2, of: <b|z> <row> <col..last>}
      - {repeat: 0..3, of: <s|a|d>}
    # Two rows give super bugs a choice of ways.
    raft:
      - l <row=1..6> <0..4> <4..8>
      - l <row+1> <0..4> <4..8>
      - {repeat: 1..3, of: z <row..row+1> <col=0..8>}
      - {repeat: 1..4, of: <move>}
    logs_round_the_frog:
      - l <row=7..7> 0 <0..2>
      - l 7 <3..4> <col=4..5>
      - l 7 <6..8> 8
      - w
      - {repeat: 1..3, one_of: [r 7 <0..8>, <edit_nearby>]}
      - s
    # A long run one way takes the frog to the edge.
    flow:
      - {repeat: 1..2, as: i, of: l <8-i> <0..1> <7..8>}
      - {repeat: 0..2, of: w}
      - <switch>
      - {set: {way: <a|d>}, repeat: 0..5, of: <way>}
      - {repeat: 0..5, of: <move>}
    crossing:
      - {repeat: 7, as: i, of: l <i> 0 8}
      - {set: {way: <a|d>}, repeat: 0..4, of: <way>}
      - {repeat: 0..2, of: <b|z> <1..7> <0..8>}
      - {repeat: 4..7, of: w}
      - {repeat: 0..1, of: <switch>}
      - {repeat: 1..4, of: w}
