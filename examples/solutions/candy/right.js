const tokens = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/);
const n = Number(tokens[0]);
const board = tokens.slice(1).map((row) => [...row]);
let best = 1;

function scan(i, j) {
  let across = 1;
  let down = 1;
  for (let k = 1; k < n; k++) {
    across = board[i][k] === board[i][k - 1] ? across + 1 : 1;
    down = board[k][j] === board[k - 1][j] ? down + 1 : 1;
    best = Math.max(best, across, down);
  }
}

function trySwap(i, j, y, x) {
  [board[i][j], board[y][x]] = [board[y][x], board[i][j]];
  scan(i, j);
  scan(y, x);
  [board[i][j], board[y][x]] = [board[y][x], board[i][j]];
}

for (let i = 0; i < n; i++) scan(i, i);
for (let i = 0; i < n; i++) {
  for (let j = 0; j < n; j++) {
    if (j + 1 < n) trySwap(i, j, i, j + 1);
    if (i + 1 < n) trySwap(i, j, i + 1, j);
  }
}
console.log(best);
