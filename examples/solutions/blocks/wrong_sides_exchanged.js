// Bug: the marks have n rows of m, not m rows of n, so a tall board crashes.
function solution(m, n, board) {
  board = board.map((row) => [...row]);
  let answer = 0;
  while (true) {
    const gone = Array.from({ length: n }, () => Array(m).fill(false));
    for (let i = 0; i + 1 < m; i++) {
      for (let j = 0; j + 1 < n; j++) {
        const c = board[i][j];
        if (c && c === board[i][j + 1] && c === board[i + 1][j] && c === board[i + 1][j + 1]) {
          gone[i][j] = gone[i][j + 1] = gone[i + 1][j] = gone[i + 1][j + 1] = true;
        }
      }
    }
    let count = 0;
    for (let j = 0; j < n; j++) {
      let to = m - 1;
      for (let i = m - 1; i >= 0; i--) {
        if (gone[i][j]) count++;
        else board[to--][j] = board[i][j];
      }
      while (to >= 0) board[to--][j] = null;
    }
    if (count === 0) return answer;
    answer += count;
  }
}
