// The comparison starts afresh at every place.
#include <bits/stdc++.h>
using namespace std;

int main() {
    string s, p;
    cin >> s >> p;
    for (size_t i = 0; i + p.size() <= s.size(); i++) {
        size_t k = 0;
        while (k < p.size() && s[i + k] == p[k]) k++;
        if (k == p.size()) return cout << i << "\n", 0;
    }
    cout << "-1\n";
}
