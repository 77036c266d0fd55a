#include <bits/stdc++.h>
using namespace std;

int main() {
    string s, p;
    cin >> s >> p;
    string both = p + '#' + s;
    vector<size_t> border(both.size());
    for (size_t i = 1, k = 0; i < both.size(); i++) {
        while (k && both[i] != both[k]) k = border[k - 1];
        border[i] = k += both[i] == both[k];
        if (k == p.size()) return cout << i - 2 * k << "\n", 0;
    }
    cout << "-1\n";
}
