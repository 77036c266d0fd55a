// Bug: no window starts at a line's first cell.
#include <iostream>
#include <string>
using namespace std;

const int N = 100;

bool isPalindrome(const string& line, int start, int length) {
    for (int k = 0; k < length / 2; k++)
        if (line[start + k] != line[start + length - 1 - k]) return false;
    return true;
}

int main() {
    for (int t = 0; t < 10; t++) {
        int number;
        cin >> number;
        string lines[2 * N];
        for (int i = 0; i < N; i++) {
            cin >> lines[i];
            for (int j = 0; j < N; j++) lines[N + j] += lines[i][j];
        }
        int best = 1;
        for (const string& line : lines)
            for (int length = best + 1; length <= N; length++)
                for (int start = 1; start + length <= N; start++)
                    if (isPalindrome(line, start, length)) best = length;
        cout << '#' << number << ' ' << best << '\n';
    }
}
