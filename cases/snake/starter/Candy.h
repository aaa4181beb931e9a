#pragma once

#include <random>

#include "Snake.h"

struct Candy {
    int row = 0;
    int column = 0;
    int calories = 1;
    int colour = 0;

    void draw(Screen &screen) const { screen.drawCell(row, column, '0' + calories, colour); }
};

class CandyMaker {
public:
    Candy make(const Snake &snake) {
        Candy candy;
        // TODO: choose its calories and colour at random, and a random cell that the snake does not cover.
        return candy;
    }

private:
    // From low to high, both included.
    int roll(int low, int high) { return std::uniform_int_distribution<int>(low, high)(generator); }

    std::mt19937 generator{std::random_device{}()};
};
