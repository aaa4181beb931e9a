// Frogger, reading with readline. A command may be split over lines, so the input is a queue of words.
const readline = require("readline");

const SIZE = 9;
const HOME = { row: 8, col: 4 };
const HOPS = { w: [-1, 0], a: [0, -1], d: [0, 1], s: [1, 0] };
const ARGUMENT_COUNTS = { l: 3, c: 1, r: 2, b: 2, z: 2, g: 1 };

const terminal = readline.createInterface({ input: process.stdin, output: process.stdout });
const lines = terminal[Symbol.asyncIterator]();
const words = [];

async function nextWord() {
  while (words.length === 0) {
    const line = await lines.next();
    if (line.done) return null;
    words.push(...(line.value.match(/-?\d+|\S/g) ?? []));
  }
  return words.shift();
}

async function nextNumbers(count) {
  const numbers = [];
  while (numbers.length < count) numbers.push(Number(await nextWord()));
  return numbers;
}

const print = (text) => process.stdout.write(text);
const inRiver = (row) => row >= 1 && row <= 7;

class Tile {
  constructor(glyph) {
    this.glyph = glyph;
    this.bug = null;
  }

  get isFree() {
    return "LT".includes(this.glyph) && this.bug === null;
  }
}

class Game {
  constructor() {
    const glyph = (row, col) => (row === 8 ? "x" : row === 0 && col % 2 === 0 ? "o" : "~");
    this.board = Array.from({ length: SIZE }, (_, row) => Array.from({ length: SIZE }, (_, col) => new Tile(glyph(row, col))));
    this.frog = { ...HOME };
    this.lives = 3;
    this.flowing = false;
  }

  tile(row, col) {
    return this.board[row]?.[col];
  }

  show() {
    const glyph = (tile, row, col) => (row === this.frog.row && col === this.frog.col ? "F" : tile.bug?.glyph ?? tile.glyph);
    console.log(this.board.map((tiles, row) => tiles.map((tile, col) => glyph(tile, row, col) + " ").join("")).join("\n"));
  }

  build(command, [row, col, end]) {
    if (!inRiver(row)) return;
    const tiles = this.board[row];
    const frogCol = this.frog.row === row ? this.frog.col : NaN;
    if (command === "l" && !tiles.some((tile) => tile.glyph === "T")) {
      tiles.filter((_, at) => at >= col && at <= end).forEach((tile) => (tile.glyph = "L"));
    } else if (command === "c" && Number.isNaN(frogCol)) {
      this.sink(row, 0, SIZE - 1);
    } else if (command === "r" && tiles[col]?.glyph === "L") {
      let [first, last] = [col, col];
      while (tiles[first - 1]?.glyph === "L") first--;
      while (tiles[last + 1]?.glyph === "L") last++;
      if (!(frogCol >= first && frogCol <= last)) this.sink(row, first, last);
    } else if ("bz".includes(command) && tiles[col]?.isFree && col !== frogCol) {
      tiles[col].bug = { glyph: command === "b" ? "B" : "S", facing: 1 };
    }
  }

  sink(row, first, last) {
    for (let col = first; col <= last; col++) this.board[row][col] = new Tile("~");
  }

  move([down, right]) {
    const [row, col] = [this.frog.row + down, this.frog.col + right];
    if (this.tile(row, col)) this.frog = { row, col };
    const places = this.board.flatMap((tiles, row) => tiles.flatMap((tile, col) => (tile.bug ? [[row, col]] : [])));
    for (const [row, col] of places) {
      const from = this.tile(row, col);
      const to = from.bug.glyph === "B" ? this.pace(row, col, from.bug) : this.chase(row, col);
      if (to) [to.bug, from.bug] = [from.bug, null];
    }
    if (this.flowing) this.flow();
  }

  pace(row, col, bug) {
    const way = [bug.facing, -bug.facing].find((way) => this.tile(row, col + way)?.isFree);
    if (!way) return null;
    bug.facing = way;
    return this.tile(row, col + way);
  }

  chase(row, col) {
    const distance = (down, right) => (row + down - this.frog.row) ** 2 + (col + right - this.frog.col) ** 2;
    let best = [0, 0];
    for (const step of Object.values(HOPS)) {
      if (this.tile(row + step[0], col + step[1])?.isFree && distance(...step) < distance(...best)) best = step;
    }
    return best[0] || best[1] ? this.tile(row + best[0], col + best[1]) : null;
  }

  flow() {
    for (let row = 1; row <= 7; row++) {
      const tiles = this.board[row];
      if (row % 2 === 1) tiles.push(tiles.shift());
      else tiles.unshift(tiles.pop());
    }
    const col = this.frog.col + (this.frog.row % 2 === 1 ? -1 : 1);
    if (inRiver(this.frog.row) && col >= 0 && col < SIZE) this.frog.col = col;
  }

  // True if the game is over.
  land() {
    const tile = this.tile(this.frog.row, this.frog.col);
    if (tile.glyph === "o") {
      print("\nWahoo!! You Won!\n\n");
      return true;
    }
    if (tile.glyph !== "~" && tile.bug === null) return false;
    this.lives -= 1;
    if (this.lives === 0) {
      print("\n !! GAME OVER !! \n\n");
      return true;
    }
    print(`\n# LIVES LEFT: ${this.lives} #\n\n`);
    this.frog = { ...HOME };
    this.show();
    return false;
  }
}

async function main() {
  const game = new Game();
  print("Welcome to CSE Frogger!\nHow many turtles? ");
  const [turtles] = await nextNumbers(1);
  if (turtles > 0) print("Enter pairs:\n");
  for (let placed = 0; placed < turtles; placed++) {
    const [row, col] = await nextNumbers(2);
    if (inRiver(row) && game.tile(row, col)) game.tile(row, col).glyph = "T";
  }
  print("Game Started\n");
  game.show();

  for (;;) {
    print("Enter command: ");
    const command = await nextWord();
    if (command === null) break;
    const numbers = await nextNumbers(ARGUMENT_COUNTS[command] ?? 0);
    if (command in HOPS) {
      game.move(HOPS[command]);
    } else if (command === "g") {
      game.flowing = numbers[0] === 1;
      print(`\n### GAME MODE ${game.flowing ? "ACTIVATED" : "EXITED"} ###\n\n`);
    } else if (game.flowing) {
      print("This command is not supported in game mode.\n");
    } else {
      game.build(command, numbers);
    }
    game.show();
    if (command in HOPS && game.land()) break;
  }
  print("Thank you for playing CSE Frogger!\n");
  terminal.close();
}

main();
