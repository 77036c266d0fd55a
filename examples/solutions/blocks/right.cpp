#include <string>
#include <vector>
using namespace std;

bool gone[30][30];
int answer;

bool mark(int m, int n, const vector<string>& board) {
    bool found = false;
    for (int i = 0; i + 1 < m; i++) {
        for (int j = 0; j + 1 < n; j++) {
            char c = board[i][j];
            if (c != '.' && c == board[i][j + 1] && c == board[i + 1][j] && c == board[i + 1][j + 1]) {
                gone[i][j] = gone[i][j + 1] = gone[i + 1][j] = gone[i + 1][j + 1] = true;
                found = true;
            }
        }
    }
    return found;
}

int solution(int m, int n, vector<string> board) {
    while (mark(m, n, board)) {
        for (int j = 0; j < n; j++) {
            int to = m - 1;
            for (int i = m - 1; i >= 0; i--) {
                if (gone[i][j]) answer++;
                else board[to--][j] = board[i][j];
                gone[i][j] = false;
            }
            while (to >= 0) board[to--][j] = '.';
        }
    }
    return answer;
}
