#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    ios::sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<long long> a(n), b(m);
    for (auto& x : a) cin >> x;
    for (auto& x : b) cin >> x;
    sort(a.begin(), a.end());
    sort(b.begin(), b.end());
    long long best = INF;
    for (int i = 0, j = 0; i < n && j < m;) {
        best = min(best, llabs(a[i] - b[j]));
        if (a[i] < b[j]) i++;
        else j++;
    }
    cout << best << '\n';
}
