// Follows the user's source, and calls the judge's `solution(m, n, board)`.
import("node:fs").then((files) => {
  const [m, n, ...board] = files.readFileSync("twincheck.case", "utf8").trim().split(/\s+/);
  files.writeFileSync("twincheck.answer", `${JSON.stringify(solution(+m, +n, board))}\n`);
});
