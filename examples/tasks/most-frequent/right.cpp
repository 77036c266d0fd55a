#include <algorithm>
#include <iostream>
using namespace std;

int seen[200001];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        int n, best = 0;
        cin >> n;
        fill(seen, seen + n + 1, 0);
        for (int i = 0; i < n; i++) {
            int x;
            cin >> x;
            best = max(best, ++seen[x]);
        }
        cout << best << '\n';
    }
}
