// A resident that compiles CommonJS files and runs none of them: see src/build/resident.rs.
"use strict";

const { readFileSync } = require("fs");
const { createInterface } = require("readline");
const { compileFunction } = require("vm");

const GIVEN_TO_A_MODULE = ["exports", "require", "module", "__filename", "__dirname"];

/** @param {string} name */
function compiles(name) {
  try {
    compileFunction(readFileSync(name, "utf8"), GIVEN_TO_A_MODULE);
    return true;
  } catch {
    return false;
  }
}

createInterface({ input: process.stdin }).on("line", (request) => {
  console.log(request.split("\0").filter(Boolean).every(compiles) ? "0" : "1");
});
console.log();
