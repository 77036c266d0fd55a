// Count the substrings that are palindromes.
// Starts each centre from the radius of its mirror image (Manacher's algorithm).
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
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
    vector<int> radius(n);
    int centre = 0, reach = 0;
    for (int i = 0; i < n; i++) {
        int r = i < reach ? min(radius[2 * centre - i], reach - i) : 0;
        while (i - r >= 0 && i + r < n && t[i - r] == t[i + r]) r++;
        total += r / 2;
        radius[i] = r;
        if (i + r > reach) {
            centre = i;
            reach = i + r;
        }
    }
    cout << total << "\n";
}
