// Reads a JSON list of URLs and pzprv3 texts, and prints what pzpr makes of each.
const pzpr = require("pzpr");

const inputs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const reports = inputs.map((input) => {
  const puzzle = new pzpr.Puzzle().open(input);
  const verdict = puzzle.check(true);
  return {
    complete: verdict.complete,
    broken: Array.from(verdict),
    url: puzzle.getURL(),
    file: puzzle.getFileData(),
  };
});
console.log(JSON.stringify(reports));
