// Count the right-and-down paths over '.' cells between opposite corners, modulo 1e9+7.
// Mistake: the memo uses 0 for unknown; slow on an open grid whose last cell is cut off.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

const int MOD = 1000000007;
const int UNKNOWN = 0;
int h, w;
vector<string> grid;
vector<vector<int>> memo;

int paths(int r, int c) {
    if (r == h || c == w || grid[r][c] == '#') return 0;
    if (r == h - 1 && c == w - 1) return 1;
    if (memo[r][c] == UNKNOWN) memo[r][c] = (paths(r + 1, c) + paths(r, c + 1)) % MOD;
    return memo[r][c];
}

int main() {
    cin >> h >> w;
    grid.resize(h);
    for (string &row : grid) cin >> row;
    memo.assign(h, vector<int>(w, UNKNOWN));
    cout << paths(0, 0) << "\n";
}
