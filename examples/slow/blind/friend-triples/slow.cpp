// Count the triples of people in which every two are friends.
// Mistake: directs edges by label, not degree; slow on a star whose hub has a middling label.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<pair<int, int>> edges(m);
    for (auto &[u, v] : edges) scanf("%d %d", &u, &v);
    vector<vector<int>> later(n + 1);
    for (auto [u, v] : edges) {
        if (u > v) swap(u, v);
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
