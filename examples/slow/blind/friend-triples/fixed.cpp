// Count the triples of people in which every two are friends.
// Directs each edge towards the end of higher degree, which keeps every list short.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<pair<int, int>> edges(m);
    for (auto &[u, v] : edges) scanf("%d %d", &u, &v);
    vector<int> degree(n + 1);
    for (auto [u, v] : edges) {
        degree[u]++;
        degree[v]++;
    }
    vector<vector<int>> later(n + 1);
    for (auto [u, v] : edges) {
        if (pair(degree[u], u) > pair(degree[v], v)) swap(u, v);
        later[u].push_back(v);
    }
    vector<int> friend_of(n + 1);
    long long total = 0;
    for (int u = 1; u <= n; u++) {
        for (int v : later[u]) friend_of[v] = u;
        for (int v : later[u]) {
            for (int w : later[v]) total += friend_of[w] == u;
        }
    }
    printf("%lld\n", total);
}
