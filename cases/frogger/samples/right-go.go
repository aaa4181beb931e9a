// Frogger, reading with bufio and fmt.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"unicode"
)

const size = 9

type place struct{ row, col int }

type tile struct {
	glyph, bug byte
	facing     int
}

type game struct {
	board   [size][size]tile
	frog    place
	lives   int
	flowing bool
}

var (
	input          = bufio.NewReader(os.Stdin)
	home           = place{8, 4}
	hops           = map[rune]place{'w': {-1, 0}, 'a': {0, -1}, 'd': {0, 1}, 's': {1, 0}}
	argumentCounts = map[rune]int{'l': 3, 'c': 1, 'r': 2, 'b': 2, 'z': 2, 'g': 1}
)

func readCommand() (rune, bool) {
	for {
		command, _, err := input.ReadRune()
		if err != nil || !unicode.IsSpace(command) {
			return command, err == nil
		}
	}
}

func readNumbers(count int) (numbers [3]int) {
	for i := 0; i < count; i++ {
		fmt.Fscan(input, &numbers[i])
	}
	return numbers
}

func (p place) plus(step place) place { return place{p.row + step.row, p.col + step.col} }
func (p place) onBoard() bool         { return p.row >= 0 && p.row < size && p.col >= 0 && p.col < size }
func (p place) inRiver() bool         { return p.onBoard() && p.row >= 1 && p.row <= 7 }

func newGame() *game {
	g := &game{frog: home, lives: 3}
	for col := 0; col < size; col++ {
		for row := 0; row < size; row++ {
			g.board[row][col].glyph = '~'
		}
		if col%2 == 0 {
			g.board[0][col].glyph = 'o'
		}
		g.board[8][col].glyph = 'x'
	}
	return g
}

func (g *game) at(p place) *tile     { return &g.board[p.row][p.col] }
func (g *game) isLog(p place) bool   { return p.onBoard() && g.at(p).glyph == 'L' }
func (g *game) isFree(p place) bool  { return p.inRiver() && g.at(p).glyph != '~' && g.at(p).bug == 0 }
func (g *game) distance(p place) int { return square(p.row-g.frog.row) + square(p.col-g.frog.col) }

func square(n int) int { return n * n }

func (g *game) show() {
	var text strings.Builder
	for row := range g.board {
		for col, t := range g.board[row] {
			switch {
			case g.frog == place{row, col}:
				text.WriteByte('F')
			case t.bug != 0:
				text.WriteByte(t.bug)
			default:
				text.WriteByte(t.glyph)
			}
			text.WriteByte(' ')
		}
		text.WriteByte('\n')
	}
	fmt.Print(text.String())
}

func (g *game) build(command rune, numbers [3]int) {
	row, p := numbers[0], place{numbers[0], numbers[1]}
	if !(place{row, 0}).inRiver() {
		return
	}
	switch {
	case command == 'l':
		g.layLogs(row, numbers[1], numbers[2])
	case command == 'c':
		g.sink(row, 0, size-1)
	case command == 'r' && g.isLog(p):
		first, last := p.col, p.col
		for g.isLog(place{row, first - 1}) {
			first--
		}
		for g.isLog(place{row, last + 1}) {
			last++
		}
		g.sink(row, first, last)
	case command == 'b' && g.isFree(p) && p != g.frog:
		g.at(p).bug, g.at(p).facing = 'B', 1
	case command == 'z' && g.isFree(p) && p != g.frog:
		g.at(p).bug = 'S'
	}
}

func (g *game) layLogs(row, start, end int) {
	for _, t := range g.board[row] {
		if t.glyph == 'T' {
			return
		}
	}
	for col := range g.board[row] {
		if col >= start && col <= end {
			g.board[row][col].glyph = 'L'
		}
	}
}

// sink turns tiles into water, unless the frog is on one of them.
func (g *game) sink(row, first, last int) {
	if g.frog.row == row && g.frog.col >= first && g.frog.col <= last {
		return
	}
	for col := first; col <= last; col++ {
		g.board[row][col] = tile{glyph: '~'}
	}
}

func (g *game) move(hop place) {
	if to := g.frog.plus(hop); to.onBoard() {
		g.frog = to
	}
	before := g.board
	for row := range before {
		for col, t := range before[row] {
			if t.bug != 0 {
				g.walk(place{row, col})
			}
		}
	}
	if g.flowing {
		g.flow()
	}
}

func (g *game) walk(from place) {
	bug, facing, to := g.at(from).bug, g.at(from).facing, from
	if bug == 'S' {
		for _, way := range "wads" {
			if next := from.plus(hops[way]); g.isFree(next) && g.distance(next) < g.distance(to) {
				to = next
			}
		}
	} else if ahead := from.plus(place{0, facing}); g.isFree(ahead) {
		to = ahead
	} else if behind := from.plus(place{0, -facing}); g.isFree(behind) {
		to, facing = behind, -facing
	}
	g.at(from).bug = 0
	g.at(to).bug, g.at(to).facing = bug, facing
}

func (g *game) flow() {
	way := func(row int) int { return 1 - 2*(row%2) }
	before := g.board
	for row := 1; row <= 7; row++ {
		for col, t := range before[row] {
			g.board[row][(col+way(row)+size)%size] = t
		}
	}
	if to := g.frog.plus(place{0, way(g.frog.row)}); to.inRiver() {
		g.frog = to
	}
}

// land reports whether the game is over.
func (g *game) land() bool {
	t := g.at(g.frog)
	if t.glyph == 'o' {
		fmt.Print("\nWahoo!! You Won!\n\n")
		return true
	}
	if t.glyph != '~' && t.bug == 0 {
		return false
	}
	g.lives--
	if g.lives == 0 {
		fmt.Print("\n !! GAME OVER !! \n\n")
		return true
	}
	fmt.Printf("\n# LIVES LEFT: %d #\n\n", g.lives)
	g.frog = home
	g.show()
	return false
}

func main() {
	g := newGame()
	fmt.Print("Welcome to CSE Frogger!\nHow many turtles? ")
	turtles := readNumbers(1)[0]
	if turtles > 0 {
		fmt.Println("Enter pairs:")
	}
	for ; turtles > 0; turtles-- {
		pair := readNumbers(2)
		if p := (place{pair[0], pair[1]}); p.inRiver() {
			g.at(p).glyph = 'T'
		}
	}
	fmt.Println("Game Started")
	g.show()

	for {
		fmt.Print("Enter command: ")
		command, ok := readCommand()
		if !ok {
			break
		}
		numbers := readNumbers(argumentCounts[command])
		hop, isMove := hops[command]
		switch {
		case isMove:
			g.move(hop)
		case command == 'g' && numbers[0] == 1:
			g.flowing = true
			fmt.Print("\n### GAME MODE ACTIVATED ###\n\n")
		case command == 'g':
			g.flowing = false
			fmt.Print("\n### GAME MODE EXITED ###\n\n")
		case g.flowing:
			fmt.Println("This command is not supported in game mode.")
		default:
			g.build(command, numbers)
		}
		g.show()
		if isMove && g.land() {
			break
		}
	}
	fmt.Println("Thank you for playing CSE Frogger!")
}
