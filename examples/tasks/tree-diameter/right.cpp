#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    vector<vector<int>> adjacent(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v;
        cin >> u >> v;
        adjacent[u].push_back(v);
        adjacent[v].push_back(u);
    }
    vector<int> order{1}, parent(n + 1), first(n + 1), second(n + 1);
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (int v : adjacent[u]) {
            if (v == parent[u]) continue;
            parent[v] = u;
            order.push_back(v);
        }
    }
    int best = 0;
    for (int i = n - 1; i > 0; i--) {
        int u = parent[order[i]], height = first[order[i]] + 1;
        if (height > first[u]) {
            second[u] = first[u];
            first[u] = height;
        } else if (height > second[u]) {
            second[u] = height;
        }
        best = max(best, first[u] + second[u]);
    }
    cout << best << '\n';
}
