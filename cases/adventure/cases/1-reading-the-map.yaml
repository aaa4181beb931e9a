group: reading the map
cases:
  - name: fields with spaces between
    hint: In a line with no tab, the description is all that follows the other fields.
    files:
      map.game: |
        + hall You are in a hall.
        + goal You found the gold!
        = hall up goal
        * key hall a small key
    input: [take key, west, inventory, up]

  - name: fields with tabs between
    hint: A line with a tab is split only at tabs, so its names can hold spaces. Decide this for each line.
    files:
      map.game: "+\tgreat hall\tA great hall.\n+ goal Out at last.\n-\tgreat hall\tout\tgoal\n*\toil can\tgreat hall\ta can of oil\n"
    input: [take oil, take oil can, inventory, drop oil can, out]

  - name: comments and empty lines
    hint: Skip empty lines and lines that start with a slash, even one slash. A slash elsewhere is ordinary text.
    args: [maps/notes.txt]
    files:
      maps/notes.txt: "\n/+ attic Not a room.\n// - hall up attic\n+ hall In/out // a + b = c * d - e.\n\n\n/\n+ goal Gold!\n- hall in goal"
    input: [up, in]

  - name: lines in any order
    hint: An exit or an item may name a room from further down. The start is the first room, not the first name.
    files:
      map.game: |
        * coin goal a gold coin
        - cellar east goal
        * key yard a small key
        + yard A yard.
        = cellar up yard
        + goal Gold!
        + cellar A cellar.
    input: [down, east]

  - name: the largest map
    hint: Leave room for 200 lines of 200 characters and a command of 80. In C, the line break and the end take two more.
    files:
      map.game: {path: largest.game}
    input: [
      take the enormous brass key that opens every door of the castle but the last one,
      west, down, take coin52, take coin1, take coin2, take coin3, take coin4, take coin5, take coin6, take coin7,
      take coin8, take coin9, take coin10, inventory, north, south, quit]

  # This map has two exits north from tunnel1. Which one counts is open, so the walk never goes that way.
  - name: the course's own map
    hint: An exit may lead back to its own room, and a map that gives one direction twice is still valid.
    files:
      map.game: {path: sewer.game}
    input: [up, down, up, east, east, take key, south, east, look, south, north, south, west]
