#pragma once

#include "Screen.h"
#include "SegmentList.h"

// A list of segments that knows the rules of the game.
class Snake : public SegmentList {
public:
    Snake() {
        // TODO: add the three segments that a snake starts with.
    }

    bool covers(int row, int column) const {
        // TODO
        return false;
    }

    void draw(Screen &screen) const {
        // TODO
    }

    // Moves the head to this cell, and grows or drops the tail.
    void stepTo(int row, int column, Screen &screen) {
        // TODO
    }

    void eat(int moreCalories, int colour) {
        // TODO
    }

private:
    int calories = 0;
};
