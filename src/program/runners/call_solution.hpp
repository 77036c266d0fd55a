// Calls the judge's `solution(m, n, board)`. It comes before the user's source, out of reach of
// that source's macros.
#include <cstdio>
#include <string>
#include <vector>

namespace twincheck {
template <class Result, class Rows, class Columns, class Board>
int call(Result (*solution)(Rows, Columns, Board)) {
    std::FILE *input = std::fopen("twincheck.case", "r");
    int m, n;
    char row[64];
    if (!input || std::fscanf(input, "%d %d", &m, &n) != 2) return 1;
    std::vector<std::string> board;
    while (std::fscanf(input, "%63s", row) == 1) board.push_back(row);

    long long answer = solution(m, n, board);
    std::FILE *output = std::fopen("twincheck.answer", "w");
    return !output || std::fprintf(output, "%lld\n", answer) < 0 || std::fclose(output) != 0;
}
}  // namespace twincheck

#define main twincheck_unused_main
