name: snake
reference: {game: snake}
starter: [starter, README.md]
chance: follow

slips: {deduct: 2%, cap: 10%}

groups:
  - {name: moving, weight: 25}
  - {name: crashing, weight: 25}
  - {name: candy, weight: 35}
  - {name: timed mode, weight: 15}
  - {name: honours, weight: 15, extra_credit: true}

# The course teaches C++, and this is what the assignment is for.
checks:
  - name: classes and a linked list
    require: [class with methods, linked list]
    languages: [cpp]
    deduct: 5%
    cap: 10%

generate:
  # Straight runs long enough to reach any wall, and turns tight enough to bite.
  - weight: 8
    keys: {repeat: 1..12, of: <stretch>}
    rules:
      stretch:
        one_of:
          - {weight: 6, set: {way: <right|down|left|up>}, repeat: 1..12, of: <way>}
          - {weight: 2, of: [space, {repeat: 0..6, of: tick}]}
          - {repeat: 1..3, of: <tick|x|enter|tab>}
          - <[a-zA-Z0-9]>
          - <q|Q>
  - {player: {strategy: grow, keys: true}, weight: 2}
  - {player: {strategy: tail, keys: true}, weight: 2}
  - {player: {strategy: body, keys: true}}
  - {player: {strategy: timed, keys: true}}
  - {player: {strategy: quit, keys: true}}
  - {player: {strategy: coast, keys: true}}
  - {player: {strategy: top-wall, keys: true}}
  - {player: {strategy: bottom-wall, keys: true}}
  - {player: {strategy: left-wall, keys: true}}
  - {player: {strategy: right-wall, keys: true}}
  - {player: {strategy: feast, keys: true}}
