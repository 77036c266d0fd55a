// Count the substrings that are palindromes.
// Mistake: expands every centre from nothing; slow on one repeated letter or two that alternate.
#include <iostream>
#include <string>
using namespace std;

int main() {
    string s, t = "|";
    cin >> s;
    for (char letter : s) {
        t += letter;
        t += '|';
    }
    int n = t.size();
    long long total = 0;
    for (int i = 0; i < n; i++) {
        int r = 0;
        while (i - r >= 0 && i + r < n && t[i - r] == t[i + r]) r++;
        total += r / 2;
    }
    cout << total << "\n";
}
