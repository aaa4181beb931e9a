name: adventure
reference: {game: adventure}
starter: [starter, README.md, sewer.game, lighthouse.game]
args: [map.game]

# The map for `play` and `record`. Cases bring their own.
files:
  map.game: {path: lighthouse.game}

slips: {deduct: 2%, cap: 10%}

groups:
  - {name: reading the map, weight: 20}
  - {name: checking the map, weight: 25}
  - {name: moving, weight: 25}
  - {name: items, weight: 20}
  - {name: other commands, weight: 10}

# The course teaches Java, and builds the game from several classes.
checks:
  - {name: classes, min_classes: 2, languages: [java], deduct: 5%}

generate:
  # Long games in a few rooms, on a map that is always valid.
  - weight: 2
    generated_files:
      map.game:
        - "+ room1 The first room."
        - shuffle:
            - "+ room2 The second room."
            - "+\troom3\tThe third room."
            - "+ goal The goal."
            - "= room1 <north|east|up> room2"
            - "=\troom2\t<in|northeast|northwest>\troom3"
            - "- room3 <north|east|up> room1"
            - "- room3 down goal"
            - "* key room<1..3> a small key"
            - "* keys <room1|room2|goal> a bunch of keys"
            - "* axe room<1..2> an axe"
            - "*\toil can\troom1\ta can of oil"
    input: {repeat: 0..60, of: <command>}
    rules:
      command:
        one_of:
          - look
          - inventory
          - {weight: 6, of: &direction <north|south|east|west|up|down|in|out|northeast|southwest|northwest|southeast>}
          - {weight: 6, of: <take|drop> <key|keys|axe|oil can|oil>}
          - {weight: 1, of: <take|drop|dance|look key|quit now|inventory key|takes key>}
          - ""
  # Small maps of any shape, many of them not valid.
  - generated_files:
      map.game:
        - set: {rooms: <1..4>}
        - shuffle:
            - {repeat: rooms, as: i, of: "+ room<i> Room number <i>."}
            - {one_of: {"+ goal The goal.": 9, "// + goal The goal.": 1}}
            - {repeat: 0..6, of: "<-|=> <room> <direction> <room>"}
            - {repeat: 0..2, as: i, of: "* item<i> <room> item number <i>"}
            - {repeat: 0..2, of: ""}
    input: [{repeat: 0..20, of: <direction>}, quit]
    rules:
      direction: *direction
      room:
        one_of: {"room<1..rooms>": 20, goal: 8, attic: 1}
