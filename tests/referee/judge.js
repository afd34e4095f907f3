// Reads a JSON list of URLs and pzprv3 texts, and prints what pzpr makes of each.
const pzpr = require("pzpr");

const inputs = JSON.parse(require("fs").readFileSync(0, "utf8"));
// Making a puzzle takes far longer than opening a board in it.
const puzzle = new pzpr.Puzzle();
const reports = inputs.map((input) => {
  puzzle.open(input);
  const verdict = puzzle.check(true);
  return {
    complete: verdict.complete,
    broken: Array.from(verdict),
    url: puzzle.getURL(),
    file: puzzle.getFileData(),
  };
});
console.log(JSON.stringify(reports));
