#include <algorithm>
#include <iostream>
#include <string>
using namespace std;

int n, best = 1;
string board[50];

void scanRow(int i) {
    for (int j = 1, run = 1; j < n; j++) {
        run = board[i][j] == board[i][j - 1] ? run + 1 : 1;
        best = max(best, run);
    }
}

void scanColumn(int j) {
    for (int i = 1, run = 1; i < n; i++) {
        run = board[i][j] == board[i - 1][j] ? run + 1 : 1;
        best = max(best, run);
    }
}

int main() {
    cin >> n;
    for (int i = 0; i < n; i++) cin >> board[i];
    for (int i = 0; i < n; i++) {
        scanRow(i);
        scanColumn(i);
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j + 1 < n; j++) {
            swap(board[i][j], board[i][j + 1]);
            scanRow(i);
            scanColumn(j);
            scanColumn(j + 1);
            swap(board[i][j], board[i][j + 1]);

            swap(board[j][i], board[j + 1][i]);
            scanColumn(i);
            scanRow(j);
            scanRow(j + 1);
            swap(board[j][i], board[j + 1][i]);
        }
    }
    cout << best << '\n';
}
